// Abandons synchronous work at a deadline. An agent waits for the hook, so the hook answers with what is ready.
//
// The deadline applies to the whole process, so it is module state, and not a parameter of everything that reads files.

/**
 * Work is abandoned only after `MIN_STEPS` files or folders, and a git command only after `MIN_GIT_MS`. So a small
 * project gets its whole answer however busy the machine is. Both are guesses.
 */
const MIN_STEPS = 200
const MIN_GIT_MS = 1000

class OutOfTime extends Error {}

let current: { deadline: number; steps: number } | undefined

/** Runs `work`, and returns undefined if it was abandoned. `deadline` is a value of `performance.now()`. */
export function tryBefore<T>(deadline: number, work: () => T): T | undefined {
  const outer = current
  current = { deadline, steps: 0 }
  try {
    return work()
  } catch (error) {
    if (error instanceof OutOfTime) return undefined
    throw error
  } finally {
    current = outer
  }
}

export function giveUp(): never {
  throw new OutOfTime()
}

/**
 * Throws if the deadline has passed. Call it before each file or folder of a long job, and outside any `try` that would
 * mistake the throw for an error in that file.
 */
export function checkDeadline(): void {
  if (current && ++current.steps > MIN_STEPS && performance.now() > current.deadline) giveUp()
}

/** How long one git command may take, in milliseconds. No limit outside `tryBefore`. */
export const gitTimeout = (): number | undefined =>
  current && Math.ceil(Math.max(MIN_GIT_MS, current.deadline - performance.now()))
