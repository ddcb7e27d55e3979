// Finds the mentions in a paragraph, heading or table row. It uses regular expressions, because markdown-it 15.0 gives
// no positions within a block (`Token.map` holds only lines).
import { findCommands, findFlags, findIdentifiers, findPaths, type Found, isFileName, shiftOffsets } from './words.ts'

const CODE_SPAN = /(?<![`\\])(`{1,3})(?!`)([^]{1,500}?)(?<!`)\1(?!`)/g
const COMMENT = /<!--[^]*?(?:-->|$)|\{\/\*[^]*?(?:\*\/\}|$)/g
const ADDRESS = '<([^<>\\n]{1,500})>|((?:[^\\s()<>]|\\([^\\s()]{0,99}\\)){1,500})'
const TITLE = `(?:\\s+["'][^\\n]{0,300}["'])?`

/**
 * Inline links, link definitions, HTML attributes and bare GitHub or GitLab URLs. The first group that matched is the
 * address.
 */
const LINKS = [
  `(?<=(?<!\\\\)\\[[^]{0,500}(?<!\\\\))\\]\\( ?(?:${ADDRESS})${TITLE} ?\\)`,
  `^ {0,3}\\[(?!\\^)[^\\]\\n]{1,200}\\]: *(?:${ADDRESS})${TITLE} *$`,
  `(?:href|src|srcset)=(?<=<(?:a|img|source)\\s(?:[^<>]{0,500}\\s)?\\w+=)["']([^"'<>]{1,500}?)(?: \\d+[xw][^"']*)?["']`,
  `(https://(?:github|gitlab)\\.com/[^\\s<>()"'\`]{0,500}[^\\s<>()"'\`.,;:!?*\\]])`,
].map((pattern) => new RegExp(pattern, 'gmd'))

const blank = (text: string): string => text.replace(/[^\n]/g, ' ')

export function findInProse(written: string): Found[] {
  const spans: { code: string; at: number }[] = []
  const withoutCode = written.replace(CODE_SPAN, (span, ticks: string, code: string, at: number) => {
    spans.push({ code, at: at + ticks.length })
    return blank(span)
  })
  // Comments are masked, since a reader does not see them.
  const shown = withoutCode.replace(COMMENT, (comment) => comment.replace(/[^\n]/g, '\0'))
  const { links, rest } = findLinks(shown)
  const names = [
    ...spans.flatMap(({ code, at }) => (shown[at] === '\0' ? [] : shiftOffsets(findInCodeSpan(code), at))),
    // Outside code, `and/or` and `Node.js` are words. Only a file in a folder is taken for a path.
    ...findPaths(rest.replace(/[[\]]/g, ' ')).filter(({ text }) => text.includes('/') && isFileName(text)),
  ]
  const labels = new Set<Found>()
  for (const link of links) {
    const label = names.find((name) => isLabelOf(name, link, written))
    if (!label) continue
    labels.add(label)
    link.label = { text: label.text, at: label.at }
  }
  return [...links, ...names.filter((name) => !labels.has(name))]
}

/** `rest` is the text without the links' addresses. */
function findLinks(text: string): { links: Found[]; rest: string } {
  const links: Found[] = []
  let rest = text
  for (const pattern of /\]\(|\]:|<[ais]|https:/.test(text) ? LINKS : []) {
    for (const { indices } of rest.matchAll(pattern)) {
      const [at, end] = indices!.slice(1).find(Boolean)!
      links.push({ kind: 'link', text: text.slice(at, end), at })
      rest = rest.slice(0, at) + ' '.repeat(end - at) + rest.slice(end)
    }
  }
  return { links, rest }
}

/** Whether a path is the text of the link to it, as in [`src/a.ts`](../src/a.ts). That is one mention, not two. */
function isLabelOf({ kind, text, at }: Found, link: Found, written: string): boolean {
  const isRightBefore =
    at < link.at && link.at - at < 500 && /^\S{0,20}\]\(<?$/.test(written.slice(at + text.length, link.at))
  const bare = (path: string) => path.replace(/^(\.{0,2}\/)+|\/?(#.*)?$/g, '')
  return kind === 'path' && isRightBefore && `/${bare(link.text)}`.endsWith(`/${bare(text)}`)
}

/** A code span of more words is taken for an example, and its identifiers are skipped. A guess. */
const MAX_WORDS = 4

function findInCodeSpan(code: string): Found[] {
  const commands = findCommands(code)
  const paths = findPaths(code)
  // Identifiers are looked for outside paths, arguments and strings. A word such as `ctx.rpc` may be found both ways.
  const words = commands.length > 0 ? '' : code.replace(/\S*\/\S*|\(.+\)|(["']).*?\1/g, blank)
  const isShort = words.trim().split(/\s+/).length <= MAX_WORDS
  return [...commands, ...paths, ...findFlags(code), ...(isShort ? findIdentifiers(words) : [])]
}
