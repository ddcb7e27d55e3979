// The lines that end a shortened item, and say what else its document holds.
import type { Outline, Span } from '../model/artifact.ts'
import { contains, intersect, mergeSpans, overlaps } from '../model/spans.ts'
import { listSome } from '../model/wording.ts'
import { escapeArtifactTags } from './artifact-text.ts'
import type { Choice, Rendering } from './types.ts'

/** How many left-out sections are listed with their line numbers. Guesses. */
const MAX_ENTRIES_WITH_LINES = { none: 0, asked: 3, all: 12 }
/** In characters: about two lines of a page. A guess. */
const MAX_NAMES_LENGTH = 320

interface Stretch {
  heading: string | undefined
  span: Span
}

/** Each gap, cut at its outermost headings. */
function listStretches({ headings }: Outline, gaps: Span[]): Stretch[] {
  const stretches: Stretch[] = []
  let next = 0
  for (const [start, end] of gaps) {
    let listedTo = start
    for (let heading = headings[next]; heading && heading.span[0] < end; heading = headings[++next]) {
      if (heading.span[0] < listedTo) continue
      if (heading.span[0] > listedTo) stretches.push({ heading: undefined, span: [listedTo, heading.span[0]] })
      listedTo = Math.min(end, heading.span[1])
      stretches.push({ heading: heading.text, span: [heading.span[0], listedTo] })
    }
    if (listedTo < end) stretches.push({ heading: undefined, span: [listedTo, end] })
  }
  return stretches
}

/**
 * What was asked for and had no room comes with its lines, to be read from the source. Other headings are only named.
 */
export function describeLeftOut(
  { artifact, asked, sections, claims }: Choice,
  gaps: Span[],
  which: Rendering['leftOutNote'],
): string {
  const { outline, bodyLine } = artifact
  const missing = asked === 'sections' ? intersect(gaps, mergeSpans(sections.map(({ span }) => span))) : gaps
  const ofPlace = claims.flatMap(({ by, section }) => (by === 'place' && section ? [section.span] : []))
  const isOfPlace = ({ span }: Stretch) => Number(ofPlace.some((other) => overlaps(other, span)))
  const withLines = listStretches(outline, missing)
    .sort((a, b) => isOfPlace(b) - isOfPlace(a))
    .map(({ heading = 'more text', span }) => `${heading} (lines ${bodyLine + span[0]}-${bodyLine + span[1] - 1})`)
  const names = listStretches(outline, gaps).flatMap(({ heading, span }) =>
    heading && !missing.some(([start]) => start === span[0]) && !missing.some((other) => contains(other, span))
      ? heading
      : [],
  )
  let length = 0
  const maxNames = Math.max(1, names.filter((name) => (length += name.length + 2) <= MAX_NAMES_LENGTH).length)
  const lists = [
    ...(withLines.length > 0 ? [`[Left out: ${listSome(withLines, MAX_ENTRIES_WITH_LINES[which], '; ')}]`] : []),
    ...(names.length > 0 && which === 'all' ? [`[Other sections: ${listSome(names, maxNames, '; ')}]`] : []),
  ]
  return escapeArtifactTags(lists.join('\n'))
}
