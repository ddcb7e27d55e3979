// The links that a branch has added, removed or broken. A link that was only updated for a rename does not count.
import { toEdge } from '../../graph/annotation-index.ts'
import { type AnnotationLink, targetName } from '../../graph/graph.ts'
import { listWrittenLinks, type WrittenLink } from '../../graph/written-links.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { byPlace, formatPlace, placeIn, rangeIn } from '../../model/diagnostic.ts'
import { groupBy } from '../../model/maps.ts'
import type { Comparison } from './comparison.ts'
import { findBroken } from './diagnostics.ts'

export interface ComparedLink extends WrittenLink {
  /** The current names of its file and of its target. `target` is undefined if the link does not resolve. */
  file: string
  target: string | undefined
}

/**
 * The ways to pair an old link with a new one, tried in order on those still unpaired: first on the same declaration,
 * then anywhere in the file; and within each, first by resolved target, then by written text.
 */
const PAIRINGS = [true, false].flatMap((bySymbol) => [true, false].map((byTarget) => ({ bySymbol, byTarget })))

export function compareLinks(comparison: Comparison): Record<'added' | 'removed' | 'broken', ComparedLink[]> {
  const { now, past, newName, nameToday, changeOf } = comparison
  const before = new Set(
    listWrittenLinks(past.project.graph).map((link): ComparedLink => {
      const edge = toEdge(link.found)
      return { ...link, file: newName(link.at.file), target: edge && nameToday(edge) }
    }),
  )
  const after = new Set(
    listWrittenLinks(now.graph).map((link): ComparedLink => {
      const edge = toEdge(link.found)
      return { ...link, file: link.at.file, target: edge && targetName(edge) }
    }),
  )

  /**
   * Whether an old link's declaration still exists. The link then pairs only with one on that declaration. Otherwise
   * the declaration may have been renamed, and the link may pair with any in the file.
   */
  const symbolStillExists = ({ file, symbol }: ComparedLink) =>
    symbol && changeOf(file)?.after.declarations.some(({ name }) => name === symbol)
  const broken: ComparedLink[] = []
  for (const { bySymbol, byTarget } of PAIRINGS) {
    const keyOf = ({ file, target, value, symbol }: ComparedLink) =>
      JSON.stringify([file, (byTarget && target) || value, bySymbol && symbol])
    const candidates = groupBy(
      [...before].filter((link) => bySymbol || !symbolStillExists(link)),
      keyOf,
    )
    for (const link of after) {
      const old = candidates.get(keyOf(link))?.shift()
      // The same text may resolve to another section now. That is one link removed and one added.
      if (!old || (old.target && link.target && old.target !== link.target)) continue
      before.delete(old)
      after.delete(link)
      if (old.target && !link.target) broken.push(link)
    }
  }
  const isDead = new Set(findBroken(comparison).map(formatPlace))
  const addedBroken = [...after].filter(({ at }) => isDead.has(formatPlace(at)))
  const live = (links: Set<ComparedLink>) => [...links].filter(({ target }) => target)
  const sorted = (links: ComparedLink[]) => links.sort((a, b) => byPlace(a.at, b.at))
  return {
    added: sorted(live(after)),
    removed: sorted([...live(before), ...listLostConfigLinks(comparison, before)]),
    broken: sorted([...broken, ...addedBroken]),
  }
}

/**
 * The links lost by files that were deleted, or moved out of the `paths` of an unchanged entry in the config's `links`.
 */
function listLostConfigLinks(
  { now, past, newName, nameToday }: Comparison,
  removed: Set<ComparedLink>,
): ComparedLink[] {
  const removedEntries = new Set(Array.from(removed, ({ at }) => formatPlace(at)))
  const { graph } = past.project
  return [...past.changed].flatMap((file) => {
    const today = now.graph.documents.has(newName(file)) ? now.graph.annotationsIn(newName(file)) : []
    const isKept = (link: AnnotationLink) =>
      today.some((other) => other.annotation.target === link.annotation.target || targetName(other) === nameToday(link))
    return (graph.documents.has(file) ? graph.annotationsIn(file) : []).flatMap((link): ComparedLink | [] => {
      const { inConfig, target: value, tag } = link.annotation
      if (!inConfig || isKept(link) || removedEntries.has(formatPlace(placeIn(CONFIG_FILE, inConfig)))) return []
      const found = graph.resolve(value, '')
      return { at: rangeIn(file), base: '', value, found, under: tag, file, target: nameToday(link) }
    })
  })
}
