// The terms that say what a source file is about.
import { keyTerms, type SectionIndex, type TermWeights, weighCount } from './section-index.ts'
import type { Corpus } from './corpus.ts'
import { countCodeTerms, isIdentifierTerm } from './terms.ts'

/** A file's opening, in characters. Its first comment and its imports say what it is for. */
const OPENING_SIZE = 1500
const MAX_TERMS = { whole: 40, opening: 30, path: 20, identifiers: 200 }

const LICENCE_START = /copyright|SPDX-|licen[cs]ed (under|to)\b/i
const LICENCE_LINE = /copyright|licen[cs]e|warrant|permission|redistribut|liab(le|ility)|\bsoftware\b/i
/** How many lines without a legal word may come before a licence header, and within it. */
const MAX_LINES_BEFORE = 20
const MAX_LINES_WITHIN = 3

export interface FileProfile {
  file: string
  whole: TermWeights
  opening: TermWeights
  path: TermWeights
  /** Names of several words, from anywhere in the file, that some document holds too. */
  identifiers: string[]
  /** What a passage would score that held each key term of the opening once, those that no document holds included. */
  fullOpeningScore: number
}

export function profileFile({ index, reader }: Corpus, file: string, text: string): FileProfile {
  const path = file.replace(/\.\w+$/, '')
  const named = `${path.slice(path.lastIndexOf('/') + 1)} ${withoutLicence(text)}`
  const inOpening = countCodeTerms(named.slice(0, OPENING_SIZE), reader)
  const inWhole = countCodeTerms(named, reader)
  const identifiers = new Map([...inWhole.keys()].filter(isIdentifierTerm).map((term) => [term, 1]))
  return {
    file,
    identifiers: [...keyTerms(index, identifiers, MAX_TERMS.identifiers).keys()],
    whole: keyTerms(index, inWhole, MAX_TERMS.whole),
    opening: keyTerms(index, inOpening, MAX_TERMS.opening),
    path: keyTerms(index, countCodeTerms(path, reader), MAX_TERMS.path),
    fullOpeningScore: scoreInFull(index, inOpening),
  }
}

export const termsIn = ({ whole, opening, path, identifiers }: FileProfile): string[] => [
  ...identifiers,
  ...whole.keys(),
  ...opening.keys(),
  ...path.keys(),
]

function scoreInFull(index: SectionIndex, counts: Map<string, number>): number {
  const values: number[] = []
  counts.forEach((count, term) => {
    // The words of an identifier are counted already.
    const rarity = index.rarityOf(term) || (isIdentifierTerm(term) ? 0 : index.maxRarity)
    values.push(weighCount(count) * rarity)
  })
  return Float64Array.from(values)
    .sort()
    .subarray(-MAX_TERMS.opening)
    .reduce((sum, value) => sum + value, 0)
}

/** A licence header would fill the opening with words that every file has. */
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
