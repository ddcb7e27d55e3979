import { levenshtein } from './libraries.ts'
import { byCodeUnit } from './order.ts'

/** How many candidates around a word, in each sort order, the speller compares with it. A guess. */
const NEIGHBOURS = 100
const reverse = (text: string): string => [...text].reverse().join('')

/** The candidate with the fewest edits from `word`, if it needs at most `max`. Letter case is ignored. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  max: number = Math.max(1, Math.ceil(word.length / 3)),
): string | undefined {
  const typed = word.toLowerCase()
  let best: string | undefined
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) > max) continue
    const edits = levenshtein().distance(typed, candidate.toLowerCase())
    if (edits > max) continue
    best = candidate
    max = edits - 1
  }
  return best
}

const wordsOf = (name: string): string[] =>
  (name.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? []).map((word) => word.replace(/^0+(?=\d)/, ''))
const numbersIn = (words: string[]): string => words.filter((word) => /\d/.test(word)).join()
const sortLetters = (text: string): string => [...text].sort().join('')

/**
 * Whether `name` is a typo of `candidate`, rather than another name of the same family: `SPEC-AUHT-1` is a typo of
 * `SPEC-AUTH-001`, while `SPEC-AUTH-002` and `SPEC-CART-001` are other specs. Only the words that differ are compared.
 */
function isTypo(name: string, candidate: string): boolean {
  const [typed, meant] = [wordsOf(name), wordsOf(candidate)]
  if (numbersIn(typed) !== numbersIn(meant)) return false
  const [a, b] = [typed.filter((word) => !meant.includes(word)), meant.filter((word) => !typed.includes(word))]
    .map((words) => words.join(''))
    .sort((x, y) => x.length - y.length) as [string, string]
  if (sortLetters(a) === sortLetters(b) || (a.length > 2 && b.startsWith(a))) return true
  // If only one name has an extra word, it must be short, such as "the" or "md". Otherwise about one edit in four
  // letters is allowed, which is a guess.
  return a === '' ? b.length <= 3 : levenshtein().distance(a, b) <= Math.round(b.length / 4 - 0.3)
}

/**
 * Like `nearest`, but fast enough for many look-ups among many names. A typo usually leaves either the start or the end
 * of a name intact, so a word is compared only with its neighbours when the names are sorted forwards and backwards.
 */
export function createSpeller(candidates: string[]): (word: string) => string | undefined {
  const orders = [(text: string) => text.toLowerCase(), (text: string) => reverse(text.toLowerCase())].map((keyOf) => ({
    keyOf,
    sorted: candidates.map((name) => ({ name, key: keyOf(name) })).sort((a, b) => byCodeUnit(a.key, b.key)),
  }))
  return (word) => {
    const neighbours = orders.flatMap(({ keyOf, sorted }) => {
      const key = keyOf(word)
      let [low, high] = [0, sorted.length]
      while (low < high) {
        const middle = (low + high) >> 1
        if (sorted[middle]!.key < key) low = middle + 1
        else high = middle
      }
      return sorted.slice(Math.max(0, low - NEIGHBOURS / 2), low + NEIGHBOURS / 2).map(({ name }) => name)
    })
    return nearest(
      word,
      neighbours.filter((name) => isTypo(word, name)),
    )
  }
}
