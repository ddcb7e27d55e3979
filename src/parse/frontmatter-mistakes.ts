// Detects frontmatter with a wrong or misplaced delimiter, which would otherwise be read silently as body text.
import { withoutCode } from './blocks.ts'
import { ParseError } from './yaml-node.ts'
import { conflictError } from './yaml.ts'

export const CLOSING_LINE = /^(-{3,}|\.\.\.)(\s+#.*|\s*)$/
/** What autocorrect leaves of three hyphens. */
const TYPOGRAPHIC_OPENING = /^-{0,2}[–—][–—-]{0,2}$/
const KNOWN_KEY = /^(id|type|title|status|paths|task|date|globs|alwaysApply|applyTo)[ \t]*:/i
/** How many lines are searched for frontmatter that is not at the top of its file. A guess. */
const MAX_LINES_ABOVE = 50

/** `index` counts lines from 0. */
export const errorOnLine = (index: number, cause: string, suggestion: string): ParseError =>
  new ParseError({ line: index + 1, column: 1 }, cause, suggestion)

/**
 * Whether the frontmatter was never closed, and the `---` that seems to close it is a horizontal rule in the body. YAML
 * would not notice, since it reads Markdown headings as comments.
 */
export function runsIntoBody(block: string[]): boolean {
  const heading = block.findIndex((line, index) => /^#+ /.test(line) && block[index - 1] === '')
  if (heading < 0) return false
  const below = block.slice(heading + 1)
  if (below.some((line) => /^[a-z_][\w-]*:(\s|$)/.test(line) || KNOWN_KEY.test(line))) return false
  const isSetApart = below[0] === '' && below.at(-1) === ''
  return below.some((line) => (isSetApart ? /^[^\s#]/.test(line) : /^\p{L}[^:]*$/u.test(line)))
}

/** For a file that doesn't open with `---`. `first` is its first line with text. */
export function findMisplacedFrontmatter(lines: string[], first: number): ParseError | undefined {
  const startsBlock = (start: number) => {
    const rest = lines.slice(start, start + MAX_LINES_ABOVE)
    const end = rest.findIndex((line) => !/^([\w-]+ ?:|\s|- |# |[<=>]{7}|$)/.test(line))
    const block = rest.slice(0, Math.max(0, end))
    return CLOSING_LINE.test(rest[end] ?? '') && !runsIntoBody(block) && block.some((line) => KNOWN_KEY.test(line))
  }
  const firstLine = lines[first]!.trim()
  if (TYPOGRAPHIC_OPENING.test(firstLine) && KNOWN_KEY.test(lines[first + 1] ?? '')) {
    return errorOnLine(first, 'The frontmatter opens with a typographic dash', 'Use three hyphens: ---.')
  }
  if (/^[a-z_]+:/.test(firstLine) && startsBlock(first)) {
    return errorOnLine(first, 'The frontmatter is closed but never opened', 'Start it with a line of ---.')
  }
  const late = withoutCode(lines.slice(0, first + MAX_LINES_ABOVE)).findIndex(
    (line, index) => line.trim() === '---' && /^[\w-]+ ?:/.test(lines[index + 1] ?? '') && startsBlock(index + 1),
  )
  if (late < 0) return undefined
  if (firstLine.startsWith('<<<<<<<')) return conflictError(first + 1)
  return errorOnLine(first, `Text stands above the frontmatter of line ${late + 1}`, 'Move it below.')
}
