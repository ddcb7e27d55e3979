import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { digest } from '../model/digest.ts'
import { lockfile } from '../model/libraries.ts'
import { fromRoot, realPath } from '../workspace/files/disk.ts'
import { findSharedFolder } from '../workspace/caches/own-folders.ts'

/**
 * A holder renews its lock while it lives. One that is older than this was left by a process that was killed. This is
 * proper-lockfile's default.
 */
const STALE_MS = 10_000
/** How often a held lock is tried again, and how long that goes on before the user is told. Both are guesses. */
const RETRY_MS = 15
const SILENT_MS = 1000

export type Unlock = () => Promise<void>

/**
 * Waits until no other build writes to an output folder, or empties it. The lock lies outside
 * that folder, since a bundler that empties its output would remove it. The user is told if the wait is long.
 */
export async function lockFolder(root: string, folder: string): Promise<Unlock> {
  const locks = findSharedFolder(root)
  if (!locks) return () => Promise.resolve()
  const path = join(locks, digest(realPath(folder)))
  const notice = `contextia: Waiting for another build that writes to ${fromRoot(root, folder)}.`
  const timer = setTimeout(() => console.warn(notice), SILENT_MS)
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
