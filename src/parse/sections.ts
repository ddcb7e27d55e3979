import type { Token } from 'markdown-it'
import type { Heading, Section, Span } from '../model/artifact.ts'
import {
  findAnchors,
  findIdComments,
  isMarkupOnly,
  labelOfItem,
  labelOfParagraph,
  simplify,
  toSectionName,
} from './section-names.ts'

type Block = Pick<Section, 'span' | 'head' | 'intros'>

/**
 * Finds the linkable sections other than headings: explicit anchors, and `parts`, the table rows, list items and
 * paragraphs that have a label.
 */
export function readSections(
  tokens: Token[],
  headings: Heading[],
  lines: string[],
): { anchors: Section[]; parts: Section[] } {
  const anchors: Section[] = []
  const parts: Section[] = []
  const headingAt = new Map(headings.map((heading) => [heading.span[0], heading]))
  const headingBeside = findAnchorsBesideHeadings(headings, lines)
  const addAnchor = (name: string, block: Block) =>
    anchors.push({ kind: 'anchor', name, label: name, ...(headingBeside.get(name) ?? block) })
  /** The blocks that are open around the current token. */
  const around: Block[] = []
  let head: Span | undefined
  /** Anchors that stand alone, and so name the block that follows. */
  let waiting: string[] = []

  for (const [index, token] of tokens.entries()) {
    const { type, map, nesting, content } = token
    if (type === 'thead_open') head = [map![0], map![0] + 2]
    if (nesting < 0) around.pop()
    if (nesting > 0 || type === 'html_block' || type === 'fence') {
      const isRow = type === 'tr_open' && map![0] !== head![0]
      const isWithinItem = type === 'paragraph_open' && tokens[index - 1]?.type === 'list_item_open'
      const span = (type === 'heading_open' && headingAt.get(map![0])?.span) || map
      const intros = [...(around.at(-1)?.intros ?? []), ...findIntro(tokens, index, around.at(-1))]
      const block =
        !span || isWithinItem ? around.at(-1)! : { span, ...(isRow && { head }), ...(intros.length > 0 && { intros }) }
      for (const name of waiting) addAnchor(name, block)
      waiting = []
      around.push(block)
    }
    if (type === 'inline' || type === 'html_block') {
      const block = around.at(-1)!
      const parent = tokens[index - 1]
      const names = /[{<]/.test(content) ? findAnchors(content) : []
      if (parent?.type === 'heading_open') names.push(...findIdComments(content))
      const standsAlone = names.length > 0 && token.level <= 1 && !simplify(content)
      if (standsAlone && index < tokens.length - 2) waiting = names
      else for (const name of names) addAnchor(name, block)

      const part = type === 'inline' && readLabel(content, parent!, tokens[index - 2])
      if (part && part.label) parts.push({ ...part, label: part.label, name: toSectionName(part.label), ...block })
    }
    if (type === 'html_block' || type === 'fence') around.pop()
  }

  return { anchors, parts }
}

/**
 * The lines that introduce a list or table: the list item that it is nested in, or a paragraph that ends in a colon.
 */
function findIntro(tokens: Token[], index: number, parent: Block | undefined): Span[] {
  const { type, map } = tokens[index]!
  if (!/^(bullet_list|ordered_list|table)_open$/.test(type) || tokens[index - 1]?.type !== 'paragraph_close') return []
  if (parent) return [[parent.span[0], map![0]]]
  return /[:：][*_]*$/.test(tokens[index - 2]!.content) ? [tokens[index - 3]!.map!] : []
}

/**
 * An anchor with nothing but markup between it and the next heading names that heading. So does one right below a
 * heading.
 */
function findAnchorsBesideHeadings(headings: Heading[], lines: string[]): Map<string, Block> {
  const named = new Map<string, Block>()
  for (const { span, textStart } of headings.toReversed()) {
    const below = lines[textStart] ?? ''
    for (const name of isMarkupOnly(below) ? findAnchors(below) : []) if (!named.has(name)) named.set(name, { span })
    for (let line = span[0] - 1; line >= 0 && isMarkupOnly(lines[line]!); line--) {
      for (const name of findAnchors(lines[line]!)) named.set(name, { span })
    }
  }
  return named
}

/** The label of a table row, a list item or a paragraph, if this text is what opens one. */
function readLabel(
  content: string,
  parent: Token,
  grandparent: Token | undefined,
): { kind: Section['kind']; label: string | undefined } | undefined {
  if (parent.type === 'td_open' && grandparent?.type === 'tr_open') {
    return { kind: 'row', label: simplify(content).replace(/[*`]/g, '') }
  }
  if (parent.type !== 'paragraph_open') return undefined
  return {
    kind: 'item',
    label: grandparent?.type === 'list_item_open' ? labelOfItem(content) : labelOfParagraph(content),
  }
}
