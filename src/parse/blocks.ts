// The block structure of a Markdown body, from markdown-it.
import type { Token } from 'markdown-it'
import { markdownIt } from '../model/libraries.ts'
import { lazy } from '../model/maps.ts'

const blockParser = lazy(() => {
  // markdown-it 15.0 stops parsing silently at `maxNesting`. Its `commonmark` preset sets 20, which ten levels of
  // list reach (`maxNesting` in dist/markdown-it.mjs).
  const parser = new (markdownIt())('commonmark', { maxNesting: 100 })
    .enable('table')
    .disable(['inline', 'text_join', 'reference'])
  // This rule ends a quote at its first line without `>`. markdown-it 15.0 would otherwise scan ahead for
  // CommonMark's "lazy continuation" lines, in quadratic time (its src/rules_block/blockquote.ts).
  parser.block.ruler.push(
    'end_of_quote',
    (state, _start, _end, isAsked) => isAsked && state.parentType === 'blockquote',
    { alt: ['blockquote'] },
  )
  return parser
})

export const parseBlocks = (body: string): Token[] => blockParser().parse(body, {})

const fullParser = lazy(() => new (markdownIt())('commonmark').enable('strikethrough'))

/** Returns a function that turns a heading of this body into plain text, without markup, HTML tags or images. */
export function createTextRenderer(body: string): (heading: string) => string {
  const linkDefinitions = lazy(() => {
    const found = {}
    fullParser().parse(body.match(/^ {0,3}\[.+\]: .*/gm)?.join('\n\n') ?? '', found)
    return found
  })
  return (heading) => {
    if (!/[*_`~<&[\\\n]/.test(heading)) return heading
    const [inline] = fullParser().parseInline(heading, heading.includes('[') ? linkDefinitions() : {})
    const shown = ({ type, content }: Token) =>
      type === 'text' || type === 'code_inline' ? content : type.endsWith('break') ? '\n' : ''
    return inline!.children!.map(shown).join('')
  }
}

/** The same lines, with those of fenced code emptied. */
export function withoutCode(lines: string[]): string[] {
  const result = [...lines]
  // The hook calls this for every file that an agent reads, so the parser is loaded only if there is a fence.
  if (!lines.some((line) => /```|~~~/.test(line))) return result
  for (const { type, map } of parseBlocks(lines.join('\n'))) if (type === 'fence') result.fill('', ...map!)
  return result
}

/** The code fence that a text ends in, if it is never closed. */
export function findOpenFence(tokens: Token[]): Token | undefined {
  const last = tokens.findLast(({ level, map }) => level === 0 && map)
  if (last?.type !== 'fence') return undefined
  const contentLines = last.content.split('\n').length - Number(!last.content || last.content.endsWith('\n'))
  return last.map![1] - last.map![0] < contentLines + 2 ? last : undefined
}
