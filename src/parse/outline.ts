import type { Token } from 'markdown-it'
import type { Outline } from '../model/artifact.ts'
import { findOpenFence, parseBlocks } from './blocks.ts'
import { nameHeadings, readHeadings } from './headings.ts'
import { sectionKey } from './section-names.ts'
import { readSections } from './sections.ts'

/** Finds the headings and the linkable sections of a Markdown body. */
export function readOutline(body: string, title?: string): Outline {
  const lines = body.split('\n')
  const tokens = parseBlocks(body)
  const blocks = tokens.filter(({ level, map }) => level === 0 && map)
  const headings = readHeadings(tokens, lines.length)
  const { anchors, parts } = readSections(tokens, headings, lines)
  const [first] = blocks
  const isText = ({ type, content }: Token) =>
    type !== 'heading_open' && !(type === 'html_block' && /^<!--(?:(?!-->).)*-->\s*$/s.test(content))
  // If "## Keys" is followed by "## Colours", it is a section and stays in the content, even when it serves as the
  // title.
  const hasSiblings = headings[0] && headings[0].level > 1 && headings[0].span[1] < headings.at(-1)!.span[1]
  const repeatsTitle =
    first?.type === 'heading_open' &&
    !hasSiblings &&
    (title === undefined || sectionKey(title) === sectionKey(headings[0]!.text))
  const openFence = findOpenFence(tokens)?.markup
  return {
    headings,
    sections: [...anchors, ...nameHeadings(body, tokens, headings, lines.length), ...parts].filter(({ name }) => name),
    start: repeatsTitle ? first.map![1] : 0,
    blockEnds: blocks.filter(isText).map(({ map }) => map![1]),
    ...(openFence && { openFence }),
  }
}
