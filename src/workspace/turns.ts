// Commands that change a project's files take turns. proper-lockfile, which guards the output folder, can't do this: it
// renews a lock by a timer, and none fires during a synchronous command. So a claim here names its process instead.
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { digest } from '../model/digest.ts'
import { isRunning } from './atomic-write.ts'
import { statIfThere } from './disk.ts'
import { findSharedFolder } from './own-folders.ts'

/** A guess. It ends the wait for a killed process that can't be asked: one in a container, or one whose ID is in use again. */
const MAX_TURN_MS = 120_000
const RETRY_MS = 40
const SILENT_MS = 1000

/**
 * Waits until no other process changes the project, and gives the function that ends the turn. A process that has the
 * turn may take it again. `onWait` is called once, if the wait takes a while. Where no claim can be stored, none waits.
 */
export function takeTurn(root: string, onWait?: (pid: number) => void): () => void {
  const folder = findSharedFolder(root)
  if (!folder) return () => undefined
  // A container may see the same project under another path, so only a folder that projects share needs the root.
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

  // Each process claims first and looks second, so of two that come at once, at least one sees the other and steps back.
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
