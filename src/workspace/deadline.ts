// Gives up on synchronous work that takes too long. The hook holds an agent up, so it answers with what is ready.
//
// A deadline is about this process's time, so it is kept here, and not handed down to every reader of files.

/**
 * Work is given up only after this many files or folders, and git only after this long. So a small project gets its whole
 * answer however busy the machine is. Both are guesses.
 */
const MIN_STEPS = 200
const MIN_GIT_MS = 1000

class OutOfTime extends Error {}

let current: { deadline: number; steps: number } | undefined

/** Gives `undefined` if `work` was given up. `deadline` is a time of `performance.now()`. */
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

/** Call it before each file or folder of a long job, and outside any `try` that would take its error for the file's. */
export function checkDeadline(): void {
  if (current && ++current.steps > MIN_STEPS && performance.now() > current.deadline) giveUp()
}

/** How long one git command may take, in milliseconds. No limit outside `tryBefore`. */
export const gitTimeout = (): number | undefined =>
  current && Math.ceil(Math.max(MIN_GIT_MS, current.deadline - performance.now()))
