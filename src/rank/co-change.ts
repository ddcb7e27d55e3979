// Relates source files to documents by git history: which ones changed in the same commits, and which were added at
// about the same time.
import { append } from '../model/maps.ts'

export interface Commit {
  /** Every file that the commit touched, including those in `added`. */
  changed: string[]
  added: string[]
}

/** A commit with more files is taken for an import or a reformatting, and is ignored. A guess. */
const MAX_COMMIT_FILES = 100

interface CoChange {
  /**
   * From 0 to 1: how many of their commits the two have in common. A commit that changed several documents counts less.
   */
  strength: number
  commits: number
}

/**
 * Returns a lookup of the documents that changed in the same commits as a file. Its keys are indexes into `documents`.
 */
export function indexCoChanges(history: Commit[], documents: string[]): (file: string) => Map<number, CoChange> {
  const indexOfFile = new Map(documents.map((file, place) => [file, place]))
  const commitsOf = new Map<string, number[][]>()
  for (const { changed } of history) {
    if (changed.length > MAX_COMMIT_FILES) continue
    const inCommit = changed.flatMap((file) => indexOfFile.get(file) ?? [])
    for (const file of changed) append(commitsOf, file, inCommit)
  }
  return (file) => {
    const found = new Map<number, CoChange>()
    const commits = commitsOf.get(file) ?? []
    for (const inCommit of commits) {
      for (const document of inCommit) {
        const { strength = 0, commits: count = 0 } = found.get(document) ?? {}
        found.set(document, {
          strength:
            strength + 1 / Math.sqrt(commits.length * commitsOf.get(documents[document]!)!.length * inCommit.length),
          commits: count + 1,
        })
      }
    }
    return found
  }
}

/** A file and a document that were added more commits apart than this are unrelated. A guess. */
const MAX_DISTANCE = 10

interface CoAddition {
  /**
   * From 0 to 1. Higher if fewer commits lie between the two, and if the document's commit added few other documents.
   */
  strength: number
  /** How many commits the document came before the file. Negative if it came after. */
  distance: number
}

/**
 * Returns a lookup of the documents that were added at about the same time as a file. Its keys are indexes into
 * `documents`. `history` is newest first.
 */
export function indexCoAdditions(history: Commit[], documents: string[]): (file: string) => Map<number, CoAddition> {
  const indexOfFile = new Map(documents.map((file, place) => [file, place]))
  const additions = history.map(({ added }) => (added.length > MAX_COMMIT_FILES ? [] : added))
  const addedAt = new Map(additions.flatMap((added, age) => added.map((file) => [file, age] as const)))
  const documentsAt = additions.map((added) => added.flatMap((file) => indexOfFile.get(file) ?? []))
  return (file) => {
    const found = new Map<number, CoAddition>()
    const age = addedAt.get(file)
    if (age === undefined) return found
    for (let distance = -MAX_DISTANCE; distance <= MAX_DISTANCE; distance++) {
      const added = documentsAt[age + distance] ?? []
      // A spec tends to come before its code, so for an earlier document the distance counts half.
      const strength = 1 / (1 + (distance < 0 ? -distance : distance / 2)) / Math.sqrt(added.length)
      for (const document of added) found.set(document, { strength, distance })
    }
    return found
  }
}
