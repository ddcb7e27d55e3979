// A lock, so that only one command at a time changes a project's files. To hold it is to "have the turn", and each
// process that wants it writes a claim file named after its host and process ID. proper-lockfile 4.1, which guards the
// output folder, does not work here: it renews a lock on a timer (`update` in its README), and no timer fires during a
// synchronous command.
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { digest } from '../model/digest.ts'
import { isRunning } from './atomic-write.ts'
import { statIfThere } from './disk.ts'
import { findSharedFolder } from './own-folders.ts'

/**
 * A claim older than this is ignored. That ends the wait for a killed process that can't be checked: one in another
 * container, or one whose ID has been reused. A guess.
 */
const MAX_TURN_MS = 120_000
const RETRY_MS = 40
const SILENT_MS = 1000

/**
 * Waits for the lock, and returns the function that releases it. The process that holds it may take it again. `onWait`
 * is called once, if the wait is long. If no claim file can be written, it goes ahead without the lock.
 */
export function takeTurn(root: string, onWait?: (pid: number) => void): () => void {
  const folder = findSharedFolder(root)
  if (!folder) return () => undefined
  // A container may see the same project under another path, so the root is part of a claim's name only in a folder
  // that several projects share.
  const prefix = folder.startsWith(join(root, 'node_modules')) ? 'turn-' : `turn-${digest(root)}-`
  const host = digest(hostname())
  const own = `${prefix}${host}.${process.pid}.${Math.round(performance.timeOrigin)}`
  if (statIfThere(join(folder, own))) return () => undefined
  const withdraw = (claim = own) => rmSync(join(folder, claim), { force: true })

  function findHolder(): number | undefined {
    for (const claim of readdirSync(folder!).filter((name) => name.startsWith(prefix) && name !== own)) {
      const [itsHost, pid] = claim.slice(prefix.length).split('.')
      const age = Date.now() - (statIfThere(join(folder!, claim))?.mtimeMs ?? 0)
      const isAlive = itsHost !== host || (Number(pid) !== process.pid && isRunning(Number(pid)))
      if (isAlive && age < MAX_TURN_MS) return Number(pid)
      if (!isAlive) withdraw(claim)
    }
    return undefined
  }

  // Each process writes its claim before it looks for others. Of two that start at once, at least one therefore sees
  // the other, and withdraws to try again.
  for (const start = Date.now(); ;) {
    try {
      writeFileSync(join(folder, own), '')
    } catch {
      return () => withdraw()
    }
    const holder = findHolder()
    if (holder === undefined) return () => withdraw()
    withdraw()
    if (Date.now() - start > SILENT_MS) {
      onWait?.(holder)
      onWait = undefined
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS * (0.5 + Math.random()))
  }
}
