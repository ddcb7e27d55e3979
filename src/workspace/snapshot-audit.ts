// Finds the changes that a watcher has not reported, by comparing a snapshot with the disk in the background. Events
// are lost in a folder that is not watched yet, when the system's queue of them overflows, and on network drives.
import { setImmediate } from 'node:timers/promises'
import type { DiskSnapshot } from './disk-snapshot.ts'

/** Each method only schedules a comparison, and returns at once. */
export interface SnapshotAudit {
  /** Compares a reported path again, once the events have stopped. */
  checkLater(path: string): void
  checkAllNow(): void
  /** Compares everything, but not so often that it takes a noticeable share of the processor. */
  checkAllEventually(): void
  close(): void
}

/** A guess at how long a watcher may take to start on a new folder. */
const SETTLE_MS = 1000
/** A guess. After this many events, others may have been lost: Linux queues 16,384 by default. */
const MANY_EVENTS = 1000
/** The pause after a full comparison is this many times its duration, so that they take about 1% of the time. */
const PAUSE_FACTOR = 100
/** A few milliseconds of work on the benchmark's large project. A keystroke waits no longer than that. */
const PATHS_PER_TURN = 500

/** It keeps no process alive, and does nothing while the project is left alone. */
export function createSnapshotAudit(snapshot: DiskSnapshot, onChange: () => void): SnapshotAudit {
  const reported = new Set<string>()
  let settling: NodeJS.Timeout | undefined
  let pausing: NodeJS.Timeout | undefined
  let pauseEnd = 0
  let isClosed = false

  /** Gives the milliseconds of work that it took. */
  async function check(paths: string[]): Promise<number> {
    let duration = 0
    for (let next = 0; next < paths.length && !isClosed; next += PATHS_PER_TURN) {
      const start = performance.now()
      const changed = paths.slice(next, next + PATHS_PER_TURN).filter((path) => snapshot.dropIfChanged(path))
      duration += performance.now() - start
      if (changed.length > 0) onChange()
      await setImmediate()
    }
    return duration
  }

  function checkAllNow(): void {
    clearTimeout(pausing)
    pausing = undefined
    void check(snapshot.listKept()).then((duration) => (pauseEnd = performance.now() + duration * PAUSE_FACTOR))
  }

  function checkReported(): void {
    if (reported.size >= MANY_EVENTS) checkAllNow()
    else void check([...new Set([...reported].flatMap((path) => snapshot.listKept(path)))])
    reported.clear()
  }

  return {
    checkAllNow,
    checkLater(path) {
      if (reported.size < MANY_EVENTS) reported.add(path)
      settling = settling?.refresh() ?? setTimeout(checkReported, SETTLE_MS).unref()
    },
    checkAllEventually() {
      pausing ??= setTimeout(checkAllNow, Math.max(SETTLE_MS, pauseEnd - performance.now())).unref()
    },
    close() {
      isClosed = true
      clearTimeout(settling)
      clearTimeout(pausing)
    },
  }
}
