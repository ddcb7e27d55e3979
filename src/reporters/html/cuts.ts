// Finds what a bundle's budget cut: the items that are shorter than was asked for, and the lists that lack entries.
import type { BundlePlan } from '../../bundle/bundle.ts'
import { renderItem } from '../../bundle/item.ts'
import { keepToShare } from '../../bundle/listing.ts'
import { assembleOverview, type Routes } from '../../bundle/overview.ts'
import type { RenderCache } from '../../bundle/render-cache.ts'
import type { Bundle, Choice, Rendering, View } from '../../bundle/types.ts'
import type { PageItem, PageListing } from './data.ts'

/** The depth and size that an item would have with enough room, or undefined if it was not shortened. */
export function findUncut(choice: Choice, rendering: Rendering, renderCache: RenderCache): PageItem['uncut'] {
  const { depth, size, contentId, leftOutNote } = renderItem(choice, choice.asked, renderCache)
  // At the same depth, an item may still have lost its opening text, or the names of its other sections.
  const isShorter =
    rendering.size < size && (rendering.contentId !== contentId || rendering.leftOutNote !== leftOutNote)
  return rendering.depth !== depth || isShorter ? { depth, size } : undefined
}

/** A list as it would be with enough room. */
export interface UncutListing {
  heading: string
  shown: number
  total: number
}

/** Reads from a bundle's text how many entries each of its lists shows, and how many more it counts. */
function readListings({ closing, listings }: Bundle): (UncutListing & { size: number })[] {
  return listings.map(({ heading, size }) => {
    const [, text = ''] = `\n${closing}`.split(`\n## ${heading}\n\n`)
    const rows = text.split('\n\n')[0]!.match(/^- .*/gm) ?? []
    const more = Number(/^- … (\d+) more/.exec(rows.at(-1) ?? '')?.[1] ?? 0)
    const shown = rows.length - Math.sign(more)
    return { heading, size, shown, total: shown + more }
  })
}

/** A task's lists as they would be with enough room. Even then, each is limited to a share of the bundle's text. */
export function listUncutOfTask(
  { opening, choices, listings = [] }: BundlePlan,
  renderCache: RenderCache,
): UncutListing[] {
  const otherSize = choices.reduce(
    (sum, choice) => sum + renderItem(choice, choice.asked, renderCache).size,
    renderCache.count(opening),
  )
  return listings
    .filter(({ entries }) => entries.length > 0)
    .map((listing) => {
      const { heading, entries, total = entries.length } = keepToShare(listing, otherSize, renderCache)
      return { heading, shown: entries.length, total }
    })
}

export function listUncutOfIndex(view: View, routes: Routes, renderCache: RenderCache): UncutListing[] {
  const config = { ...view.config, overviewMaxTokens: Number.MAX_SAFE_INTEGER }
  const whole = assembleOverview({ ...view, config }, routes, renderCache, [])
  return readListings(whole).map(({ heading, total }) => ({ heading, shown: total, total }))
}

export function compareListings(bundle: Bundle, uncut: UncutListing[]): PageListing[] {
  const printed = readListings(bundle)
  return uncut.map(({ heading, total, shown: wanted }) => {
    const { size = 0, shown = 0 } = printed.find((listing) => listing.heading === heading) ?? {}
    return { heading, size, shown, total, isCut: shown < wanted }
  })
}
