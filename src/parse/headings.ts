// The headings of a Markdown body, and the names by which each can be linked.
import type { Token } from 'markdown-it'
import type { Heading, Section, Span } from '../model/artifact.ts'
import { githubSlugger } from '../model/libraries.ts'
import { createTextRenderer } from './blocks.ts'
import { simplify, toSectionName, withoutComments, withoutIds } from './section-names.ts'

/** The headings that are not inside a quote or a list. Only these give a document its structure. */
export function readHeadings(tokens: Token[], lineCount: number): Heading[] {
  const headings: Heading[] = []
  const open: Heading[] = []
  for (const [index, token] of tokens.entries()) {
    if (token.type !== 'heading_open' || token.level > 0) continue
    const [level, [line, textStart]] = [Number(token.tag[1]), token.map!]
    while ((open.at(-1)?.level ?? 0) >= level) open.pop()!.span[1] = line
    const text = simplify(withoutComments(tokens[index + 1]!.content))
    const heading: Heading = { text, level, span: [line, lineCount], textStart }
    headings.push(heading)
    open.push(heading)
  }
  return headings
}

/** Any heading that GitHub gives a slug: also one within a quote or a list, or written in HTML. */
interface Linkable {
  source: string
  span: Span
  isTopLevel: boolean
}

const HTML_HEADING = /<h([1-6])(?:\s[^<>]*)?>([^]{0,1000}?)<\/h\1>/gi

function listLinkable(tokens: Token[], headings: Heading[], lineCount: number): Linkable[] {
  const linkable: Linkable[] = []
  let passed = 0
  let outermost: Span = [0, lineCount]
  for (const [index, { type, level, map, content }] of tokens.entries()) {
    if (level === 0 && map) outermost = map
    if (type === 'heading_open') {
      const span: Span = level === 0 ? headings[passed++]!.span : [map![0], outermost[1]]
      linkable.push({ source: tokens[index + 1]!.content, span, isTopLevel: level === 0 })
    } else if (type === 'html_block') {
      for (const [, , source] of content.replace(/<!--[^]*?(-->|$)/g, '').matchAll(HTML_HEADING)) {
        linkable.push({ source: source!, span: [map![0], headings[passed]?.span[0] ?? lineCount], isTopLevel: false })
      }
    }
  }
  return linkable
}

/** Returns a function that numbers repeats: `name` the first time, then `name-1`, `name-2` and so on. */
function createRepeatCounter(): (name: string) => string {
  const seen = new Map<string, number>()
  return (name) => {
    const count = seen.get(name) ?? 0
    seen.set(name, count + 1)
    return count > 0 ? `${name}-${count}` : name
  }
}

/** A section for each linkable heading, in text order. No two share a name, and no name is another heading's slug. */
export function nameHeadings(body: string, tokens: Token[], headings: Heading[], lineCount: number): Section[] {
  const linkable = listLinkable(tokens, headings, lineCount)
  const render = createTextRenderer(body)
  const slugger = new (githubSlugger().default)()
  const slugs = linkable.map(({ source }) => slugger.slug(render(source)))
  const taken = new Set(slugs)
  const [numberName, numberSourceName] = [createRepeatCounter(), createRepeatCounter()]

  return linkable.map(({ source, span, isTopLevel }, index): Section => {
    const slug = slugs[index]!
    const label = render(withoutIds(source)).replace(/\s+/g, ' ').trim()
    const words = toSectionName(label)
    const numbered = words && numberName(words)
    const name = !numbered || taken.has(numbered) ? slug : numbered
    taken.add(name)
    const sourceWords = toSectionName(simplify(source))
    const sourceName = isTopLevel ? numberSourceName(sourceWords) : sourceWords
    return {
      ...{ kind: 'heading', name, label, span },
      ...(slug !== name && { slug }),
      ...(sourceName !== name && { sourceName }),
      ...(name !== words && { isRepeat: true }),
    }
  })
}
