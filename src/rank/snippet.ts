import { wordsOf } from './terms.ts'

const MAX_LENGTH = 160
/** When a long line is cut, this many characters are kept before its first matching word. */
const LEAD = 40

/**
 * The line of a section that holds most of a query's terms, cut to `MAX_LENGTH`. `matchesIn` returns the query's terms
 * that a word contains.
 */
export function findSnippet(lines: string[], matchesIn: (word: string) => string[]): string {
  let [best, mostTerms] = ['', -1]
  for (const line of lines) {
    const words = /^#{1,6}\s/.test(line) ? [] : wordsOf(line)
    const count = new Set(words.flatMap(matchesIn)).size
    if (words.length > 0 && count > mostTerms) [best, mostTerms] = [line, count]
  }
  const text = best.replace(/\s+/g, ' ').trim()
  const first = wordsOf(text).find((word) => matchesIn(word).length > 0) ?? ''
  const start = Math.max(0, Math.min(text.indexOf(first) - LEAD, text.length - MAX_LENGTH))
  const end = start + MAX_LENGTH
  // A cut may fall within a surrogate pair.
  return `${start > 0 ? '…' : ''}${text.slice(start, end).replace(/\p{Cs}/gu, '')}${end < text.length ? '…' : ''}`
}
