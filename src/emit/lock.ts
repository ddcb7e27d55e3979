import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { digest } from '../model/digest.ts'
import { lockfile } from '../model/libraries.ts'
import { realPath } from '../workspace/disk.ts'
import { findSharedFolder } from '../workspace/own-folders.ts'

/** A holder renews its lock while it lives. One that is older than this was left by a process that was killed. */
const STALE_MS = 10_000
const RETRY_MS = 15
const SILENT_MS = 1000

export type Unlock = () => Promise<void>

/**
 * Waits until no other build writes to an output folder, or empties it. The lock lies outside
 * that folder, since a bundler that empties its output would remove it. `onWait` is called once, if that takes a while.
 */
export async function lockFolder(root: string, folder: string, onWait: () => void): Promise<Unlock> {
  const locks = findSharedFolder(root)
  if (!locks) return () => Promise.resolve()
  const path = join(locks, digest(realPath(folder)))
  const timer = setTimeout(onWait, SILENT_MS)
  try {
    for (;;) {
      try {
        // If a busy holder loses its lock, the worst is two writers at once, which the next write puts right.
        const unlock = await lockfile().lock(path, { realpath: false, stale: STALE_MS, onCompromised: () => undefined })
        return () => unlock().catch(() => undefined)
      } catch (error) {
        // The library's own `retries` would also wait out a full disk.
        if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error
        await sleep(RETRY_MS)
      }
    }
  } finally {
    clearTimeout(timer)
  }
}
