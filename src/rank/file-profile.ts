// Picks the search terms that describe a source file, so that documents on the same subject can be found. The limits in
// this file are guesses.
import { keyTerms, type SectionIndex, type TermWeights, weighCount } from './section-index.ts'
import type { Corpus } from './corpus.ts'
import { countCodeTerms, isIdentifierTerm } from './terms.ts'

/** A file's "opening" is its first so many characters. The comment and the imports there say what the file is for. */
const OPENING_SIZE = 1500
const MAX_TERMS = { whole: 40, opening: 30, path: 20, identifiers: 200 }

const LICENCE_START = /copyright|SPDX-|licen[cs]ed (under|to)\b/i
const LICENCE_LINE = /copyright|licen[cs]e|warrant|permission|redistribut|liab(le|ility)|\bsoftware\b/i
/** How many lines without a legal word may come before a licence header, and within it. */
const MAX_LINES_BEFORE = 20
const MAX_LINES_WITHIN = 3

export interface FileProfile {
  file: string
  /** The key terms of the whole file, of its opening, and of its path. */
  whole: TermWeights
  opening: TermWeights
  path: TermWeights
  /** Multi-word identifiers, such as `loanLimit`, that occur both in the file and in some document. */
  identifiers: string[]
  /**
   * The score of an ideal passage, which holds each key term of the opening once, even terms that no document has. Real
   * scores are divided by it.
   */
  idealOpeningScore: number
}

export function profileFile({ index, reader }: Corpus, file: string, text: string): FileProfile {
  const path = file.replace(/\.\w+$/, '')
  const nameAndText = `${path.slice(path.lastIndexOf('/') + 1)} ${withoutLicence(text)}`
  const inOpening = countCodeTerms(nameAndText.slice(0, OPENING_SIZE), reader)
  const inWhole = countCodeTerms(nameAndText, reader)
  const identifiers = new Map([...inWhole.keys()].filter(isIdentifierTerm).map((term) => [term, 1]))
  return {
    file,
    identifiers: [...keyTerms(index, identifiers, MAX_TERMS.identifiers).keys()],
    whole: keyTerms(index, inWhole, MAX_TERMS.whole),
    opening: keyTerms(index, inOpening, MAX_TERMS.opening),
    path: keyTerms(index, countCodeTerms(path, reader), MAX_TERMS.path),
    idealOpeningScore: scoreIdealPassage(index, inOpening),
  }
}

export const termsIn = ({ whole, opening, path, identifiers }: FileProfile): string[] => [
  ...identifiers,
  ...whole.keys(),
  ...opening.keys(),
  ...path.keys(),
]

function scoreIdealPassage(index: SectionIndex, counts: Map<string, number>): number {
  const values: number[] = []
  counts.forEach((count, term) => {
    // A term that no document has counts as very rare, unless it is an identifier, whose words are counted already.
    const rarity = index.rarityOf(term) || (isIdentifierTerm(term) ? 0 : index.maxRarity)
    values.push(weighCount(count) * rarity)
  })
  return Float64Array.from(values)
    .sort()
    .subarray(-MAX_TERMS.opening)
    .reduce((sum, value) => sum + value, 0)
}

/** Removes a licence header, which would fill the opening with words that every file has. */
function withoutLicence(text: string): string {
  if (!LICENCE_START.test(text.slice(0, OPENING_SIZE))) return text
  const lines = text.split('\n')
  const first = lines.slice(0, MAX_LINES_BEFORE).findIndex((line) => LICENCE_START.test(line))
  if (first === -1) return text
  let last = first
  for (let at = first; at < lines.length && at <= last + MAX_LINES_WITHIN + 1; at++) {
    if (LICENCE_LINE.test(lines[at]!)) last = at
  }
  return lines.toSpliced(first, last - first + 1).join('\n')
}
