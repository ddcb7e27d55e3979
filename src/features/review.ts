import { fingerprint, groupByTarget, isSameBlock, type Reviews } from '../graph/fingerprints.ts'
import type { Edge, Graph } from '../graph/graph.ts'
import { idKey } from '../graph/targets.ts'
import { byCodeUnit } from '../model/order.ts'
import type { Project } from '../workspace/project.ts'
import { REVIEWS_FILE } from '../workspace/records.ts'

export interface Review {
  reviews: Reviews
  /** Sorted targets, by what became of their entry. */
  added: string[]
  changed: string[]
  unchanged: string[]
  dropped: string[]
}

/** Records the linked text as reviewed in its current state: all of it, or `only` one artifact or section. */
export function review(graph: Graph, earlier: Reviews, only?: Edge): Review {
  const isMeant = ({ to, section }: Edge) =>
    !only || (to === only.to && (!only.section || (section !== undefined && isSameBlock(section, only.section))))
  const isEntryMeant = (target: string) =>
    !only || (!only.section && `${idKey(target)}#`.startsWith(`${idKey(only.to.id)}#`))
  const result: Review = { reviews: new Map(), added: [], changed: [], unchanged: [], dropped: [] }
  const rest = new Map([...earlier].map(([target, accepted]) => [idKey(target), { target, accepted }]))

  for (const [target, [link]] of [...groupByTarget(graph)].sort(([a], [b]) => byCodeUnit(a, b))) {
    if (!isMeant(link!)) continue
    const [accepted, current] = [rest.get(idKey(target))?.accepted, fingerprint(link!)]
    result[!accepted ? 'added' : accepted.includes(current) ? 'unchanged' : 'changed'].push(target)
    result.reviews.set(target, [current])
    rest.delete(idKey(target))
  }
  for (const { target, accepted } of rest.values()) {
    if (isEntryMeant(target)) result.dropped.push(target)
    else result.reviews.set(target, accepted)
  }
  return result
}

/**
 * The linked targets that have no review, so that changes to them go unnoticed. Empty if the project has no review
 * record.
 */
export const listUnreviewed = ({ graph, reviews, files }: Project): string[] =>
  files.info(REVIEWS_FILE) ? review(graph, reviews).added : []
