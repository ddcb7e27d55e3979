// The lists that end a bundle: files, the code map, the routes of index.md. They get the room that is left.
import { escapeArtifactTags } from './artifact-text.ts'
import { measure, type RenderCache } from './render-cache.ts'

export interface Listing {
  heading: string
  /** Most useful first. Each is shown whole or not at all. */
  entries: string[]
  /** How many there are in all, if more than `entries`. */
  total?: number
  /** Where to read those that have no room. */
  rest?: string
  /** The most that it may take of the bundle's text. Its first entry is shown even so. */
  maxShare?: number
  /** Shorter forms of the entries, for when the share does not allow them all. */
  briefEntries?: string[]
}

interface Printed {
  heading: string
  text: string
  size: number
  lines: number
}

function print(
  { heading, entries, total = entries.length, rest }: Listing,
  shown: number,
  renderCache: RenderCache,
): Printed {
  const more = shown < total ? [`- … ${total - shown} more${rest ? ` ${rest}` : ''}`] : []
  const rows = [...entries.slice(0, shown), ...more]
  const pieces = [
    `## ${heading}\n\n`,
    ...rows.map((row, index) => escapeArtifactTags(row) + (index < rows.length - 1 ? '\n' : '\n\n')),
  ]
  const text = pieces.join('')
  return { heading, text, size: measure(pieces, renderCache.count), lines: text.split('\n').length - 1 }
}

/** Drops the entries that would take a listing past its share of a bundle whose other text has this size. */
export function keepToShare(listing: Listing, otherSize: number, renderCache: RenderCache): Listing {
  const { maxShare, briefEntries, entries, total = entries.length } = listing
  if (!maxShare) return listing
  const max = (otherSize * maxShare) / (1 - maxShare)
  if (briefEntries && print(listing, entries.length, renderCache).size > max) {
    const shorter = {
      heading: listing.heading,
      total,
      maxShare,
      entries: [...entries.slice(0, 1), ...briefEntries.slice(1)],
    }
    return keepToShare(shorter, otherSize, renderCache)
  }
  let [shown, size] = [0, print(listing, 0, renderCache).size]
  while (shown < entries.length && size <= max) size += renderCache.count(`${escapeArtifactTags(entries[shown++]!)}\n`)
  while (shown > 1 && print(listing, shown, renderCache).size > max) shown--
  return { ...listing, total, entries: entries.slice(0, Math.max(1, shown)) }
}

/** The room that the listings would like, up to `max`. */
export function sizeOfListings(listings: Listing[], max: number, renderCache: RenderCache): number {
  return max > 0 ? fitListings(listings, max, Infinity, renderCache).reduce((sum, { size }) => sum + size, 0) : 0
}

/** The lists grow by turns, so that a long one doesn't crowd out the others. */
export function fitListings(all: Listing[], room: number, maxLines: number, renderCache: RenderCache): Printed[] {
  if (all.every(({ entries }) => entries.length === 0)) return []
  const lists: { listing: Listing; shown: number }[] = []
  let [size, lines] = [0, 0]
  const take = (more: number, moreLines: number): boolean => {
    if (size + more > room || lines + moreLines > maxLines) return false
    size += more
    lines += moreLines
    return true
  }

  for (const listing of all.filter(({ entries }) => entries.length > 0)) {
    const frame = print(listing, 0, renderCache)
    if (take(frame.size, frame.lines)) lists.push({ listing, shown: 0 })
  }
  for (let growing = lists; growing.length > 0;) {
    growing = growing.filter((list) => {
      const entry = list.listing.entries[list.shown]
      const hasRoom =
        entry !== undefined && take(renderCache.count(`${escapeArtifactTags(entry)}\n`), entry.split('\n').length)
      if (hasRoom) list.shown++
      return hasRoom
    })
  }

  // An entry's size can shift by a token with what follows it, so the result is measured again.
  for (;;) {
    const shown = lists.filter(({ listing, shown }) => shown > 0 || listing.rest)
    const printed = shown.map(({ listing, shown }) => print(listing, shown, renderCache))
    if (printed.length === 0 || printed.reduce((sum, list) => sum + list.size, 0) <= room) return printed
    const longest = shown.reduce((a, b) => (b.shown > a.shown ? b : a))
    if (longest.shown === 0) return []
    longest.shown--
  }
}
