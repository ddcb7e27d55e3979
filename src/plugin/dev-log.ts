import type { BuildResult } from '../features/build/build-result.ts'
import { describeFailure, describeSuccess } from '../reporters/build.ts'
import { colorsFor } from '../reporters/terminal.ts'

/** Logs a dev server's errors when they change and when they are gone, and not again for every save. */
export function createDevLog(logger: {
  info(line: string): void
  error(text: string): void
}): (result: BuildResult) => void {
  let lastKey: string | undefined
  return (result) => {
    if (result.key === lastKey) return
    lastKey = result.key
    if (result.key) logger.error(describeFailure(result, colorsFor(process.stderr)))
    else logger.info(describeSuccess(result))
  }
}
