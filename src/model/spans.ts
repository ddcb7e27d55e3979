import type { Section, Span } from './artifact.ts'

/** A declaration in a source file. Lines are counted from 0, and a span's end is not included. */
export interface Declaration {
  name: string | undefined
  /** For a Go method: its receiver type, since the method is declared outside that type. */
  receiver?: string | undefined
  span: Span
}

export const contains = (outer: Span, inner: Span): boolean => outer[0] <= inner[0] && inner[1] <= outer[1]

export const overlaps = (a: Span, b: Span): boolean => a[0] < b[1] && b[0] < a[1]

/** Sorts the spans, and joins those that overlap or touch. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = []
  for (const [start, end] of spans.filter(([start, end]) => start < end).sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1)
    if (last && start <= last[1]) last[1] = Math.max(last[1], end)
    else merged.push([start, end])
  }
  return merged
}

/**
 * The lines of the sections, plus what a row or list item needs to make sense: its table's header and its introduction.
 */
export const spansOf = (sections: Section[]): Span[] =>
  sections.flatMap(({ span, head, intros = [] }) => [...intros, ...(head ? [head] : []), span])

/** The lines that are in both lists. Each is sorted, and its spans don't overlap. */
export const intersect = (a: Span[], b: Span[]): Span[] =>
  a.flatMap((one) =>
    b
      .filter((other) => overlaps(one, other))
      .map((other): Span => [Math.max(one[0], other[0]), Math.min(one[1], other[1])]),
  )
