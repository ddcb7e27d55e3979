// An artifact's body, cut into the pieces that bundles are put together from.
import type { Artifact, Heading, Span } from '../model/artifact.ts'
import { getOrCreate, lazy } from '../model/maps.ts'
import { mergeSpans } from '../model/spans.ts'

/** Every method takes sorted spans that don't overlap. */
export interface ArtifactText {
  serial: number
  lines: string[]
  marks: Mark[]
  /** All of the body but a title heading. */
  whole: Span
  /** The body cut before each heading that follows text. */
  parts: Span[]
  /** Without the blank lines at either end. */
  trim(span: Span): Span
  /** The text of the spans and nothing else. */
  print(spans: Span[]): string[]
  /** The spans, and the lines of the headings that they stand under. */
  withParents(spans: Span[]): Span[]
  /** The text of the spans, with a mark wherever text before one is left out. */
  printWithCuts(spans: Span[]): string[]
  /** The stretches with text that the spans leave out. */
  gaps(spans: Span[]): Span[]
}

export const CUT_MARK = '[…]'

/** Says what is out of date in the block of text that ends at a line of the body. Only a live answer has any. */
export interface Mark {
  line: number
  text: string
}

/** A closing fence must stand alone on its line. */
const printMark = (line: string, { text }: Mark): string =>
  `${/(```|~~~)\s*$/.test(line) ? '\n' : ' '}[Out of date: ${text}]`

export const withoutMarks = (text: string): string => text.replace(/[ \n]\[Out of date: .*\]$/gm, '')

/** Keeps a text from closing its wrapper or opening another. */
export const escapeArtifactTags = (text: string): string =>
  text.replace(/<(?=\s{0,9}\/?\s{0,9}artifact(?![\w-]))/gi, '&lt;')

export function createArtifactText({ body, outline }: Artifact, serial: number, marks: Mark[] = []): ArtifactText {
  const lines = body.split('\n')
  const printed = marks.length > 0 ? [...lines] : lines
  for (const mark of marks) printed[mark.line] += printMark(lines[mark.line] ?? '', mark)
  const pieces = new Map<string, string>()
  const rows = new Set(outline.sections.flatMap(({ head, span }) => (head ? span[0] : [])))

  function trim([start, end]: Span): Span {
    while (start < end && !lines[start]!.trim()) start++
    while (start < end && !lines[end - 1]!.trim()) end--
    return [start, end]
  }
  const hasText = ([start, end]: Span) => start < end
  const whole = trim([outline.start, lines.length])
  const headings = outline.headings.filter(({ span }) => span[0] >= whole[0])

  const partStarts = new Set<number>()
  let textFrom = whole[0]
  for (const { span, textStart } of headings) {
    if (hasText(trim([textFrom, span[0]]))) partStarts.add(span[0])
    textFrom = textStart
  }

  function split([start, end]: Span): Span[] {
    const spans: Span[] = []
    start = Math.max(start, whole[0])
    for (let line = start + 1; line <= end; line++) {
      if (line < end && !partStarts.has(line)) continue
      spans.push(trim([start, line]))
      start = line
    }
    return spans.filter(hasText)
  }

  const printPiece = ([start, end]: Span, isTight: boolean): string =>
    getOrCreate(pieces, `${start} ${end} ${isTight}`, () => {
      const fence = outline.openFence && end === whole[1] ? `\n${outline.openFence}` : ''
      return escapeArtifactTags(printed.slice(start, end).join('\n')) + fence + (isTight ? '\n' : '\n\n')
    })

  function print(spans: Span[], marksCuts: boolean): string[] {
    const all = spans.flatMap(split)
    return all.flatMap((span, index) => {
      const next = all[index + 1]
      // A blank line would end a table, and so would a mark that is no row.
      const piece = printPiece(span, !next || rows.has(next[0]))
      const followsCut = marksCuts && hasText(trim([all[index - 1]?.[1] ?? whole[0], span[0]]))
      return followsCut ? [rows.has(span[0]) ? `| ${CUT_MARK} |\n` : `${CUT_MARK}\n\n`, piece] : piece
    })
  }

  /** For each line, the innermost heading that it stands under. For a heading's own line, that is its parent. */
  const parentAt = lazy(() => {
    const parents = new Array<Heading | undefined>(lines.length)
    for (const heading of headings) parents.fill(heading, heading.span[0] + 1, heading.span[1])
    return parents
  })

  return {
    serial,
    lines,
    marks,
    whole,
    parts: split(whole),
    trim,
    print: (spans) => print(spans, false),
    printWithCuts: (spans) => print(spans, true),
    withParents(spans) {
      const parents: Span[] = []
      for (const [start] of spans.flatMap(split)) {
        for (let parent = parentAt()[start]; parent; parent = parentAt()[parent.span[0]]) {
          parents.push([parent.span[0], parent.textStart])
        }
      }
      return mergeSpans([...spans, ...parents])
    },
    gaps(spans) {
      const starts = [whole[0], ...spans.map(([, end]) => Math.max(end, whole[0]))]
      return starts.map((start, index) => trim([start, spans[index]?.[0] ?? whole[1]])).filter(hasText)
    },
  }
}
