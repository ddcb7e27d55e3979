// Where a document's text states a value of the code.
import type { ChangedValue } from './changed-values.ts'
import { escapeRegExp } from './languages.ts'

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ')
/** Code counts in milliseconds, seconds or bytes, and a document in larger units. */
const UNITS: [factor: number, names: string][] = [
  [1000, 's|secs?|seconds?|k'],
  [60, 'mins?|minutes?'],
  [60_000, 'mins?|minutes?'],
  [3600, 'h|hours?'],
  [3_600_000, 'h|hours?'],
  [1024, 'Ki?B'],
  [1024 * 1024, 'Mi?B'],
]

function spellNumber(digits: string): string[] {
  const number = Number(digits)
  return [
    digits.replace(/\B(?=(\d{3})+$)/g, '[,_]?').replaceAll('.', '\\.'),
    // "One" and "two" are too common in prose to count as a value.
    ...(number > 2 && NUMBER_WORDS[number] ? [`${NUMBER_WORDS[number]}(?![a-z])`] : []),
    ...UNITS.flatMap(([factor, names]) =>
      number > 0 && number % factor === 0 ? `${number / factor}[ -]?(?:${names})\\b` : [],
    ),
  ]
}

/** Matches a value as a document would write it. A string that could be a word of the sentence must be in quotes. */
export function matchValue(kind: ChangedValue['kind'], value: string): RegExp {
  // Not a part of a version, a date, an ID or an address, nor the number of a list item or heading.
  if (kind === 'number')
    return new RegExp(
      `(?<![\\w.,/#-]|^[\\s#>]*(?=\\d+[.)] ))(?:${spellNumber(value).join('|')})(?![\\d/]|[.,:-]\\d)`,
      'gim',
    )
  const text = escapeRegExp(value)
  const isWord = kind !== 'string' || /^[\p{L} ]{0,20}$/u.test(value)
  if (kind === 'name') return new RegExp(`(?<=\`[^\`\\s]{0,80})(?<![\\w/-])${text}(?![\\w/-])(?=[^\`\\s]{0,80}\`)`, 'g')
  return new RegExp(
    isWord ? `(?<=[\`"'“])${text}(?=[\`"'”])` : `(?<![\\w/.-])${text}(?![\\w/-]|\\.\\w)`,
    kind === 'boolean' ? 'gi' : 'g',
  )
}

const FILLERS = new Set(
  'the and for with max min default get set new has not num count value options config'.split(' '),
)

/**
 * Splits text or identifiers into lower-case singular words: `maxRetries` gives `retry`, and `dueDate` `due` and
 * `date`.
 */
export const wordsOf = (text: string): string[] =>
  (text.match(/\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}(?!\p{Ll})/gu) ?? [])
    .map((word) =>
      word
        .toLowerCase()
        .replace(/ies$/, 'y')
        .replace(/(?<!s)s$/, ''),
    )
    .filter((word) => word.length > 2 && !FILLERS.has(word))
