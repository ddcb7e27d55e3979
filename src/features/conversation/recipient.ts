// What the code in this folder needs to know of the conversation that it answers. agents/hook/conversation.ts
// implements it.
import type { Count } from '../../bundle/render-cache.ts'

export interface Recipient {
  /** What the conversation has been given or pointed to. See given.ts. */
  keys: Set<string>
  /** Measures a text as the agent does for its limit on a hook's answer. */
  sizeOf: Count
  /** Runs `work`, and returns undefined if it was abandoned at the hook's deadline. */
  inTime: <T>(work: () => T) => T | undefined
}

export interface Answer {
  /** Empty if there is nothing to say. */
  text: string
  /** The keys to store once the text has been sent. */
  keys: string[]
}

export const NO_ANSWER: Answer = { text: '', keys: [] }
