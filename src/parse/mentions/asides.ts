// Detects asides: text that names a thing without claiming that it exists today, because it is about the past or about
// plans. Only English is recognised; in other languages, only the check against git history filters such text.

const anyOf = (...words: string[]): RegExp => new RegExp(`(?<![\\w./-])(?:${words.join('|')})(?![\\w/-])`, 'i')

const ASIDE_TEXT = anyOf(
  'removed|deleted|dropped|retired|renamed|replaced|replaces|replacing|superseded|supersedes|migrated|moved|gone',
  'deletion|removal|(?<=^[\\W\\d]{0,9})(?:delete|remove|drop|rename|replace)',
  'former|formerly|previous|previously|originally|historically|legacy|deprecated|obsolete|used to|no longer',
  'extracted from|ported from|split (?:from|out of)',
  "(?:does not|doesn't|do not|don't) exist|there is no",
  'planned|proposed|in (?:the )?future|todo|not yet',
  // "Before", "bad" or "v1" count only as a comment above an example, or as the header of a table column.
  '(?<=(?://|#|\\|) ?)(?:before|bad|wrong|v\\d+)(?= ?(?:[:|(]|$))',
)

const ASIDE_HEADING = anyOf(
  'removed|removals?|deleted|deprecated|deprecations?|obsolete|legacy|superseded|retired|renamed',
  'history(?=$)|historical|change ?log|release notes|breaking changes?|what changed|(?:files?) (?:changed|modified|to \\w+)',
  'migrating|migration(?=$| (?:guide|notes?|path|plan|steps|strategy|from|to))|upgrading|upgrade guide',
  'plan(?=$|:| [-–—(])|planned|roadmap|future|todo|next steps|follow-ups?|open questions|phase \\d+|proposal|proposed',
  'alternatives?|(?:options|alternatives) considered|considered options|rejected',
  '(?<=^)(?:before|context|background|motivation|problem|problem statement)(?=$)',
)

/** Removes code spans and link addresses, so that words in them are not read as part of the sentence. */
const withoutCode = (text: string): string => text.replace(/`[^`]*`|\]\([^)]*\)/g, ' ')

export const isAsideText = (text: string): boolean => ASIDE_TEXT.test(withoutCode(text))

/**
 * Whether the name at offset `at` directly follows words that make it a former name: "instead of `a.ts`" does, while
 * "use `a.ts` instead of axios" does not.
 */
export const isCalledFormer = (text: string, at: number): boolean =>
  /\b(?:instead of|rather than|unlike|old|had|(?:was|were)(?: \w+)?(?: (?:in|at|under))?)\s+[`*[]*$/i.test(
    text.slice(Math.max(0, at - 40), at),
  )

const EXAMPLE = anyOf('e\\.?g\\.?|examples?|for instance|such as|like|your|(?<=^\\W{0,9})todo')

export const isExampleText = (text: string): boolean => EXAMPLE.test(withoutCode(text))

/** A list item with a checkbox describes work to do or work done, not the present state. */
export const isTaskItem = (block: string): boolean => /^[\s>]*(?:[-*+]|\d+\.) +\[[ xX]\] /.test(block)

export const isAsideHeading = (heading: string): boolean =>
  ASIDE_HEADING.test(withoutCode(heading).replace(/^[^\p{L}]+|[^\p{L}\d)]+$/gu, ''))

/** How many characters before and after a name are searched for its sentence. A guess. */
const MAX_SENTENCE_DISTANCE = 300
const SENTENCE_END = /[.!?][*_)]*\s+(?=[\p{Lu}`*[])/gu

/** The sentence around offset `at`. In a code block, it is the comments on that line and on the one above. */
export function sentenceAround(text: string, at: number, isCode: boolean): string {
  const [before, after] = [
    text.slice(Math.max(0, at - MAX_SENTENCE_DISTANCE), at),
    text.slice(at, at + MAX_SENTENCE_DISTANCE),
  ]
  if (isCode) {
    const lines = `${before.split('\n').slice(-2).join('\n')}${after.split('\n', 1)[0]}`
    return lines.match(/(?<!\S)(\/\/|#).*/g)?.join('\n') ?? ''
  }
  return before.split(SENTENCE_END).at(-1)! + after.split(SENTENCE_END, 1)[0]!
}

const ASIDE_TITLE = anyOf(
  'plan(?=$|:| [-–—(]| for)|proposal|(?:rfc|[a-z]?ep)(?:-\\d+)|rfc|roadmap|change ?log|release notes|post-?mortem|retrospective|handoff',
  'migration guide|upgrade guide|migrating|upgrading|migration(?=$| (?:from|to))',
  '(?:audit|investigation|implementation|progress|status|review) (?:report|summary|notes|log)',
)
/**
 * A status that marks a document as not current. It may be in the frontmatter, in a line such as `**Status:** Draft`,
 * or under a heading "Status".
 */
const ASIDE_STATUS =
  /^[\W_]{0,9}status[\W_]{1,20}(?:super[sc]eded|deprecated|rejected|obsolete|withdrawn|archived|abandoned|historical|proposed|planned|not (?:yet )?implemented)\b/im

export const isAsideStatus = (block: string): boolean => ASIDE_STATUS.test(block)

/** The frontmatter of a ticket. */
const TICKET = /^(?:assignees?:|status: *["']?(?:done|completed|closed|to ?do|in[ -]progress)\b)/im
/** How many characters at the start of a document are searched for its status. A guess. */
const OPENING_LENGTH = 1500

/** False if the title or status shows the document to be a plan, a ticket or a record of the past. */
export const isLivingDocument = (text: string, title = ''): boolean =>
  !ASIDE_TITLE.test(withoutCode(title).trim()) &&
  ![ASIDE_STATUS, TICKET].some((status) => status.test(text.slice(0, OPENING_LENGTH)))
