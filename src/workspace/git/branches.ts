// Reads the Markdown on other branches and worktrees, so that a new artifact gets a number that none of them has.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isMarkdown } from '../../model/artifact.ts'
import { decode } from '../../parse/encoding.ts'
import { readIfThere, realPath, statIfThere } from '../disk.ts'
import { findCheckoutTop } from '../root.ts'
import { listMissing, readBlobs } from './objects.ts'
import { runGit, runGitLines } from './run.ts'

export interface BranchFile {
  /** Relative to the folder that was asked for. */
  path: string
  /** Undefined if a partial clone lacks it. */
  text: string | undefined
}

/**
 * Every version of the Markdown in some root-relative folders: on each local and remote branch, and as each worktree
 * has it on the disk. None outside a repository. Nothing is fetched, and it throws if git can't list the files.
 */
export function readAcrossBranches(root: string, folders: string[]): BranchFile[] {
  if (!findCheckoutTop(realPath(root))) return []
  return [...readCommitted(root, folders), ...readWorktrees(root, folders)]
}

function readCommitted(root: string, folders: string[]): BranchFile[] {
  const tips = runGitLines(root, ['for-each-ref', '--format=%(objectname)', 'refs/heads', 'refs/remotes'])
  const names = tips.flatMap((tip) => folders.map((folder) => `${tip}:./${folder}`))
  const found = runGitLines(root, ['cat-file', '--batch-check=%(objectname)'], names)
  const trees = [...new Set(found.filter((line) => !line.includes(' ')))]
  if (trees.length === 0) return []

  // Most branches share most files, so each tree is listed as a diff against the one before. That reads no file
  // contents.
  const [emptyTree] = runGitLines(root, ['hash-object', '-t', 'tree', '--stdin'])
  const input = trees.map((tree, at) => `${trees[at - 1] ?? emptyTree} ${tree}\n`).join('')
  const diff = runGit(findCheckoutTop(realPath(root))!, ['diff-tree', '--stdin', '-r', '-z', '--no-renames'], {
    input,
  }).toString()
  const blobs = [...diff.matchAll(/:\d+ 100\d+ \w+ (\w+) \w\0([^\0]+)\0/g)]
    .map(([, id, path]) => ({ id: id!, path: path! }))
    .filter(({ path }) => isMarkdown(path))

  const missing = listMissing(root, trees)
  const ids = [...new Set(blobs.map(({ id }) => id))].filter((id) => !missing.has(id))
  const texts = new Map(readBlobs(root, ids).map((bytes, at) => [ids[at], bytes && (decode(bytes) ?? '')]))
  return blobs.map(({ id, path }) => ({ path, text: texts.get(id) }))
}

function readWorktrees(root: string, folders: string[]): BranchFile[] {
  const [prefix = ''] = runGitLines(root, ['rev-parse', '--show-prefix'])
  return runGitLines(root, ['worktree', 'list', '--porcelain'])
    .flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? [])
    .flatMap((top) => folders.map((folder) => join(top, prefix, folder)))
    .filter((folder) => statIfThere(folder)?.isDirectory())
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter(isMarkdown)
        .map((path) => ({ path, text: readIfThere(join(folder, path)) ?? '' })),
    )
}
