// Gives out a bundle's budget to its items. It tracks the room that is left, and has a method for each way an item grows.
import type { Section, Span } from '../model/artifact.ts'
import type { Depth } from '../model/output.ts'
import { contains, intersect, mergeSpans, overlaps } from '../model/spans.ts'
import { renderItem, renderSpans } from './item.ts'
import { measure, type RenderCache } from './render-cache.ts'
import type { Choice, Rendering } from './types.ts'

/** A chosen artifact, and the text that it has been given so far. */
export interface Slot {
  choice: Choice
  rendering: Rendering
}

/**
 * Each method changes a slot only if at least `keep` of the budget stays free. Those with a result say whether they
 * did.
 */
export interface Allocator {
  /** The part of the budget that is still free. */
  left: number
  /** Renders an item anew, with all the text of a depth. */
  raiseTo(slot: Slot, depth: Choice['asked'], keep: number): boolean
  /** Adds lines of the body to what an item holds. */
  addSpans(slot: Slot, spans: Span[], keep: number): boolean
  /** Adds the line that names what an item leaves out. */
  addLeftOutNote(slot: Slot, keep: number, leftOutNote?: Rendering['leftOutNote']): boolean
  /** Adds as many of a section's first blocks as fit. */
  addStart(slot: Slot, section: Section, keep: number): void
  /** Adds as many whole parts of the body as fit: those of its sections first, then others in the order of the text. */
  addParts(slot: Slot, keep: number): void
}

export function createAllocator(size: number, renderCache: RenderCache): Allocator {
  function take(slot: Slot, rendering: Rendering, keep: number): boolean {
    const growth = rendering.size - slot.rendering.size
    if (growth > 0 && growth > allocator.left - keep) return false
    allocator.left -= growth
    slot.rendering = rendering
    return true
  }

  function depthOf(choice: Choice, spans: Span[]): Depth {
    const gaps = renderCache.artifactTextOf(choice.artifact).gaps(spans)
    if (choice.asked === 'full' && gaps.length === 0) return 'full'
    const isMissing = ({ span }: Section) => gaps.some((gap) => overlaps(gap, span))
    return choice.asked === 'sections' && !choice.sections.some(isMissing) ? 'sections' : 'partial'
  }

  const allocator: Allocator = {
    left: size,
    raiseTo: (slot, depth, keep) => take(slot, renderItem(slot.choice, depth, renderCache), keep),
    addSpans(slot, more, keep) {
      const { choice, rendering } = slot
      const text = renderCache.artifactTextOf(choice.artifact)
      const added = intersect(text.gaps(rendering.spans), mergeSpans(more))
      if (added.length === 0) return true
      // The size of the added lines is cached. That alone rules out most that don't fit, without rendering the item again.
      const atLeast = measure(text.print(added), renderCache.count) - sizeOfEnding(rendering, renderCache)
      if (atLeast > allocator.left - keep) return false
      const spans = mergeSpans([...rendering.spans, ...more])
      return take(slot, renderSpans(choice, { ...rendering, depth: depthOf(choice, spans), spans }, renderCache), keep)
    },
    addLeftOutNote: (slot, keep, leftOutNote = 'all') =>
      slot.rendering.leftOutNote === 'all' ||
      take(slot, renderSpans(slot.choice, { ...slot.rendering, leftOutNote }, renderCache), keep),
    addStart(slot, { span: [start, end] }, keep) {
      const ends = slot.choice.artifact.outline.blockEnds.filter((line) => line > start && line < end)
      for (const line of ends) if (!allocator.addSpans(slot, [[start, line]], keep)) return
    },
    addParts(slot, keep) {
      const { artifact, sections, asked } = slot.choice
      const { parts } = renderCache.artifactTextOf(artifact)
      const isLinked = (part: Span) => sections.some(({ span }) => contains(span, part))
      for (const part of [...parts.filter(isLinked), ...(asked === 'full' ? parts : [])]) {
        allocator.addSpans(slot, [part], keep)
      }
    },
  }
  return allocator
}

/** The most by which an item can shrink as text is added: its last mark, or the line that names what it leaves out. */
const sizeOfEnding = ({ pieces }: Rendering, { count }: RenderCache): number => count(pieces.at(-2) ?? '')
