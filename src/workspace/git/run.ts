// The one place that starts git. Only commands and live answers ask it: nothing that is emitted may depend on it.
import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import { ContextiaError, errorCode } from '../../model/error.ts'
import { gitTimeout, giveUp } from '../deadline.ts'
import { realPath } from '../disk.ts'
import { foldersUpFrom } from '../root.ts'

/** Without optional locks, a question never gets in the way of a git command that the user runs meanwhile. */
const SETTINGS = ['--no-optional-locks', '-c', 'core.quotePath=false']
/** A partial clone would otherwise fetch what it lacks. Older versions of git know only the second, a list of the allowed protocols. */
const NO_FETCHING = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' }
const MAX_MESSAGE_LENGTH = 1000

export function spawnGit(
  root: string,
  args: string[],
  options: Pick<SpawnSyncOptions, 'env' | 'input' | 'timeout'> = {},
): SpawnSyncReturns<Buffer> {
  const timeout = gitTimeout()
  // Not imported, since the hook seldom asks git, and would wait for the module at every call.
  const result = process.getBuiltinModule('node:child_process').spawnSync('git', [...SETTINGS, ...args], {
    cwd: root,
    maxBuffer: 2 ** 30,
    windowsHide: true,
    ...options,
    ...(timeout && { timeout }),
    env: { ...process.env, ...NO_FETCHING, ...options.env },
  })
  return timeout && errorCode(result.error) === 'ETIMEDOUT' ? giveUp() : result
}

/** For a question to which "no" is an answer. */
export function ask(root: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnGit(root, args)
  return status === 0 ? stdout.toString().trim() : undefined
}

export const NOT_FETCHED = 'Contextia fetches nothing.'

/** Throws with all that git has said, since its advice comes after the first line. */
export function demand(...[root, args, options]: Parameters<typeof spawnGit>): Buffer {
  const { error, status, stdout, stderr } = spawnGit(root, args, options)
  if (error) throw new ContextiaError(`This needs git, which could not be run: ${error.message}`)
  if (status === 0) return stdout
  const said = stderr
    .toString()
    .trim()
    .replace(/\s*\n\s*/g, ' ')
    .slice(0, MAX_MESSAGE_LENGTH)
  const failure = `git ${args.find((arg) => !/^-|=/.test(arg))} failed: ${said}`
  // Git translates its messages, so a partial clone is told by its config.
  const isPartial = ask(root, 'config', '--get-regexp', '^remote\\..*\\.promisor$', 'true') !== undefined
  throw new ContextiaError(
    isPartial
      ? `${failure}. This is a partial clone, and ${NOT_FETCHED} A clone without --filter has all files.`
      : failure,
  )
}

/** For a command that reads lines and prints lines. */
export const demandLines = (root: string, args: string[], lines: string[] = []): string[] =>
  demand(root, args, { input: lines.map((line) => `${line}\n`).join('') })
    .toString()
    .split('\n')
    .filter(Boolean)

export const toFields = (output: Buffer): string[] => output.toString().normalize('NFC').split('\0').filter(Boolean)

/** The top folder of the checkout that a path lies in. It asks no git, which may be missing or refuse the folder. */
export const findTop = (path: string): string | undefined =>
  [...foldersUpFrom(realPath(path))].find((folder) => existsSync(join(folder, '.git')))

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
