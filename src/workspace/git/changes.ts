// What differs between a commit and the disk.
import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { byCodeUnit } from '../../model/order.ts'
import type { Change } from '../../model/paths.ts'
import { type Hunk, parsePatch } from '../../parse/patch.ts'
import { findBase } from './base.ts'
import { tryGit, createRelativizer, runGit, spawnGit, toFields } from './run.ts'

/**
 * The files changed since this branch left `ref`: committed, staged, unstaged or untracked. Deleted files count too.
 */
export const changedFiles = (root: string, ref?: string): string[] => filesChangedSince(root, findBase(root, ref))

/** The files changed since the commit `base`, or all without one. It looks below the root and in `outerFolders`. */
export function filesChangedSince(root: string, base: string | undefined, outerFolders: string[] = []): string[] {
  const relativize = createRelativizer(root)
  const inRepository = outerFolders.filter((folder) => tryGit(root, 'ls-files', '--error-unmatch', '--', folder))
  const within = ['--', '.', ...inRepository]
  const diff = ['diff', '--name-only', '-z', '--no-relative', '--no-renames']
  const files = [
    runGit(root, [...diff, '--cached', ...(base ? [base] : []), ...within]),
    runGit(root, [...diff, ...within]),
    runGit(root, ['ls-files', '-z', '--full-name', '--others', '--exclude-standard', ...within]),
  ]
    .flatMap(toFields)
    .map(relativize)
  // A repository inside this one is listed as a folder.
  return [...new Set(files)].filter((file) => !file.endsWith('/')).sort(byCodeUnit)
}

/** The form of diff that `parsePatch` reads, whatever the user's git config says. */
export const PATCH_OPTIONS = [
  ...['--unified=0', '--inter-hunk-context=0', '--output-indicator-new=>', '--output-indicator-old=<', '--no-prefix'],
  ...['--relative', '--no-color', '--no-ext-diff', '--no-textconv'],
]

/**
 * The hunks of each of `changedFiles`. A file without a line diff, such as an untracked one, gets one hunk for all of
 * it.
 */
export function changedHunks(root: string, ref?: string): Map<string, Hunk[]> {
  const base = findBase(root, ref)
  const hunks = parsePatch(base ? runGit(root, ['diff', ...PATCH_OPTIONS, '--no-renames', base, '--']).toString() : '')
  const whole: Hunk = { span: [0, Infinity], oldSpan: [0, 0], removed: [], added: [] }
  return new Map(filesChangedSince(root, base).map((name) => [name, hunks.get(name) ?? [whole]]))
}

/** The files that git detects as renamed between a commit and the disk. */
export function movedFiles(root: string, commit: string): Change[] {
  // git detects renames only among tracked files, so the untracked ones are added to a temporary copy of the index.
  const index = resolve(root, runGit(root, ['rev-parse', '--git-path', 'index']).toString().trim())
  const scratch = mkdtempSync(join(tmpdir(), 'contextia-'))
  try {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') }
    if (existsSync(index)) copyFileSync(index, env.GIT_INDEX_FILE)
    spawnGit(root, ['add', '--intent-to-add', '--ignore-errors', '.'], { env })

    const diff = ['diff', '--name-status', '-z', '--relative', '--find-renames', '-l0', '--diff-filter=R', commit, '--']
    const fields = toFields(runGit(root, diff, { env }))
    return fields.flatMap((from, at) => (at % 3 === 1 ? { from, to: fields[at + 1]! } : []))
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
