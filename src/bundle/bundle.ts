import type { Span } from '../model/artifact.ts'
import type { IndexBundle, IndexItem } from '../model/output.ts'
import { contains } from '../model/spans.ts'
import { escapeArtifactTags } from './artifact-text.ts'
import { fit, hasFoundSpecs, isRanked } from './fit.ts'
import { listFurther } from './further.ts'
import { fitListings, keepToShare, type Listing, sizeOfListings } from './listing.ts'
import type { RenderCache } from './render-cache.ts'
import type { TitledHit } from './search-hits.ts'
import { byReadingOrder } from './selection.ts'
import type { Bundle, Choice, Item, LiveReason } from './types.ts'

export interface BundlePlan {
  /** Ends in a blank line, and is short enough for the smallest budget. */
  opening: string
  choices: Choice[]
  budget: number
  listings?: Listing[]
  /** The share of the budget that the listings may claim before items are raised above `meta`. */
  listingShare?: number
  /** Sections that are worth naming, best first. Those that the items hold are left out. */
  further?: TitledHit[]
  /** A limit on the listings' lines, given the text before them. */
  linesLeft?: (text: string) => number
}

/** The share of the budget for naming further sections. A title costs a tenth of a short section's text. Guesses. */
const FURTHER_SHARE = { withoutSpecHits: 1 / 4, withSpecHits: 1 / 10 }
const MIN_FURTHER = 60

export function assemble(plan: BundlePlan, renderCache: RenderCache): Bundle {
  const { opening, choices, budget, listings = [], listingShare = 0, further = [], linesLeft } = plan
  const room = budget - renderCache.count(opening)
  const maxFurther = Math.max(
    MIN_FURTHER,
    budget * FURTHER_SHARE[hasFoundSpecs(choices) ? 'withSpecHits' : 'withoutSpecHits'],
  )
  const reserve =
    sizeOfListings(listings, Math.floor(budget * listingShare), renderCache) +
    sizeOfListings([listFurther(further, [], maxFurther, renderCache)], maxFurther, renderCache)
  const fitted = fit(choices, room, reserve, renderCache)
  const items = choices
    .map((choice, index): Item => ({ ...choice, rendering: fitted.renderings[index]! }))
    // A search result or convention without room is dropped, not listed as omitted. "Further sections" may name it.
    .filter((item) => !isRanked(item) || item.rendering.depth !== 'omitted')
    .sort(byReadingOrder)
  const body = [opening].concat(...items.map(({ rendering }) => rendering.pieces))
  const maxLines = linesLeft?.(body.join('') + fitted.closing) ?? Infinity
  const trimmed = listings.map((listing) => keepToShare(listing, budget - room + fitted.size, renderCache))
  const lists = fitListings(
    [...trimmed, listFurther(further, items, maxFurther, renderCache)],
    room - fitted.size,
    maxLines,
    renderCache,
  )
  const closing = fitted.closing + lists.map((list) => list.text).join('')
  return {
    content: [...body, closing],
    closing,
    size: budget - room + fitted.size + lists.reduce((sum, { size }) => sum + size, 0),
    budget,
    items,
    listings: lists.map(({ heading, size }) => ({ heading, size })),
    overflow: fitted.overflow.map((index) => choices[index]!.artifact),
  }
}

export const textOf = ({ content }: Bundle): string => content.join('')

const MAX_HEADING_BYTES = 200

/** A bundle's heading, cut to a length that fits the smallest budget, since a token is at least a byte. */
export function openWith(heading: string): string {
  const bytes = Buffer.from(escapeArtifactTags(heading).replace(/\s+/g, ' '))
  const text = bytes.subarray(0, MAX_HEADING_BYTES).toString()
  return `# ${bytes.length > MAX_HEADING_BYTES ? `${text.replace(/\uFFFD+$/, '')}…` : text}\n\n`
}

/** As in `index.json`, but for the reasons that only a live answer has. */
type ItemEntry = Omit<IndexItem, 'reason'> & { reason: LiveReason }

function toIndexItem({ artifact, rendering: { depth, spans }, reason, via, sections, claims }: Item): ItemEntry {
  const item: ItemEntry = { id: artifact.id, depth, reason, via }
  if (depth !== 'sections' && depth !== 'partial') return item
  const isHeld = (part: Span) => spans.some((span) => contains(span, part))
  const found = claims.flatMap(({ by, section, parts }) =>
    section && (parts ?? (by === 'search' ? [section.span] : undefined))?.every(isHeld) ? section : [],
  )
  const names = [...new Set([...sections, ...found].map(({ name }) => name).filter(Boolean))]
  if (names.length > 0) item.sections = names
  return item
}

export const toIndexBundle = ({
  size,
  budget,
  items,
}: Bundle): Omit<IndexBundle, 'items'> & { items: ItemEntry[] } => ({
  tokens: size,
  budget,
  items: items.map(toIndexItem),
})
