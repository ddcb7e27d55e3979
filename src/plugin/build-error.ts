// A failed build as an error that prints as its message and nothing more.
import type { BuildResult } from '../features/build/build-result.ts'
import { describeFailure } from '../reporters/build.ts'
import { colorsFor } from '../reporters/terminal.ts'

const FAILED = 'Contextia failed the build.'

export const describeFailedBuild = (result: BuildResult): string =>
  `${FAILED}\n\n${describeFailure(result, colorsFor(process.stderr))}`

/** Tools print an error's message and `stack`, or inspect it. Vite's CLI may print only the `stack`. */
export const bareError = (message: string, stack = ''): Error =>
  Object.defineProperty(Object.assign(new Error(message), { stack }), Symbol.for('nodejs.util.inspect.custom'), {
    value: () => message,
  })

/**
 * For a framework's own hooks. Frameworks print a thrown error badly (only its `stack`, or twice), so the report is
 * printed here.
 */
export function printAndThrow(result: BuildResult): never {
  console.error(`\n${describeFailure(result, colorsFor(process.stderr))}\n`)
  throw bareError(FAILED)
}

/** Rolldown wraps a plugin's error in one of its own, and Vite prints that one's stack. */
export function dropTrace(error: Error & { errors?: { plugin?: string; message: string }[] }): never {
  const [first, ...others] = error.errors ?? []
  if (!first?.plugin?.startsWith('contextia') || others.length > 0) throw error
  throw Object.defineProperty(bareError(first.message, first.message), 'errors', { value: error.errors })
}
