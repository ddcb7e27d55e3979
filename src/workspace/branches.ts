// What other branches and worktrees hold, so that a new artifact takes a number that none of them has.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isMarkdown } from '../model/artifact.ts'
import { decode } from '../parse/encoding.ts'
import { readIfThere, statIfThere } from './disk.ts'
import { readBlobs } from './git/objects.ts'
import { spawnGit } from './git/run.ts'

export interface BranchFile {
  /** From the folder that was asked for. */
  path: string
  text: string
}

/**
 * Every version of the Markdown in some root-relative folders: on each local and remote branch, and as each worktree
 * has it on the disk. None outside a repository. Nothing is fetched.
 */
export function readAcrossBranches(root: string, folders: string[]): BranchFile[] {
  function listLines(args: string[], input: string[] = []): string[] {
    const { status, stdout } = spawnGit(root, args, { input: input.map((line) => `${line}\n`).join('') })
    return status === 0 ? stdout.toString().split('\n').filter(Boolean) : []
  }
  const tips = listLines(['for-each-ref', '--format=%(objectname)', 'refs/heads', 'refs/remotes'])
  if (tips.length === 0) return []

  // Most branches share most files, and rev-list names each version once.
  const names = tips.flatMap((tip) => folders.map((folder) => `${tip}:./${folder}`))
  const trees = listLines(['cat-file', '--batch-check=%(objectname)'], names).filter((line) => !line.includes(' '))
  const blobs = listLines(['rev-list', '--objects', '--missing=allow-any', '--stdin'], trees).filter(isMarkdown)
  const ids = blobs.map((line) => line.slice(0, line.indexOf(' ')))
  const committed = readBlobs(root, ids).map((bytes, index) => ({
    path: blobs[index]!.slice(ids[index]!.length + 1),
    text: (bytes && decode(bytes)) ?? '',
  }))

  const [prefix = ''] = listLines(['rev-parse', '--show-prefix'])
  const onDisk = listLines(['worktree', 'list', '--porcelain'])
    .flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? [])
    .flatMap((top) => folders.map((folder) => join(top, prefix, folder)))
    .filter((folder) => statIfThere(folder)?.isDirectory())
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter(isMarkdown)
        .map((path) => ({ path, text: readIfThere(join(folder, path)) ?? '' })),
    )
  return [...committed, ...onDisk]
}
