// Runs a Contextia command in a detached process, so that it fills the caches for later calls.
import type { ChildProcess } from 'node:child_process'
import { createRequire } from 'node:module'
import { constants, setPriority, tmpdir } from 'node:os'
import { isRunning } from '../writing/atomic-write.ts'
import { openCache } from './cache.ts'
import { localFolder } from './own-folders.ts'

/**
 * After this long, a running process with the job's PID is assumed to be another program that has reused it. A guess.
 */
const MAX_JOB_MS = 10 * 60 * 1000

interface Job {
  /** A project runs one job of each name at a time. */
  name: string
  command: string[]
  /** The least time between two starts. */
  pauseMs?: number
  /** Lets the user's other programs go first. */
  hasLowPriority?: boolean
}

/**
 * Starts a job without waiting for it. Returns undefined if it was not started: it is still running, it last started
 * less than `pauseMs` ago, or the caches can't be written.
 */
export function runInBackground(
  root: string,
  { name, command, pauseMs = 0, hasLowPriority }: Job,
): ChildProcess | undefined {
  const starts = openCache<{ at: number; pid: number }>(root, `${name}-started`, 0, localFolder(root))
  const last = starts.get('last')
  const age = Math.abs(Date.now() - (last?.at ?? 0))
  if (last && (age < pauseMs || (age < MAX_JOB_MS && isRunning(last.pid)))) return undefined
  const noteStart = (pid: number) => {
    starts.set('last', { at: Date.now(), pid })
    return starts.save()
  }
  // If the start can't be recorded, the job could not store its results either.
  if (!noteStart(process.pid)) return undefined

  const { resolve } = createRequire(import.meta.url)
  // Under Yarn's Plug'n'Play this package is in a zip file, which Node can read only with Yarn's runtime (`pnpapi`)
  // loaded.
  const start = [...(process.versions.pnp ? ['--require', resolve('pnpapi')] : []), resolve('#dist/cli.cjs')]
  // The job runs outside the project, since Windows can't remove or rename a process's working folder.
  const options = { cwd: tmpdir(), detached: true, stdio: 'ignore', windowsHide: true } as const
  const child = process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, [...start, ...command, '--root', root], options)
  child.on('error', () => undefined).unref()
  if (child.pid) noteStart(child.pid)
  if (child.pid && hasLowPriority) lowerPriority(child.pid)
  return child
}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL)
  } catch {
    // It has ended already, or its priority is lower still.
  }
}
