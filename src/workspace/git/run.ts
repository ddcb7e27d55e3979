// The one place that starts git. Only commands and live answers ask it: nothing that is emitted may depend on it.
import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process'
import { posix } from 'node:path'
import { ContextiaError } from '../../model/error.ts'

/** Without optional locks, a question never gets in the way of a git command that the user runs meanwhile. */
const SETTINGS = ['--no-optional-locks', '-c', 'core.quotePath=false']

export const spawnGit = (
  root: string,
  args: string[],
  options: Pick<SpawnSyncOptions, 'env' | 'input' | 'timeout'> = {},
): SpawnSyncReturns<Buffer> =>
  // Not imported, since the hook seldom asks git, and would wait for the module at every call.
  process.getBuiltinModule('node:child_process').spawnSync('git', [...SETTINGS, ...args], {
    cwd: root,
    maxBuffer: 2 ** 30,
    windowsHide: true,
    ...options,
    // A partial clone would otherwise fetch what it lacks.
    env: { ...process.env, GIT_NO_LAZY_FETCH: '1', ...options.env },
  })

/** For a question to which "no" is an answer. */
export function ask(root: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnGit(root, args)
  return status === 0 ? stdout.toString().trim() : undefined
}

export function demand(...[root, args, options]: Parameters<typeof spawnGit>): Buffer {
  const { error, status, stdout, stderr } = spawnGit(root, args, options)
  if (error) throw new ContextiaError(`This needs git, which could not be run: ${error.message}`)
  if (status !== 0)
    throw new ContextiaError(
      `git ${args.find((arg) => !/^-|=/.test(arg))} failed: ${stderr.toString().trim().split('\n')[0]}`,
    )
  return stdout
}

export const toFields = (output: Buffer): string[] => output.toString().normalize('NFC').split('\0').filter(Boolean)

/** The `.git` folder that all worktrees of a repository share. */
export const findCommonFolder = (top: string): string | undefined =>
  ask(top, 'rev-parse', '--path-format=absolute', '--git-common-dir')

/** Undefined without git, outside a repository, and on a detached HEAD. */
export const currentBranch = (root: string): string | undefined =>
  ask(root, 'symbolic-ref', '--quiet', 'HEAD')?.replace(/^refs\/heads\//, '')

/** Turns a path from the top of the repository into one from the root. */
export function createRelativizer(root: string): (path: string) => string {
  const prefix = demand(root, ['rev-parse', '--show-prefix']).toString().trim().normalize()
  return (path) => (prefix ? posix.relative(`/${prefix}`, `/${path}`) + (path.endsWith('/') ? '/' : '') : path)
}
