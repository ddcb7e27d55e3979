// Turns prose and code into search terms: lower-case word stems, without stop words. "Renewing the loans" gives `renew`
// and `loan`.
import { stemmer } from '../model/libraries.ts'
import { getOrCreate } from '../model/maps.ts'
import { countEach } from './counts.ts'

const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before being both but by can could did do does each for from had has
  have how i if in into is it its just may me more must my no not of on only or other our shall should so some such than
  that the their them then there these they this those to too us was we were what when where which while who why will with
  would you your`.split(/\s+/),
)

/** Keywords of programming languages. They are rare in prose, so they would otherwise rank among a file's key terms. */
const KEYWORDS = new Set(
  `async await bool boolean class const crate def derive else enum export extends false fn func function impl
  import int interface let mut new nil none null number override param private pub public readonly return self src static
  str string struct true type undefined use var vec void`.split(/\s+/),
)

/** Longer runs of letters are hashes or encoded data. */
const MAX_WORD_LENGTH = 64
/** Scripts that put no spaces between words, and Korean, which joins its particles to them. */
const UNSPACED =
  '\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3041-\\u30fa\\u30fc-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af'
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`)
const HAN = /[\u3400-\u9fff]/
/** A hyphen joins two parts of a word, and so does a dot between digits, as in `REQ-1.3`. */
const JOINT = String.raw`(?:-|(?<=\d)\.(?=\d))`
/** `C++`, `C#` and `F#`, but not the `i++` of a loop or the `a#b` of a link. */
const LANGUAGE_NAME = String.raw`\b(?:[Cc]\+\+|[CcFf]#(?!\w))`
/**
 * A word, or an identifier such as `dry-run` or `max_tokens`. `ASCII_WORD` is a much faster form of `WORD`, for text
 * without other letters.
 */
const ASCII_WORD = new RegExp(String.raw`${LANGUAGE_NAME}|\w+(?:${JOINT}\w+)*`, 'g')
const LETTERS = String.raw`[\p{L}\p{N}\p{M}_]+`
const WORD = new RegExp(`${LANGUAGE_NAME}|${LETTERS}(?:${JOINT}${LETTERS})*`, 'gu')
const PART_BOUNDARY = /[-_]+|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u

export interface TermReader {
  /** The terms of a text, in order and with repeats. */
  termsOf: (text: string) => string[]
  /** The terms of one word from `wordsOf`. */
  termsOfWord: (word: string) => string[]
}

export const wordsOf = (text: string): string[] =>
  (/[^\0-\x7f\u2010-\u2027\u2190-\u27bf]/.test(text) ? text.normalize('NFKC').match(WORD) : text.match(ASCII_WORD)) ??
  []

/** A reader remembers the terms of each word, since most words of a project repeat. */
export function createTermReader(): TermReader {
  const known = new Map<string, string[]>()
  const stems = new Map<string, string>()
  const stem = (word: string) => getOrCreate(stems, word, () => findStem(word))
  const termsOfWord = (word: string) => known.get(word) ?? getOrCreate(known, word, () => splitWord(word, stem))
  return {
    termsOfWord,
    termsOf(text) {
      const terms: string[] = []
      for (const word of wordsOf(text)) for (const term of termsOfWord(word)) terms.push(term)
      return terms
    },
  }
}

/** Whether a term is a whole multi-word identifier, such as `add_date_prefix`. */
export const isIdentifierTerm = (term: string): boolean => term.includes('_')

const splitWord = (word: string, stem: Stem): string[] =>
  word.split(UNSPACED_RUN).flatMap((run, index) => (index % 2 === 1 ? splitUnspaced(run) : splitIdentifier(run, stem)))

/**
 * Splits text that has no spaces into overlapping pairs of characters (bigrams), which needs no dictionary. Each
 * Chinese character is also a term.
 */
function splitUnspaced(run: string): string[] {
  const terms: string[] = []
  for (let at = 0; at < run.length; at++) {
    if (run.length === 1 || HAN.test(run[at]!)) terms.push(run[at]!)
    if (at + 1 < run.length) terms.push(run.slice(at, at + 2))
  }
  return terms
}

/** `addDatePrefix` gives `add`, `date` and `prefix`, and `add_date_prefix`, which only the same identifier matches. */
function splitIdentifier(word: string, stem: Stem): string[] {
  if (word.length > MAX_WORD_LENGTH) return []
  // A date stays whole, since its parts would match every other day of that month.
  if (/^\d{4}-\d\d-\d\d$/.test(word)) return [word]
  const parts = word
    .split(PART_BOUNDARY)
    .filter(Boolean)
    // `v1.2` and `1.2` are the same version.
    .map((part) => part.toLowerCase().replace(/^v(?=\d+\.\d)/, ''))
  const stems = parts.map(stem)
  const terms = stems.filter((_, at) => parts[at]!.length > 1 && !STOP_WORDS.has(parts[at]!))
  return parts.length > 1 ? [...terms, stems.join('_')] : terms
}

type Stem = (word: string) => string

/** Drops accents, and the endings of English words. */
function findStem(word: string): string {
  const plain = word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()
  return /^[a-z]+$/.test(plain) ? stemmer().stemmer(plain) : plain
}

/** How often each of a file's terms occurs, leaving out the words of its programming language. */
export function countCodeTerms(text: string, reader: TermReader): Map<string, number> {
  const counts = new Map<string, number>()
  countEach(wordsOf(text)).forEach((count, word) => {
    if (KEYWORDS.has(word)) return
    for (const term of reader.termsOfWord(word)) counts.set(term, (counts.get(term) ?? 0) + count)
  })
  return counts
}

/** For each term of a text, the first word that gives it. */
export function findWords(text: string, reader: TermReader): Map<string, string> {
  const words = new Map<string, string>()
  for (const word of new Set(wordsOf(text))) {
    for (const term of reader.termsOfWord(word)) if (!words.has(term)) words.set(term, word)
  }
  return words
}

/** A term as the text spelled it, to show to a user: the stem `invoic` and the word `sendInvoice` give "invoice". */
export function spellTerm(term: string, written: string, reader: TermReader): string {
  // An identifier may stand within text that has no spaces.
  const word = written.split(UNSPACED_RUN).find((run) => reader.termsOfWord(run).includes(term)) ?? written
  if (isIdentifierTerm(term)) return word
  const parts = reader.termsOfWord(word).length === 1 ? [word] : word.split(PART_BOUNDARY)
  return parts.find((part) => reader.termsOfWord(part).join() === term)?.toLowerCase() ?? term
}
