// The conversation that an answer is for, as far as the answer depends on it.
import type { Count } from '../../bundle/render-cache.ts'

export interface Listener {
  /** What it has been given or told of: see given.ts. */
  keys: Set<string>
  /** Measures a text as the agent does for its limit on a hook's answer. */
  sizeOf: Count
  /** Gives `undefined` for work that can't be done by the hook's deadline. */
  inTime: <T>(work: () => T) => T | undefined
}

export interface Answer {
  /** Empty if there is nothing to say. */
  text: string
  /** To add to the listener's keys, once it has been told. */
  keys: string[]
}

export const NO_ANSWER: Answer = { text: '', keys: [] }
