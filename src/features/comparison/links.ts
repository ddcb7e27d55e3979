// The links that a branch has added, removed or broken. One that only follows a rename is none of these.
import { toEdge } from '../../graph/annotation-index.ts'
import { type AnnotationLink, targetName } from '../../graph/graph.ts'
import { listWrittenLinks, type WrittenLink } from '../../graph/written-links.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { byPlace, formatPlace, placeIn, rangeIn } from '../../model/diagnostic.ts'
import { groupBy } from '../../model/maps.ts'
import type { Comparison } from './comparison.ts'
import { findBroken } from './diagnostics.ts'

export interface ComparedLink extends WrittenLink {
  /** Today's name of its file, and of what it leads to. Nothing if it leads nowhere. */
  file: string
  target: string | undefined
}

/** Each is tried on the links that are still unpaired: by where a link leads, and then by how it is written. */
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

  /** A link that stands above another name has moved, unless its declaration was only renamed. */
  const hasLeft = ({ file, symbol }: ComparedLink) =>
    symbol && changeOf(file)?.after.declarations.some(({ name }) => name === symbol)
  const broken: ComparedLink[] = []
  for (const { bySymbol, byTarget } of PAIRINGS) {
    const keyOf = ({ file, target, value, symbol }: ComparedLink) =>
      JSON.stringify([file, (byTarget && target) || value, bySymbol && symbol])
    const candidates = groupBy(
      [...before].filter((link) => bySymbol || !hasLeft(link)),
      keyOf,
    )
    for (const link of after) {
      const old = candidates.get(keyOf(link))?.shift()
      // The same words may lead to another section now.
      if (!old || (old.target && link.target && old.target !== link.target)) continue
      before.delete(old)
      after.delete(link)
      if (old.target && !link.target) broken.push(link)
    }
  }
  const isDead = new Set(findBroken(comparison).map(formatPlace))
  const bornDead = [...after].filter(({ at }) => isDead.has(formatPlace(at)))
  const live = (links: Set<ComparedLink>) => [...links].filter(({ target }) => target)
  const sorted = (links: ComparedLink[]) => links.sort((a, b) => byPlace(a.at, b.at))
  return {
    added: sorted(live(after)),
    removed: sorted([...live(before), ...listLostConfigLinks(comparison, before)]),
    broken: sorted([...broken, ...bornDead]),
  }
}

/** An entry of the config that stays as it is loses the link of each file that is deleted, or moves out of its `paths`. */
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
