import type { Progress } from '../workspace/project.ts'

const QUIET_MS = 500
const FRAME_MS = 100

/** Shows how far `work` has come, on a terminal only, and only once it has taken a while. */
export function withProgress<T>(work: (onProgress: Progress | undefined) => T, label = 'Reading files'): T {
  const { stderr } = process
  if (!stderr.isTTY) return work(undefined)
  let due = performance.now() + QUIET_MS
  let isShown = false
  const clear = () => {
    if (isShown) stderr.write('\r\x1b[K')
    isShown = false
  }
  try {
    return work((done, total, step = label) => {
      if (done === total) return clear()
      if (performance.now() < due) return
      due = performance.now() + FRAME_MS
      isShown = true
      stderr.write(`\r\x1b[K${step}: ${done} of ${total}`)
    })
  } finally {
    clear()
  }
}
