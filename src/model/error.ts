import { formatPlace, type Place } from './diagnostic.ts'
import { oneLine } from './wording.ts'

/** A mistake in the way the tool was called or configured. It is shown without a stack trace. */
export class ContextiaError extends Error {
  override name = 'ContextiaError'
  readonly place: Place | undefined
  readonly reason: string

  constructor(reason: string, place?: Place) {
    super(oneLine(place ? `${formatPlace(place)}: ${reason}` : reason))
    this.reason = reason
    this.place = place
    // Bundlers print the stack of whatever a plugin throws.
    this.stack = `${this.name}: ${this.message}`
  }
}

/** The code of a failed system call, such as `ENOENT`. Undefined for any other error. */
export const errorCode = (error: unknown): string | undefined =>
  error instanceof Error && 'syscall' in error ? (error as NodeJS.ErrnoException).code : undefined

/** "permission denied", out of "EACCES: permission denied, open '/…'". */
export const describeError = (error: unknown): string =>
  error instanceof Error ? (/^\w+: ([^,]+),/.exec(error.message)?.[1] ?? error.message) : String(error)
