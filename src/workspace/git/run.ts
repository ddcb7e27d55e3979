// The only code that starts git. Only commands and live answers use it: no emitted file may depend on git.
import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process'
import { posix } from 'node:path'
import { ContextiaError, errorCode } from '../../model/error.ts'
import { gitTimeout, giveUp } from '../deadline.ts'

/** `--no-optional-locks` keeps a query from blocking a git command that the user runs at the same time. */
const SETTINGS = ['--no-optional-locks', '-c', 'core.quotePath=false']
/**
 * Keeps a partial clone from fetching the objects that it lacks. For versions of git that don't know
 * `GIT_NO_LAZY_FETCH`, the empty `GIT_ALLOW_PROTOCOL` forbids every transport.
 */
const NO_FETCHING = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' }
const MAX_MESSAGE_LENGTH = 1000

export function spawnGit(
  root: string,
  args: string[],
  options: Pick<SpawnSyncOptions, 'env' | 'input' | 'timeout'> = {},
): SpawnSyncReturns<Buffer> {
  const timeout = gitTimeout()
  // Loaded here instead of imported: the hook seldom runs git, and would otherwise load the module at every call.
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

/** Runs git and returns its trimmed output, or undefined if it fails. */
export function tryGit(root: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnGit(root, args)
  return status === 0 ? stdout.toString().trim() : undefined
}

export const NOT_FETCHED = 'Contextia fetches nothing.'

/**
 * Runs git and returns its output. If it fails, throws with all of git's message, whose advice follows the first line.
 */
export function runGit(...[root, args, options]: Parameters<typeof spawnGit>): Buffer {
  const { error, status, stdout, stderr } = spawnGit(root, args, options)
  if (error) throw new ContextiaError(`This needs git, which could not be run: ${error.message}`)
  if (status === 0) return stdout
  const said = stderr
    .toString()
    .trim()
    .replace(/\s*\n\s*/g, ' ')
    .slice(0, MAX_MESSAGE_LENGTH)
  const failure = `git ${args.find((arg) => !/^-|=/.test(arg))} failed: ${said}`
  // git translates its messages, so a partial clone is recognised by its config instead.
  const isPartial = tryGit(root, 'config', '--get-regexp', '^remote\\..*\\.promisor$', 'true') !== undefined
  throw new ContextiaError(
    isPartial
      ? `${failure}. This is a partial clone, and ${NOT_FETCHED} A clone without --filter has all files.`
      : failure,
  )
}

/** Runs git with `lines` as its input, and returns the lines of its output. */
export const runGitLines = (root: string, args: string[], lines: string[] = []): string[] =>
  runGit(root, args, { input: lines.map((line) => `${line}\n`).join('') })
    .toString()
    .split('\n')
    .filter(Boolean)

/** Splits the output of a git command that was run with `-z`. */
export const toFields = (output: Buffer): string[] => output.toString().normalize('NFC').split('\0').filter(Boolean)

/** The `.git` folder that all worktrees of a repository share. */
export const findCommonFolder = (top: string): string | undefined =>
  tryGit(top, 'rev-parse', '--path-format=absolute', '--git-common-dir')

/** Undefined without git, outside a repository, and on a detached HEAD. */
export const currentBranch = (root: string): string | undefined =>
  tryGit(root, 'symbolic-ref', '--quiet', 'HEAD')?.replace(/^refs\/heads\//, '')

/** Returns a function that makes a path relative to the project's root instead of the top of the repository. */
export function createRelativizer(root: string): (path: string) => string {
  const prefix = runGit(root, ['rev-parse', '--show-prefix']).toString().trim().normalize()
  return (path) => (prefix ? posix.relative(`/${prefix}`, `/${path}`) + (path.endsWith('/') ? '/' : '') : path)
}
