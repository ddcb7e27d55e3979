// Splits an artifact into parts, its opening and the text under each heading, and pairs the parts of two versions.
import { withoutLayout } from '../../graph/fingerprints.ts'
import type { Artifact, Section, Span } from '../../model/artifact.ts'
import { groupBy } from '../../model/maps.ts'
import { contains } from '../../model/spans.ts'

export interface Part {
  /** Undefined for the opening. */
  section: Section | undefined
  /** Up to the next heading of any level. */
  span: Span
  text: string
  /** The path of headings down to this one, as in `#Loans#Renewal`. */
  trail: string
  textBelowHeading: string
}

export type PartPair = [old: Part | undefined, now: Part | undefined]

export function splitParts({ body, outline, status }: Artifact): Part[] {
  const lines = body.split('\n')
  const textOf = (start: number, end: number) =>
    lines
      .slice(start, end)
      .join('\n')
      .replace(/^\s*\n/, '')
      .trimEnd()
  const sections = groupBy(
    outline.sections.filter(({ kind }) => kind === 'heading'),
    ({ span }) => span[0],
  )
  // The title is part of the opening.
  const headings = outline.headings.filter(({ span }) => span[0] >= outline.start && sections.has(span[0]))
  const openingEnd = headings[0]?.span[0] ?? lines.length
  const opening = [status && `status: ${status}`, textOf(0, openingEnd)].filter(Boolean).join('\n\n')
  let above: typeof headings = []
  return [
    { section: undefined, span: [0, openingEnd], text: opening, trail: '', textBelowHeading: '' },
    ...headings.map((heading, index): Part => {
      const [start, end] = [heading.span[0], headings[index + 1]?.span[0] ?? lines.length]
      above = [...above.filter(({ span }) => contains(span, heading.span)), heading]
      return {
        ...{ section: sections.get(start)![0], span: [start, end], text: textOf(start, end) },
        ...{ trail: above.map(({ text }) => `#${text}`).join(''), textBelowHeading: textOf(heading.textStart, end) },
      }
    }),
  ]
}

/**
 * Keys by which to pair parts, tried in order on those still unpaired. Headings repeat, so the heading alone comes
 * last.
 */
const PAIRINGS: ((part: Part) => string)[] = [
  ({ section }) => (section ? '' : 'opening'),
  ({ trail, text }) => trail + withoutLayout(text),
  ({ text }) => withoutLayout(text),
  ({ trail }) => trail,
  ({ textBelowHeading }) => withoutLayout(textBelowHeading),
  ({ section }) => section?.label ?? '',
]

/** The pairs in the order of the later version, followed by the parts that were removed. */
export function pairParts(before: Artifact, after: Artifact): PartPair[] {
  const unpaired = new Set(splitParts(before))
  const pairs = splitParts(after).map((part): PartPair => [undefined, part])
  for (const keyOf of PAIRINGS) {
    const candidates = groupBy(unpaired, keyOf)
    candidates.delete('')
    for (const pair of pairs) {
      pair[0] ??= candidates.get(keyOf(pair[1]!))?.shift()
      unpaired.delete(pair[0]!)
    }
  }
  return [...pairs, ...Array.from(unpaired, (part): PartPair => [part, undefined])]
}
