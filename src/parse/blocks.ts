// The block structure of a Markdown body, from markdown-it.
import type { Token } from 'markdown-it'
import { markdownIt } from '../model/libraries.ts'
import { lazy } from '../model/maps.ts'

const blockParser = lazy(() => {
  // At the preset's own depth of 20, ten levels of list would end the parse without a word.
  const parser = new (markdownIt())('commonmark', { maxNesting: 100 })
    .enable('table')
    .disable(['inline', 'text_join', 'reference'])
  // A quote ends at its first line without `>`. Looking further for lazy lines takes quadratic time.
  parser.block.ruler.push(
    'end_of_quote',
    (state, _start, _end, isAsked) => isAsked && state.parentType === 'blockquote',
    { alt: ['blockquote'] },
  )
  return parser
})

export const parseBlocks = (body: string): Token[] => blockParser().parse(body, {})

const fullParser = lazy(() => new (markdownIt())('commonmark').enable('strikethrough'))

/** Gives the text that a reader sees of a heading in this body. Tags and images show none. */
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
  // The hook calls this on every read, and loading the parser would take it a twentieth longer.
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
