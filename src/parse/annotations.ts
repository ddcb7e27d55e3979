import { type Annotation, type Tag, TAGS } from '../model/annotation.ts'
import type { Config } from '../model/config.ts'
import { findComments } from './comments.ts'
import { escapeRegExp, extensionOf, syntaxOf } from './languages.ts'
import type { Comment } from './script-comments.ts'
import { findSymbols } from './symbols.ts'

// The two ignore directives are built from parts: spelled out, they would apply to this file too.
export const IGNORE_LINE = ['contextia', 'ignore'].join('-')
export const IGNORE_FILE = new RegExp(`(?<!\`)${IGNORE_LINE}-file(?![\\w\`])`)
const CLOSING_PUNCTUATION = '.,;:!?)]}>*"\'`”’…。、，；：！？）'

export interface Scanner {
  /** Whether this file's extension has a known comment syntax. */
  reads(file: string): boolean
  /** A cheap test that rules out most files. */
  mayHoldTags(text: string): boolean
  /** A cache key for the settings that affect what a scan finds. */
  key: string
  scan(file: string, text: string): Annotation[]
}

export function createScanner({ prefix, commentSyntax }: Pick<Config, 'prefix' | 'commentSyntax'>): Scanner {
  const tagged = new RegExp(`${escapeRegExp(prefix)}(${Object.keys(TAGS).join('|')}):?[^\\S\\r\\n]+`, 'i')
  return {
    reads: (file) => syntaxOf(extensionOf(file), commentSyntax) !== undefined,
    mayHoldTags: (text) => tagged.test(text),
    key: JSON.stringify([prefix, commentSyntax]),
    scan(file, text) {
      const extension = extensionOf(file)
      const syntax = syntaxOf(extension, commentSyntax)
      if (!syntax || !tagged.test(text)) return []
      return readComments(text, extension, findComments(text, extension, syntax), tagged)
    },
  }
}

function readComments(text: string, extension: string, comments: Comment[], tagged: RegExp): Annotation[] {
  const annotations: Annotation[] = []
  const tags = new RegExp(tagged, 'gi')
  const symbolBelow = findSymbols(text, extension, comments)
  let line = 1
  let lineStart = 0
  let lineEnd = text.indexOf('\n')
  /** Set when a list of targets ended its line with a comma, and so continues on the next line. */
  let open: { tag: Tag; line: number } | undefined

  for (const [index, { start, end }] of comments.entries()) {
    const content = text.slice(start, end)
    if (IGNORE_FILE.test(content)) return []
    if (!open && !tagged.test(content)) continue
    let offset = start
    for (const row of content.split('\n')) {
      for (; lineEnd >= 0 && lineEnd < offset; lineEnd = text.indexOf('\n', lineStart)) {
        line++
        lineStart = lineEnd + 1
      }
      const continued = open?.line === line - 1 ? readContinuation(row, open.tag) : []
      const words = row.includes(IGNORE_LINE) ? [] : [...continued, ...readRow(row, tags)]
      for (const { at, ...word } of words) {
        annotations.push({ ...word, line, column: offset + at - lineStart + 1, symbol: symbolBelow(index) })
      }
      const last = words.at(-1)
      open = last && OPEN_LIST_END.test(row.slice(last.at + last.target.length)) ? { tag: last.tag, line } : undefined
      offset += row.length + 1
    }
  }
  return annotations
}

type Word = Pick<Annotation, 'tag' | 'target' | 'ifUnresolved'> & { at: number }

const FIRST_WORD = /[^\s/*#!;%<-]/
const OPEN_LIST_END = /^[`"'”’*)>\]]{0,3}\s*,\s*$/

/**
 * Reads the targets that continue a list from the line above. The line may also be ordinary prose, so only a word that
 * looks like a link is reported if it does not resolve.
 */
function readContinuation(row: string, tag: Tag): Word[] {
  const start = row.search(FIRST_WORD)
  const { words, end } = readList(row, start < 0 ? row.length : start)
  const fillsLine = !/[\p{L}\p{N}]/u.test(row.slice(end))
  return words.map(({ target, at }) => {
    const isLink = looksLikeLink(target) || (fillsLine && /[/\d]/.test(target))
    const mayBeLink = fillsLine && target.includes('-')
    return { tag, target, at, ifUnresolved: isLink ? 'error' : mayBeLink ? 'warning' : 'prose' }
  })
}

/** The words that follow the tags in one line of a comment. */
function* readRow(row: string, tags: RegExp): Generator<Word> {
  const firstWord = row.search(FIRST_WORD)
  const lastBacktick = row.lastIndexOf('`')
  let wordsEnd = row.length
  while (wordsEnd > 0 && !/[\p{L}\p{N}]/u.test(row[wordsEnd - 1]!)) wordsEnd--
  let inCode = false
  let seen = 0

  for (const { 0: written, 1: name, index } of row.matchAll(tags)) {
    for (; seen < index; seen++) if (row[seen] === '`') inCode = !inCode
    const opensLine = index <= firstWord
    if ((inCode && lastBacktick > index) || !(opensLine || /\s/.test(row[index - 1]!))) continue

    const tag = name!.toLowerCase() as Tag
    const { words, end } = readList(row, index + written.length)
    const fillsLine = opensLine && end >= wordsEnd
    for (const [position, { target, at }] of words.entries()) {
      const isInLinkPosition = fillsLine || (opensLine && position === 0)
      const isLink = looksLikeLink(target) || (isInLinkPosition && /[-/\d]/.test(target))
      const mayBeLink = tag === 'spec' && fillsLine && words.length === 1
      yield { tag, target, at, ifUnresolved: isLink ? 'error' : mayBeLink ? 'warning' : 'prose' }
    }
  }
}

const looksLikeLink = (word: string): boolean =>
  (/^[A-Z][A-Z\d_]*-/.test(word) && /\d/.test(word)) || /\.md|#/i.test(word)

function readList(row: string, start: number): { words: { target: string; at: number }[]; end: number } {
  const words: { target: string; at: number }[] = []
  // A bracket before the word only wraps it, unless it belongs to a path such as `(shop)/notes.md`.
  const item = /([`"'“‘]|\*\*|[(<[](?![^\s,]*[)>\]][/.(]\w)|)([^\s,]+)(\s*,\s*)?/y
  let end = (item.lastIndex = start)
  for (let match = item.exec(row); match; match = item.exec(row)) {
    const [, quote = '', written = '', comma] = match
    let length = written.length
    while (length > 0 && CLOSING_PUNCTUATION.includes(written[length - 1]!)) length--
    const target = written.slice(0, length)
    // A call or a type signature, as in Elixir's own `@spec`; but a route folder such as `app/(shop)/` is a path.
    const isCall = /[^/]\(/.test(written) && !written.includes('://')
    if (isCall || target.startsWith('@') || !/[\p{L}\p{N}]/u.test(target)) break
    words.push({ target, at: match.index + quote.length })
    end = match.index + quote.length + written.length
    if (!comma) break
  }
  return { words, end }
}
