import type { Count } from '../bundle/render-cache.ts'
import { digest } from '../model/digest.ts'
import { tokenizer } from '../model/libraries.ts'
import { getOrCreate, type Store } from '../model/maps.ts'

const OPTIONS = { disallowedSpecial: new Set<string>() }

/**
 * Counts o200k_base tokens. Markers such as `<|endoftext|>` are text like any other.
 *
 * @decision DEC-TOKENS
 */
export const countTokens: Count = (text) => tokenizer().countTokens(text, OPTIONS)

/** A digest has 20 characters. A shorter text is its own key, and can't be mistaken for one. */
const MAX_PLAIN_KEY = 20

/**
 * The tokenizer takes a third of a second to load, so a run that finds every count in `cache` is much the quicker.
 * `byText` holds recent counts in memory, so that a text which comes up again need not be hashed.
 */
export function cacheCounts(cache: Store<string, number>, byText: Store<string, number>): Count {
  const count = (text: string) =>
    getOrCreate(cache, text.length < MAX_PLAIN_KEY ? text : digest(text), () => countTokens(text))
  return (text) => getOrCreate(byText, text, () => count(text))
}
