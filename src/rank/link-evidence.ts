// Finds the documents that a source file might link, and the evidence for each: shared words, names and git history.
// link-scores.ts turns the evidence into scores. The limits in this file are guesses.
import { groupBy } from '../model/maps.ts'
import { type Commit, indexCoAdditions, indexCoChanges } from './co-change.ts'
import { countEach } from './counts.ts'
import type { FileProfile } from './file-profile.ts'
import { type Evidence, weigh } from './link-scores.ts'
import type { Corpus } from './corpus.ts'
import { DOCUMENT_WEIGHT, linkWeightOf } from './standing.ts'
import { createTextMatcher } from './text-match.ts'

const MAX_CANDIDATES = 20
/** A word that is in the titles or file names of more documents than this is too common to be evidence. */
const MAX_DOCUMENTS_PER_NAME_WORD = 100
/** Co-change is scaled so that a file's strongest document gets 1, but only if that one has at least this strength. */
const STRONG_CO_CHANGE = 0.3
/** In characters. A longer document, such as a journal, matches most files by chance, and is marked down. */
const USUAL_SIZE = 50_000

export interface Candidate {
  document: number
  evidence: Evidence
  /** The passages that name the file. */
  mentions: number[]
  /** How many commits changed both the file and the document. */
  commits: number
  /**
   * How many commits before the file the document was added. Negative if after, and undefined if they are far apart.
   */
  distance: number | undefined
}

/** Returns a function that finds a file's candidate documents, best first. `files` are all of the project's files. */
export function createCandidateFinder(
  corpus: Corpus,
  files: string[],
  history: Commit[],
): (profile: FileProfile) => Candidate[] {
  const { index, documents } = corpus
  const withText = new Set(index.passages.map(({ document }) => document))
  const weights = documents.map((document, at) => (withText.has(at) ? linkWeightOf(document) : 0))
  const logWeights = weights.map((weight) => Math.log(weight / DOCUMENT_WEIGHT))
  const documentCount = Math.log(weights.filter((weight) => weight >= DOCUMENT_WEIGHT).length || 1)
  const sizes = measureDocuments(corpus)
  const paths = documents.map(({ file }) => file)
  const [coChangesOf, coAdditionsOf] = [indexCoChanges(history, paths), indexCoAdditions(history, paths)]
  const matchText = createTextMatcher(index, weights)
  const nameCounts = countEach(files.map((file) => file.slice(file.lastIndexOf('/') + 1)))

  function findMentions(file: string): Map<number, number[]> {
    // A bare `index.ts` could be any of many files.
    const endings = endingsOf(file).filter((ending) => (nameCounts.get(ending) ?? 0) <= 1)
    const passages = new Set(endings.flatMap((ending) => index.mentionsOf(ending)))
    return groupBy(passages, (passage) => index.passages[passage]!.document)
  }

  return (profile) => {
    const text = matchText(profile)
    const [names, mentions] = [matchNames(corpus, profile), findMentions(profile.file)]
    const [coChanges, coAdditions] = [coChangesOf(profile.file), coAdditionsOf(profile.file)]
    const bestWhole = text.documents.reduce((best, at) => Math.max(best, text.whole[at]! * weights[at]!), 0) || 1
    const wholeOf = (document: number) => (text.whole[document]! * weights[document]!) / bestWhole
    const openingOf = (document: number) => Math.min(1, text.opening[document]! / (profile.idealOpeningScore || 1))
    const identifiersOf = (document: number) => Math.log1p(text.identifiers[document]!)
    const bestCoChange = Math.max(STRONG_CO_CHANGE, ...[...coChanges.values()].map(({ strength }) => strength))

    function toCandidate(document: number): Candidate {
      const [coChange, coAddition] = [coChanges.get(document), coAdditions.get(document)]
      const evidence: Evidence = {
        governs: Number(logWeights[document]! > 0),
        lowWeight: Math.min(0, logWeights[document]!),
        whole: wholeOf(document),
        opening: openingOf(document),
        identifiers: identifiersOf(document),
        documentCount,
        excessSize: Math.log(Math.max(1, sizes[document]! / USUAL_SIZE)),
        name: Math.min(2, names.get(document) ?? 0),
        mention: mentions.has(document) ? 1 / Math.sqrt(mentions.size) : 0,
        coChange: (coChange?.strength ?? 0) / bestCoChange,
        coAddition: coAddition?.strength ?? 0,
      }
      return {
        document,
        evidence,
        mentions: mentions.get(document) ?? [],
        commits: coChange?.commits ?? 0,
        distance: coAddition?.distance,
      }
    }

    const byText = findBest(
      text.documents,
      (at) => wholeOf(at) + (2 * openingOf(at) + identifiersOf(at)) * weights[at]!,
    )
    const byName = findBest([...names.keys()], (at) => names.get(at)! * weights[at]!)
    const all = new Set([...byText, ...byName, ...mentions.keys(), ...coChanges.keys(), ...coAdditions.keys()])
    // A test shares its framework's words with a guide to testing, but does not implement that guide.
    const guides = new Set(isTestOfSomethingElse(profile.file) ? index.namedWith('test') : [])
    return findBest([...all].filter((at) => weights[at]! > 0 && !guides.has(at)).map(toCandidate), ({ evidence }) =>
      weigh(evidence),
    )
  }
}

/** The size of each document, in characters. A passage that lies within another is not counted twice. */
function measureDocuments({ documents, index }: Corpus): number[] {
  const [sizes, ends] = [documents.map(() => 0), documents.map(() => 0)]
  for (const { document, span, size } of index.passages) {
    if (span[0] < ends[document]!) continue
    sizes[document]! += size
    ends[document] = span[1]
  }
  return sizes
}

const TEST_FILE = /(^|\/)_*(tests?|specs?|e2e)_*\/|(^|\/)test_[^/]*$|[._](test|spec)\.\w+$|Tests?\.\w+$/

const isTestOfSomethingElse = (file: string): boolean => TEST_FILE.test(file) && !/testing[^/]*$/i.test(file)

/** The ways in which a document may write a path: `src/loans/fee.ts` gives itself, `loans/fee.ts` and `fee.ts`. */
const endingsOf = (file: string): string[] => file.split('/').map((_, start, parts) => parts.slice(start).join('/'))

/**
 * Scores each document by the words that its title and file name share with a source file's path. A word that no other
 * document's name has adds 1, and a more common one less.
 */
function matchNames({ documents, index }: Corpus, { path }: FileProfile): Map<number, number> {
  const scores = new Map<number, number>()
  for (const term of path.keys()) {
    const withTerm = index.namedWith(term)
    if (withTerm.length > MAX_DOCUMENTS_PER_NAME_WORD) continue
    const rarity = Math.log(1 + documents.length / withTerm.length) / Math.log(1 + documents.length)
    for (const document of withTerm) scores.set(document, (scores.get(document) ?? 0) + rarity)
  }
  return scores
}

/** The `MAX_CANDIDATES` items of highest value, highest first, without sorting the rest. */
function findBest<T>(items: T[], valueOf: (item: T) => number): T[] {
  const best: { item: T; value: number }[] = []
  for (const item of items) {
    const value = valueOf(item)
    if (best.length === MAX_CANDIDATES) {
      if (value <= best.at(-1)!.value) continue
      best.pop()
    }
    best.splice(best.findLastIndex((other) => other.value >= value) + 1, 0, { item, value })
  }
  return best.map(({ item }) => item)
}
