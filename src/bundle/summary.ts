// The short text that stands for an artifact, or goes before its linked sections. It is made of whole blocks.
import type { Artifact, Section, Span } from '../model/artifact.ts'
import { getOrCreate } from '../model/maps.ts'
import { mergeSpans } from '../model/spans.ts'
import { isRequirementId } from '../parse/section-names.ts'
import type { ArtifactText } from './artifact-text.ts'
import { measure, type RenderCache } from './render-cache.ts'

const DECISION_HEADING =
  /^[\d.\s*]*(?:the |our )?(?:decisions?(?: outcome| made)?|outcome|resolution|chosen option)[\s:*]*$/i
const DECISION_LINE = /^[*_]*(?:decision|chosen option)[*_]*:/i
/** A decision may take this many times the limit, if a shorter part would be empty or end in a colon. A guess. */
const DECISION_ALLOWANCE = 3

/**
 * The line at which the text before the first section ends. A heading above all the others is a title, not a section.
 */
export function findOpeningEnd({ outline: { headings, blockEnds } }: Artifact): number {
  const [first, second] = headings
  const isTitle =
    first?.level === 1 && first.span[0] < (blockEnds[0] ?? 0) && first.span[1] === headings.at(-1)!.span[1]
  return (isTitle ? second : first)?.span[0] ?? blockEnds.at(-1) ?? 0
}

/** As many of the first blocks of a span as `limit` allows. */
function takeBlocks(artifact: Artifact, [start, end]: Span, limit: number, renderCache: RenderCache): Span {
  const text = renderCache.artifactTextOf(artifact)
  const ends = artifact.outline.blockEnds.filter((line) => line > start && line <= end)
  const fits = (line: number) => measure(text.print([[start, line]]), renderCache.count) <= limit
  const tooLong = ends.length > 0 && fits(ends.at(-1)!) ? ends.length : ends.findIndex((line) => !fits(line))
  return [start, ends[tooLong - 1] ?? start]
}

/** Ends where the first heading follows text. */
function untilNextHeading({ outline: { headings, blockEnds } }: Artifact, [start, end]: Span): Span {
  const firstBlockEnd = blockEnds.find((line) => line > start) ?? end
  return [start, Math.min(end, headings.find(({ span }) => span[0] >= firstBlockEnd)?.span[0] ?? end)]
}

/** What goes before linked sections: the opening, up to the list or table that has one of them or any requirement. */
export function openingOf(artifact: Artifact, linked: Section[], renderCache: RenderCache): Span[] {
  const { whole } = renderCache.artifactTextOf(artifact)
  const end = findOpeningEnd(artifact)
  const rules = artifact.outline.sections.filter(
    (section) =>
      section.span[0] < end &&
      section.span[0] >= whole[0] &&
      (linked.includes(section) || isRequirementId(section.label)),
  )
  const firstRule = rules.reduce((line, { span }) => Math.min(line, span[0]), end)
  return [takeBlocks(artifact, [whole[0], firstRule], renderCache.summaryLimit, renderCache)]
}

/** The first stretch of text; or for a decision, what was decided. */
export function summaryOf(artifact: Artifact, renderCache: RenderCache): Span[] {
  return getOrCreate(renderCache.summaries, artifact, () => {
    const text = renderCache.artifactTextOf(artifact)
    const limit = renderCache.summaryLimit
    const decided = artifact.type === 'decision' && findDecision(artifact, text)
    if (!decided) return [takeBlocks(artifact, untilNextHeading(artifact, text.whole), limit, renderCache)]

    const brief = takeBlocks(artifact, decided, limit, renderCache)
    const saysNothing = brief[0] === brief[1] || text.lines[text.trim(brief)[1] - 1]!.trimEnd().endsWith(':')
    const decision = saysNothing ? takeBlocks(artifact, decided, limit * DECISION_ALLOWANCE, renderCache) : brief
    const left = limit - measure(text.print([decision]), renderCache.count)
    return mergeSpans([takeBlocks(artifact, [text.whole[0], findOpeningEnd(artifact)], left, renderCache), decision])
  })
}

function findDecision(artifact: Artifact, { lines, whole }: ArtifactText): Span | undefined {
  const heading = artifact.outline.headings.find(({ text, span }) => span[0] >= whole[0] && DECISION_HEADING.test(text))
  if (heading) return untilNextHeading(artifact, heading.span)
  const line = lines.findIndex((text) => DECISION_LINE.test(text))
  return line < 0 ? undefined : untilNextHeading(artifact, [line, lines.length])
}

/** The opening as a section, so that it can be claimed like one. It has no name. */
export const openingSection = (artifact: Artifact): Section => ({
  ...{ kind: 'heading', name: '', label: '' },
  span: [0, findOpeningEnd(artifact)],
})
