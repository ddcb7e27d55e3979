// The one reader of what a Markdown file names: links, paths, commands, imports and identifiers.
import type { DocumentMentions, Mention } from '../../model/mention.ts'
import { splitFrontmatter } from '../frontmatter.ts'
import { blankManagedBlock } from '../managed-block.ts'
import {
  isAsideHeading,
  isAsideStatus,
  isAsideText,
  isCalledFormer,
  isExampleText,
  isLivingDocument,
  isTaskItem,
  sentenceAround,
} from './asides.ts'
import { findInCodeBlock } from './code-blocks.ts'
import { findInProse } from './prose.ts'
import { listTextBlocks, type TextBlock } from './text-blocks.ts'
import type { Found } from './words.ts'

/** In an HTML or MDX comment. Within backticks, a marker is only being described. */
const MARKER = /(?<!`)(?:<!--|\{\/\*)\s*contextia-ignore(-file)?(?!-?\w)/
const ONLY_MARKER = /^\s*(?:<!--|\{\/\*)\s*contextia-ignore(?!-?\w)[^>}]*[>}]\s*$/

/** The block that `sync` copied into the file is skipped, since its text is checked in the original document. */
export function readMentions(text: string): DocumentMentions {
  const { body, bodyLine } = splitFrontmatter(blankManagedBlock(text), [])
  const blocks = listTextBlocks(body, bodyLine)
  const prose = blocks.filter(({ language }) => language === undefined)
  const markers = prose.flatMap((block) => findMarkedLines(block, blocks))
  const isMarked = (line: number) => markers.some(([first, last]) => first <= line && line <= last)
  // A line such as `Status: planned` makes its own section an aside.
  const sectionsWithAsideStatus = new Set(
    prose.filter((block) => isAsideStatus(block.text)).map(({ headings }) => headings.join('\n')),
  )
  const asides = new Set(
    blocks.filter(({ headings }) => headings.some(isAsideHeading) || sectionsWithAsideStatus.has(headings.join('\n'))),
  )
  return {
    mentions: blocks.flatMap((block) => readBlock(block, asides.has(block))).filter(({ line }) => !isMarked(line)),
    isLiving: !prose.some((block) => MARKER.exec(block.text)?.[1]) && isLivingDocument(text, blocks[0]?.headings[0]),
    quietLines: [...markers, ...Array.from(asides, ({ line, lastLine }): [number, number] => [line, lastLine])],
  }
}

/** A marker silences its own line. On a line by itself, it silences the paragraph, item or code block below. */
function findMarkedLines({ text, line }: TextBlock, blocks: TextBlock[]): [number, number][] {
  if (!MARKER.test(text)) return []
  return text.split('\n').flatMap((row, index): [number, number][] => {
    if (!MARKER.test(row)) return []
    const below = ONLY_MARKER.test(row) ? blocks.find(({ lastLine }) => lastLine > line + index) : undefined
    return [[line + index, below?.lastLine ?? line + index]]
  })
}

function readBlock(block: TextBlock, isUnderAsideHeading: boolean): Mention[] {
  const { text, language, intro } = block
  const isCode = language !== undefined
  const found: Found[] = (isCode ? findInCodeBlock(text, language) : findInProse(text)).sort((a, b) => a.at - b.at)
  const isAside = found.length > 0 && (isUnderAsideHeading || isTaskItem(text) || isAsideText(intro))
  const locate = createLocator(block)
  return found.map(({ at, label, ...mention }) => {
    const sentence = sentenceAround(text, at, isCode)
    return {
      ...mention,
      ...locate(at),
      ...(label && { label: { text: label.text, ...locate(label.at) } }),
      blockEnd: block.lastLine,
      ...(isCode && { isInCodeBlock: true }),
      ...((isAside || isAsideText(sentence) || isCalledFormer(text, at)) && { isAside: true }),
      ...(isExampleText(sentence) && { isExample: true }),
    }
  })
}

/** Turns offsets in a block into lines and columns. It is fastest when the offsets come in order. */
function createLocator({ text, line: firstLine }: TextBlock): (at: number) => { line: number; column: number } {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]
  let row = 0
  return (at) => {
    while (starts[row]! > at) row--
    while ((starts[row + 1] ?? Infinity) <= at) row++
    return { line: firstLine + row, column: at - starts[row]! + 1 }
  }
}
