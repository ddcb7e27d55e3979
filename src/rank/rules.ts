// Cuts a document of conventions into rules. A short section is one rule. In a long one, each bullet, table row and
// paragraph is a rule.
import type { Artifact, Heading, Span } from '../model/artifact.ts'
import { contains } from '../model/spans.ts'
import { parseBlocks } from '../parse/blocks.ts'
import { type DocumentText, nameOf, type Passage, RULE_WORD, withoutTitle } from './passages.ts'
import type { TermReader } from './terms.ts'

/** In characters, not counting code blocks. A section up to this size stays one rule. A guess. */
const MAX_WHOLE_SIZE = 900
/** In lines. A longer code block is indexed with its rule, but not printed. A guess. */
const MAX_EXAMPLE_LINES = 6
/** Conventions are often worded as an order or a preference, with no "must". */
const IMPERATIVE =
  /\b(do not|don['’]t|avoid|prefer|instead|rather than|make sure|ensure)\b|(^\W*|[.:] )(use|keep|put|write|add|follow|no)\b/im

export interface Rule extends Passage {
  /** The lines to print: its own, and the sentence that introduces its list, or its table's header row. */
  parts: Span[]
  /** The index in `outline.headings` of the heading above it, or -1. */
  heading: number
  /** It is about how to contribute, such as how to open a pull request, and not about code. */
  isProcess: boolean
}

interface Block {
  kind: 'text' | 'item' | 'code'
  span: Span
  /** For a table: one pair of the header and a row for each row. */
  rows?: Block[][]
}

/**
 * In the result, a rule's `name` is its section's, and its `size` is the length of the text to print. `isAboutProcess`
 * recognises headings such as "Pull requests", whose rules are not about code.
 */
export function readRules(
  artifact: Artifact,
  { termsOf }: TermReader,
  isAboutProcess: (heading: string) => boolean,
): DocumentText<Rule> {
  const lines = artifact.body.split('\n')
  const textOf = (spans: Span[]) => spans.flatMap((span) => lines.slice(...span)).join('\n')
  const { headings, sections } = artifact.outline
  const named = withoutTitle(headings)
  const blocks = listBlocks(artifact)
  // All text in a very short file counts as a rule, however it is worded.
  const isShort = artifact.body.length <= MAX_WHOLE_SIZE

  const passages = [undefined, ...named].flatMap((heading, at) => {
    const [start, end] = [heading?.span[0] ?? 0, named[at]?.span[0] ?? lines.length]
    const own = blocks.filter(({ span }) => span[0] >= start && span[0] < end)
    const above = named.filter(({ span }) => span[0] <= start && start < span[1] && heading)
    const context = [nameOf(artifact), ...above.map(({ text }) => text), heading?.text].join(' ')
    const name = sections.find(({ span }) => span.join() === heading?.span.join())?.name ?? ''
    // The title "Contributing" marks only the opening text as process, since later sections may be about code.
    const title = heading ? artifact.title.replace(/contribut.*/i, '') : artifact.title
    const isProcess = isAboutProcess([title, ...above.map(({ text }) => text)].join(' '))
    return groupBlocks(own, textOf).flatMap((group) => {
      const prose = textOf(group.flatMap(({ kind, span }) => (kind === 'code' ? [] : [span])))
      if (!/[\p{L}\p{N}]/u.test(prose)) return []
      const parts = group.filter(isPrinted).map(({ span }) => span)
      return {
        ...{ name, parts, heading: indexOfHeading(heading, headings), size: textOf(parts).length, paths: [] },
        span: [parts[0]![0], parts.at(-1)![1]] satisfies Span,
        isProcess,
        hasRule: !isProcess && (isShort || isWordedAsRule(`${heading?.text ?? ''}\n${prose}`)),
        terms: termsOf(`${context} ${textOf(group.map(({ span }) => span))}`).join(' '),
      }
    })
  })
  return { nameTerms: [], passages }
}

/** "Required" does not count here: in a guide it is mostly about tools to install. */
const isWordedAsRule = (text: string): boolean =>
  IMPERATIVE.test(text) || RULE_WORD.test(text.replace(/require\w*/gi, ''))

const indexOfHeading = (heading: Heading | undefined, headings: Heading[]): number =>
  heading ? headings.indexOf(heading) : -1

const isPrinted = ({ kind, span: [start, end] }: Block): boolean => kind !== 'code' || end - start <= MAX_EXAMPLE_LINES

/** A document's top-level Markdown blocks, without headings and HTML comments. Each item of a list is a block. */
function listBlocks({ body, outline }: Artifact): Block[] {
  const rowsIn = (table: Span) =>
    outline.sections.flatMap(({ kind, head, span }) =>
      kind === 'row' && head && contains(table, span)
        ? [[head, span].map((part): Block => ({ kind: 'text', span: part }))]
        : [],
    )
  return parseBlocks(body).flatMap(({ type, level, map, content }): Block | [] => {
    if (!map) return []
    if (type === 'list_item_open' && level === 1) return { kind: 'item', span: map }
    if (level > 0 || /^(heading_open|hr|\w+_list_open)$/.test(type) || content.startsWith('<!--')) return []
    if (type === 'table_open') return { kind: 'text', span: map, rows: rowsIn(map) }
    return { kind: type === 'fence' || type === 'code_block' ? 'code' : 'text', span: map }
  })
}

/**
 * Groups one section's blocks into rules. A list item or table row keeps the sentence that introduces its list or
 * table.
 */
function groupBlocks(blocks: Block[], textOf: (spans: Span[]) => string): Block[][] {
  const prose = blocks.flatMap(({ kind, span }) => (kind === 'code' ? [] : [span]))
  if (textOf(prose).length <= MAX_WHOLE_SIZE) return [blocks]
  const groups: Block[][] = []
  let intro: Block[] = []
  for (const [at, block] of blocks.entries()) {
    const endsInColon = block.kind === 'text' && /[:：]\W*$/.test(textOf([block.span]))
    const last = groups.at(-1)
    if (block.kind === 'item') groups.push([...intro, block])
    else if (block.rows?.length) for (const row of block.rows) groups.push([...intro, ...row])
    else if (endsInColon && (blocks[at + 1]?.kind === 'item' || blocks[at + 1]?.rows)) intro = [block]
    // A code block, and a line such as "For example:" before it, belong to the previous rule.
    else if (last && (block.kind === 'code' || (endsInColon && blocks[at - 1]?.kind === 'text'))) last.push(block)
    else {
      intro = []
      groups.push([block])
    }
  }
  return groups
}
