import { parseScript } from './script.ts'

/** Offsets: `from` and `to` include the comment's markers, `start` and `end` don't. */
export interface Comment {
  from: number
  start: number
  end: number
  to: number
}

/**
 * Uses Babel for a file that may hold JSX, since only a parser can tell JSX text from code. Other files, and those that
 * Babel can't parse, go to the faster `lexComments`.
 */
export function findScriptComments(text: string, extension: string): Comment[] {
  const mayHoldJsx = !/^[cm]?ts$/.test(extension) && /<\/[\w$.:-]*\s*>|\/>/.test(text)
  return (mayHoldJsx && parseComments(text, extension)) || lexComments(text)
}

export function parseComments(text: string, extension: string): Comment[] | undefined {
  return parseScript(text, extension)?.comments?.map(({ type, start, end }) => ({
    from: start!,
    start: start! + 2,
    end: type === 'CommentBlock' ? end! - 2 : end!,
    to: end!,
  }))
}

const BEFORE_REGEX =
  /(?:^|[^\w$.#])(?:return|typeof|instanceof|in|of|new|delete|void|throw|case|default|do|else|yield|await)$/
const BEFORE_CONDITION = /(?:^|[^\w$.#])(?:if|while|for|with|for await)$/

export function lexComments(text: string): Comment[] {
  const comments: Comment[] = []
  const stops = /[/'"`{}()]/g
  /** For each open brace, whether it is a template's `${`. */
  const braces: boolean[] = []
  /** The offset of each open parenthesis. */
  const parentheses: number[] = []
  let closedParenthesis = -1
  let afterDivision = -1
  /** Where the code before the latest run of comments ends. */
  let beforeComments = 0
  /**
   * For each kind of quote that was never closed: the offset at which the search gave up. This keeps the time linear.
   */
  const unclosedUntil: Record<string, number> = {}

  function endOfCode(offset: number): number {
    const floor = comments.at(-1)?.to ?? -1
    while (offset > floor && offset > 0 && text.charCodeAt(offset - 1) <= 32) offset--
    return offset === floor ? beforeComments : offset
  }
  const endsWith = (word: RegExp, end: number): boolean => word.test(text.slice(Math.max(0, end - 12), end))

  function opensRegex(offset: number): boolean {
    const end = endOfCode(offset)
    const last = text[end - 1] ?? ';'
    if (last === ')') {
      let before = closedParenthesis
      while (text.charCodeAt(before - 1) <= 32) before--
      return endsWith(BEFORE_CONDITION, before)
    }
    if (last === '+' || last === '-') return text[end - 2] !== last
    // TypeScript's `value! / 2`
    if (last === '!') return !/[\w$)\]]/.test(text[end - 2] ?? '') || endsWith(BEFORE_REGEX, end - 1)
    return /[\w$]/.test(last)
      ? endsWith(BEFORE_REGEX, end)
      : '{}([,;:=&|?*%^~>'.includes(last) ||
          text.startsWith('< ', end - 1) ||
          text.endsWith('...', end) ||
          end === afterDivision
  }

  /**
   * The offset after the literal whose content starts at `start`. If it is never closed, returns `start`, so that a
   * stray quote hides no comment.
   */
  function skipLiteral(start: number, quote: string): number {
    if (start <= (unclosedUntil[quote] ?? -1)) return start
    let inClass = false
    let at = start
    for (; at < text.length; at++) {
      const char = text[at]
      if (char === '\\') at++
      else if (char === quote && !inClass) return at + 1
      else if (quote === '`') {
        if (char !== '$' || text[at + 1] !== '{') continue
        braces.push(true)
        return at + 2
      } else if (char === '\n') break
      else if (quote === '/' && (char === '[' || char === ']')) inClass = char === '['
    }
    unclosedUntil[quote] = at
    return start
  }

  if (text.startsWith('#!')) stops.lastIndex = text.indexOf('\n') + 1
  while (stops.test(text)) {
    const after = stops.lastIndex
    const from = after - 1
    const char = text[from]!
    if (char === '(') parentheses.push(from)
    else if (char === ')') closedParenthesis = parentheses.pop() ?? -1
    else if (char === '{') braces.push(false)
    else if (char === '}') {
      if (braces.pop()) stops.lastIndex = skipLiteral(after, '`')
    } else if (char === '/' && (text[after] === '/' || text[after] === '*')) {
      const isBlock = text[after] === '*'
      const found = text.indexOf(isBlock ? '*/' : '\n', after + 1)
      const end = found < 0 ? text.length : found
      beforeComments = endOfCode(from)
      stops.lastIndex = isBlock && found >= 0 ? end + 2 : end
      comments.push({ from, start: from + 2, end, to: stops.lastIndex })
    } else if (char !== '/' || opensRegex(from)) stops.lastIndex = skipLiteral(after, char)
    else afterDivision = after
  }
  return comments
}
