// Reads file contents from git's object store.
import { ContextiaError } from '../../model/error.ts'
import { listSome } from '../../model/wording.ts'
import { decode } from '../../parse/encoding.ts'
import { tryGit, createRelativizer, runGit, runGitLines, NOT_FETCHED, toFields } from './run.ts'

/** The contents of a commit's files by root-relative path, for the paths that `isWanted` accepts. */
export function readCommit(root: string, commit: string, isWanted: (file: string) => boolean): Map<string, Buffer> {
  const relativize = createRelativizer(root)
  const blobs = toFields(runGit(root, ['ls-tree', '-r', '-z', '--full-tree', commit])).flatMap((row) => {
    const [, id, path] = /^100\d+ blob (\w+)\t(.*)/s.exec(row) ?? []
    const file = path && relativize(path)
    return file && isWanted(file) ? { id: id!, file } : []
  })
  const ids = blobs.map(({ id }) => id)
  function refuse(isMissing: (id: string, index: number) => boolean): void {
    const files = blobs.flatMap(({ id, file }, index) => (isMissing(id, index) ? file : []))
    if (files.length === 0) return
    const short = commit.slice(0, 12)
    throw new ContextiaError(
      `This clone lacks what ${listSome(files)} held at ${short}, and ${NOT_FETCHED} To have git fetch it, run: git diff --shortstat ${short}`,
    )
  }
  try {
    const contents = readBlobs(root, ids)
    refuse((_, index) => !contents[index])
    return new Map(blobs.map(({ file }, index) => [file, contents[index]!]))
  } catch (error) {
    if (!(error instanceof ContextiaError)) throw error
    const missing = listMissing(root, [`${commit}^{tree}`])
    refuse((id) => missing.has(id))
    throw error
  }
}

/** The IDs of the objects below these trees that a partial clone has not fetched. */
export const listMissing = (root: string, trees: string[]): Set<string> =>
  new Set(
    runGitLines(root, ['rev-list', '--objects', '--missing=print', '--stdin'], trees).flatMap((line) =>
      line.startsWith('?') ? line.slice(1) : [],
    ),
  )

/** Reads blobs by ID, or by another name that git accepts. A blob that the clone lacks gives undefined. */
export function readBlobs(root: string, names: string[]): (Buffer | undefined)[] {
  const input = names.map((name) => `${name}\n`).join('')
  const batch = runGit(root, ['cat-file', '--batch=%(objectsize)'], { input })
  let next = 0
  return names.map(() => {
    const start = batch.indexOf('\n', next) + 1
    const size = Number(batch.toString('latin1', next, start))
    next = Number.isNaN(size) ? start : start + size + 1
    return Number.isNaN(size) ? undefined : batch.subarray(start, start + size)
  })
}

/** The base, "ours" and "theirs" versions of a file that has a merge conflict. Each may be missing. */
export function readConflictStages(root: string, file: string): (string | undefined)[] {
  if (!tryGit(root, 'ls-files', '--unmerged', '--', file)) return []
  const names = [1, 2, 3].map((stage) => `:${stage}:./${file}`)
  return readBlobs(root, names).map((bytes) => bytes && decode(bytes))
}

/**
 * Like `readBlobs`, for names such as `COMMIT:./file`. In a partial clone, git fails on a blob that it lacks, so the
 * names are then read one at a time.
 */
export function readBlobsThatExist(root: string, names: string[]): (Buffer | undefined)[] {
  try {
    return names.length > 0 ? readBlobs(root, names) : []
  } catch (error) {
    if (!(error instanceof ContextiaError)) throw error
    return names.length === 1 ? [undefined] : names.flatMap((name) => readBlobsThatExist(root, [name]))
  }
}
