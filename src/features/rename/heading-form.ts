// Gives a renamed heading the form of the old one: the same prefix, and the same style of capitals and spaces.
import type { Artifact, Section } from '../../model/artifact.ts'
import { isRequirementId, leadingRequirementId, toSectionName } from '../../parse/section-names.ts'

/** A number as in "3.1 Setup", or a word as in "Requirement: Opening". */
const NUMBER_PREFIX = /^\d+(?:(?:\.\d+)+\.?|[.)]) +/
const WORD_PREFIX = /^\p{L}+(?: \d+)?: +/u
/** OpenSpec reads a heading as a requirement or a scenario only with these. */
const KEYWORD_PREFIX = /^(requirement|scenario)\b/i

function prefixOf(label: string, { outline }: Artifact): string | undefined {
  const id = leadingRequirementId(label)
  if (id) return /^\S+[\s:–—-]+/.exec(label)?.[0]
  const word = WORD_PREFIX.exec(label)?.[0]
  const isShared = (prefix: string) =>
    outline.headings.filter(({ text }) => text.startsWith(prefix.replace(/[ :\d]+$/, '')) && WORD_PREFIX.test(text))
      .length > 1
  return word && (KEYWORD_PREFIX.test(word) || isShared(word)) ? word : NUMBER_PREFIX.exec(label)?.[0]
}

/** The whole new text of a section's label: "Requirement: Opening" and `unlocking` give "Requirement: Unlocking". */
export function inFormOf({ kind, label }: Section, artifact: Artifact, name: string): string {
  const id = leadingRequirementId(label)
  if (id && isRequirementId(name)) return label.replace(id, name)
  const prefix = kind === 'heading' && prefixOf(label, artifact)
  const hasOwnPrefix = leadingRequirementId(name) ?? WORD_PREFIX.exec(name) ?? NUMBER_PREFIX.exec(name)
  if (!prefix || hasOwnPrefix) return name
  // The new name may be typed as a slug that includes the prefix, perhaps with a new number: `requirement-2-unlocking`.
  // GitHub's slugs drop the dots in a number, so `32-login` is "3.2 Login".
  const spelledPrefix = toSectionName(prefix).replace(/\d+(-(?=\d))?/g, (_, more) =>
    more ? '(\\d+(?=-\\d)|\\d)-?' : '(\\d+)',
  )
  const [spelled = '', ...numbers] = new RegExp(`^${spelledPrefix}[- ](?=.)`, 'iu').exec(name) ?? []
  const renumbered = prefix.replace(/\d+/g, (number) => numbers.shift() ?? number)
  return renumbered + inStyleOf(label.slice(prefix.length), name.slice(spelled.length))
}

/**
 * Writes `name` in the style of `old`: replacing "Refresh", `token-rotation` becomes "Token rotation". A name with a
 * capital or a space is kept as typed. If `old` is a code span, so is the result.
 */
export function inStyleOf(old: string, name: string): string {
  if (/^`[^`]+`$/.test(old) && !name.includes('`')) return `\`${name}\``
  const isProse = /\s/.test(old) || /^\p{Lu}\p{Ll}+$/u.test(old)
  if (!isProse || /[\s\p{Lu}]/u.test(name)) return name
  const oldWords = old.split(/\s+/)
  const longWords = oldWords.filter((word) => /^\p{L}{4}/u.test(word))
  const isTitleCase = longWords.length > 1 && longWords.every((word) => /^\p{Lu}/u.test(word))
  const capitalize = (word: string) => word.replace(/^./u, (first) => first.toUpperCase())
  // An abbreviation or a name, such as CRUD or GitHub, stays as the heading had it.
  const respell = (word: string) =>
    oldWords.find((other) => other.toLowerCase() === word && /.\p{Lu}/u.test(other)) ??
    (isTitleCase && word.length > 3 ? capitalize(word) : word)
  const words = name.split('-').map(respell).join(' ')
  return /^\p{Ll}/u.test(old) ? words : capitalize(words)
}
