// Runs one of this tool's commands in a process of its own, for the sake of what it leaves in the caches.
import type { ChildProcess } from 'node:child_process'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { isRunning } from './atomic-write.ts'
import { openCache } from './cache.ts'
import { localFolder } from './own-folders.ts'

/** After this long, a process with a job's ID is taken to be another program. A guess. */
const MAX_JOB_MS = 10 * 60 * 1000

interface Job {
  /** A project runs one job of each name at a time. */
  name: string
  command: string[]
  /** The least time between two starts. */
  pauseMs?: number
}

/** The process ends with its command, and this one does not wait for it. Gives nothing if none was started. */
export function runInBackground(root: string, { name, command, pauseMs = 0 }: Job): ChildProcess | undefined {
  const starts = openCache<{ at: number; pid: number }>(root, `${name}-started`, 0, localFolder(root))
  const last = starts.get('last')
  const age = Math.abs(Date.now() - (last?.at ?? 0))
  if (last && (age < pauseMs || (age < MAX_JOB_MS && isRunning(last.pid)))) return undefined
  const noteStart = (pid: number) => {
    starts.set('last', { at: Date.now(), pid })
    return starts.save()
  }
  // Where this can't be written, neither can the job's results.
  if (!noteStart(process.pid)) return undefined

  const { resolve } = createRequire(import.meta.url)
  // Under Yarn's Plug'n'Play this package lies in a zip file, which Node alone can't read.
  const start = [...(process.versions.pnp ? ['--require', resolve('pnpapi')] : []), resolve('#dist/cli.cjs')]
  // Its working folder is not the project, which Windows could then not remove or rename.
  const options = { cwd: tmpdir(), detached: true, stdio: 'ignore', windowsHide: true } as const
  const child = process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, [...start, ...command, '--root', root], options)
  child.on('error', () => undefined).unref()
  if (child.pid) noteStart(child.pid)
  return child
}
