import { getOrCreate } from '../model/maps.ts'
import { type Region, type Syntax, syntaxOf } from './languages.ts'
import { type Comment, findScriptComments } from './script-comments.ts'

/** How deep languages may be nested. Two levels cover scripts in HTML in PHP. */
const MAX_EMBEDDINGS = 2

/** Every comment of a source text, in order. Takes linear time and never throws, whatever the text. */
export function findComments(text: string, extension: string, syntax: Syntax, depth = 0): Comment[] {
  if (syntax === 'script') return findScriptComments(text, extension)
  const comments: Comment[] = []
  for (const { region, opening, comment } of findRegions(text, syntax)) {
    const inner = region.holds?.(opening)
    const innerSyntax = inner && depth < MAX_EMBEDDINGS && syntaxOf(inner)
    if (innerSyntax) {
      const code = text.slice(comment.start, comment.end)
      const shift = (offset: number) => offset + comment.start
      for (const { from, start, end, to } of findComments(code, inner, innerSyntax, depth + 1)) {
        comments.push({ from: shift(from), start: shift(start), end: shift(end), to: shift(to) })
      }
    } else if (region.kind === 'comment') comments.push(comment)
    else if (region.kind === 'docstring' && isStatement(text, comment.from, comments.at(-1))) comments.push(comment)
  }
  return comments
}

/** Every string of a source text, with its quotes. */
export const findStrings = (text: string, syntax: Region[]): Comment[] =>
  [...findRegions(text, syntax)].flatMap(({ region, comment }) => {
    const isDocstring = region.kind === 'docstring' && isStatement(text, comment.from, undefined)
    return region.kind === 'comment' || region.holds || isDocstring ? [] : comment
  })

/** The code of a component's `<script>` blocks. */
export function findScripts(text: string, syntax: Region[]): { code: string; extension: string }[] {
  return [...findRegions(text, syntax)].flatMap(({ region, opening, comment }) => {
    const extension = region.holds?.(opening) ?? ''
    const isScript = opening !== '{' && syntaxOf(extension) === 'script'
    return isScript ? [{ code: text.slice(comment.start, comment.end), extension }] : []
  })
}

function* findRegions(
  text: string,
  regions: Region[],
): Generator<{ region: Region; opening: string; comment: Comment }> {
  const openers = new RegExp(regions.map(({ open }) => `(${open})`).join('|'), 'g')
  const closers = new Map<string, RegExp>()
  /**
   * For a region that was never closed: the offset at which the search gave up. Opening the same region again before
   * that offset is skipped, which keeps the time linear.
   */
  const unclosedUntil = new Map<Region, number>()

  for (let match = openers.exec(text); match; match = openers.exec(text)) {
    const region = regions[match.findIndex((group, index) => index > 0 && group !== undefined) - 1]!
    const [opening] = match
    const start = openers.lastIndex
    if (!region.close || start <= (unclosedUntil.get(region) ?? -1)) continue

    const close = typeof region.close === 'string' ? region.close : region.close(opening)
    const parts = [region.escape, close, region.nests && region.open, region.oneLine && '\\n']
    const source = parts.map((part) => `(${part ?? '(?!)'})`).join('|')
    const closer = getOrCreate(closers, source, () => new RegExp(source, 'g'))
    closer.lastIndex = start
    const { end, to } = findEnd(text, closer)

    // After a quote that is never closed the text is read as code again, so that a typo hides no comment.
    if (to === undefined && region.kind !== 'comment' && !region.holds) {
      unclosedUntil.set(region, end)
      continue
    }
    openers.lastIndex = to ?? end
    yield { region, opening, comment: { from: match.index, start, end, to: to ?? end } }
  }
}

function findEnd(text: string, closer: RegExp): { end: number; to?: number } {
  let depth = 1
  for (let match = closer.exec(text); match; match = closer.exec(text)) {
    const [, , close, reopen, lineEnd] = match
    if (lineEnd) return { end: match.index }
    if (reopen) depth++
    else if (close !== undefined && --depth === 0) return { end: match.index, to: closer.lastIndex }
  }
  return { end: text.length }
}

/** A Python string is a docstring if it opens its line and continues no expression. */
function isStatement(text: string, offset: number, lastComment: Comment | undefined): boolean {
  let at = /[ru]/i.test(text[offset - 1] ?? '') ? offset - 1 : offset
  const skip = (blank: RegExp) => {
    while (at > 0 && blank.test(text[at - 1]!)) at--
  }
  skip(/[ \t]/)
  if (at > 0 && text[at - 1] !== '\n') return false
  skip(/\s/)
  if (lastComment && lastComment.from < at && at <= lastComment.to) {
    at = lastComment.from
    skip(/\s/)
  }
  return at === 0 || !'([{,=+%\\'.includes(text[at - 1]!)
}

/** Replaces each character of the given ranges with `filler`. Line breaks are kept, so positions don't change. */
export function blankOut(text: string, stretches: { from: number; to: number }[], filler = ' '): string {
  let [result, done] = ['', 0]
  for (const { from, to } of stretches) {
    result += text.slice(done, from) + text.slice(from, to).replace(/[^\n]/g, filler)
    done = to
  }
  return result + text.slice(done)
}
