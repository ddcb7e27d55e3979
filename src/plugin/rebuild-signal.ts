import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export interface RebuildSignal {
  file: string
  /** Asks for a rebuild, until `lower` says that one has begun. */
  raise(): void
  lower(): void
  remove(): void
}

/** The file is touched again after pauses that double, until one would pass the limit. Guesses. */
const FIRST_RETRY_MS = 250
const RETRY_LIMIT_MS = 60_000

/**
 * A plugin can't ask Rollup, Rolldown or esbuild to rebuild. So they watch a temporary file, and the plugin touches
 * that.
 */
export function createRebuildSignal(): RebuildSignal {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'contextia-signal-')))
  const file = join(folder, 'rebuild')
  let count = 0
  let retry: NodeJS.Timeout | undefined

  const lower = () => clearTimeout(retry)
  // A bundler misses a change that comes before it has begun to watch.
  function touch(wait: number): void {
    lower()
    writeFileSync(file, String(++count))
    if (wait < RETRY_LIMIT_MS) retry = setTimeout(touch, wait, wait * 2).unref()
  }
  function remove(): void {
    lower()
    process.off('exit', remove)
    rmSync(folder, { recursive: true, force: true })
  }
  process.once('exit', remove)
  writeFileSync(file, '')
  return { file, raise: () => touch(FIRST_RETRY_MS), lower, remove }
}
