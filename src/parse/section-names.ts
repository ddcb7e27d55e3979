/**
 * A key for matching section names loosely, since site generators make slugs in different ways. It keeps only letters
 * and digits, and a dot between digits: `Due Dates` gives `duedates`, and `1-2` gives `1.2`.
 */
export const sectionKey = (name: string): string =>
  name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, (gap, at: number, text: string) => {
    const isBetweenDigits = /\d/.test(text[at - 1] ?? '') && /\d/.test(text[at + gap.length] ?? '')
    return isBetweenDigits ? '.' : ''
  })

export const toSectionName = (text: string): string =>
  text
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .join('-')

const REQUIREMENT_ID = /^\[?([A-Z][A-Z\d]{0,20}(?:[-_][A-Z][A-Z\d]{0,20}){0,5}-\d+(?:[.-]\d+)*[a-z]?)(?![\w-]|\.\d)/

/** The requirement ID that a text opens with, such as `FR-001` or `REQ-1.2`. */
export const leadingRequirementId = (text: string): string | undefined => REQUIREMENT_ID.exec(text)?.[1]

export const isRequirementId = (text: string): boolean => leadingRequirementId(text) === text

const ANCHOR = /\{:? ?#([^\s{}]+)(?:\s[^{}]*)?\}|<a(\s[^<>]*)>/gi
const ANCHOR_NAME = /\s(?:id|name) ?= ?["']?([^\s"']+)/i
const COMMENT = /<!--.{0,500}?-->|\{\/\*.{0,500}?\*\/\}/g
const ID_COMMENT = /(?:<!--|\{\/\*) *#([^\s*]+?) *(?:-->|\*\/\})/g
const CODE_SPAN = /`[^`]*`/g
const ITEM_LABEL = /^(?:\[[ xX]\] +)?(?:\*\*(.{1,200}?)\*\*|__(.{1,200}?)__|`([^`]{1,200})`|([^:\n]{1,80}):(?:\s|$))/

/** A heading or cell on one line, without anchors, and with links reduced to their text. Other markup stays. */
export const simplify = (text: string): string =>
  (/[{<&[]/.test(text) ? stripMarkup(text) : text).replace(/\s+/g, ' ').trim()

const stripMarkup = (text: string): string =>
  text
    .replace(ANCHOR, '')
    .replace(/<\/?(?:a|b|i|em|strong|code|kbd|sup|sub|br ?\/?)>/gi, '')
    .replaceAll('&amp;', '&')
    .replace(/\[([^[\]]{0,500})\]\([^()]{0,500}\)/g, '$1')

/** Removes the matches of a pattern, except inside code spans. */
const removeOutsideCode = (text: string, pattern: RegExp): string =>
  text
    .split(/(`[^`]*`)/)
    .map((piece, index) => (index % 2 === 1 ? piece : piece.replace(pattern, '')))
    .join('')

export const withoutComments = (text: string): string => removeOutsideCode(text, COMMENT)
export const withoutIds = (heading: string): string => removeOutsideCode(withoutComments(heading), /\{:? ?#[^{}]+\}/g)

/** Whether a line renders as nothing: it is blank, or holds only tags and comments. */
export const isMarkupOnly = (line: string): boolean =>
  !line
    .replace(COMMENT, '')
    .replace(/<\/?[a-z][\w-]*(?:\s[^<>]*)?\/?>/gi, '')
    .trim()

export const findAnchors = (content: string): string[] =>
  [...content.replace(CODE_SPAN, '').matchAll(ANCHOR)].flatMap(
    ([, name, attributes]) => name ?? ANCHOR_NAME.exec(attributes!)?.[1] ?? [],
  )

/** The IDs that a heading has in a comment, as in Docusaurus's `## Title <!-- #id -->`. */
export const findIdComments = (heading: string): string[] =>
  Array.from(heading.replace(CODE_SPAN, '').matchAll(ID_COMMENT), ([, name]) => name!)

/** The label that a list item opens with, if any. */
export function labelOfItem(content: string): string | undefined {
  const marked = /[*_`:]/.test(content) ? ITEM_LABEL.exec(simplify(content.slice(0, 500))) : null
  return marked?.slice(1).find(Boolean) ?? leadingRequirementId(content.replace(/^\[[ xX]\] +/, ''))
}

/** A paragraph has a label only if that is a requirement ID, in bold or before a colon. */
export function labelOfParagraph(content: string): string | undefined {
  const label = /^(\*\*|__)?[A-Z]+[-_\d]/.test(content) && ITEM_LABEL.exec(content)?.slice(1).find(Boolean)
  return label && leadingRequirementId(label) ? label : undefined
}
