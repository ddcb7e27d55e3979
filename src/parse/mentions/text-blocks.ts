// A Markdown body as its smallest blocks: paragraphs, headings, table rows, HTML and fenced code.
import { parseBlocks } from '../blocks.ts'

export interface TextBlock {
  /** Its whole lines, with any list or quote marks before them. For a code block, without the fences. */
  text: string
  /** The lines of the file, counted from 1. A code block ends with its closing fence. */
  line: number
  lastLine: number
  /** Set for a code block: its language in lower case, which may be empty. */
  language?: string
  /** The headings above it, outermost first. For a heading, the list ends with that heading itself. */
  headings: string[]
  /** What introduces its list, table or code block: a sentence that ends in a colon, or the table's head. */
  intro: string
}

/** `bodyLine` is the line of the file at which the body starts. */
export function listTextBlocks(body: string, bodyLine: number): TextBlock[] {
  const lines = body.split('\n')
  const blocks: TextBlock[] = []
  let headings: { text: string; level: string }[] = []
  /** The introduction of each list or table that is open. */
  const intros: string[] = []
  const findIntro = () => /(?:^|[.!?] )([^.!?]{0,200}):[*_]*$/.exec(blocks.at(-1)?.text.slice(-200) ?? '')?.[1] ?? ''

  const tokens = parseBlocks(body)
  for (const [index, { type, tag, map, info, content }] of tokens.entries()) {
    if (/_list_close$|^table_close$/.test(type)) intros.pop()
    if (!map) continue
    const [start, end] = map
    if (type.endsWith('_list_open')) intros.push(findIntro())
    if (type === 'table_open') intros.push(`${findIntro()} ${lines[start]}`)
    if (type === 'heading_open') {
      headings = [...headings.filter(({ level }) => level < tag), { text: tokens[index + 1]!.content, level: tag }]
    }
    if (!/^(paragraph_open|heading_open|tr_open|html_block|fence)$/.test(type)) continue
    const isCode = type === 'fence'
    const [first, last] = isCode ? [start + 1, start + content.split('\n').length] : [start, end]
    blocks.push({
      text: lines.slice(first, last).join('\n'),
      ...{ line: bodyLine + first, lastLine: bodyLine + end - 1 },
      ...(isCode && { language: /^[\w+-]*/.exec(info.trim())![0].toLowerCase() }),
      headings: headings.map(({ text }) => text),
      intro: [...intros, isCode ? findIntro() : ''].join(' '),
    })
  }
  return blocks
}
