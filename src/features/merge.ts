// Resolves a merge conflict in the baseline or the review record. The result accepts nothing that neither side
// accepted.
import { type BaselineEntry, keyOfEntry, toBaseline } from '../checks/baseline.ts'
import { fingerprint, groupByTarget, type Reviews } from '../graph/fingerprints.ts'
import { respellReviews } from '../graph/stored-targets.ts'
import { idKey } from '../graph/targets.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import type { Project } from '../workspace/project.ts'
import { readSides } from '../workspace/record-merge.ts'
import { BASELINE_FILE, parseBaselineSide, parseReviewsSide, REVIEWS_FILE } from '../workspace/records.ts'

/** `found` are the project's diagnostics, with no baseline applied. */
export function mergeBaseline({ root }: Project, found: Diagnostic[]): BaselineEntry[] {
  const toCounts = (text: string) => new Map(parseBaselineSide(text).map((entry) => [keyOfEntry(entry), entry.count]))
  const sides = readSides(root, BASELINE_FILE, toCounts)

  function countAccepted(key: string): number {
    const [ours, theirs] = [sides.ours.get(key) ?? 0, sides.theirs.get(key) ?? 0]
    // Without the merge base, an entry that one side lacks may have been fixed there, so the lower count is used.
    const base = sides.base ? (sides.base.get(key) ?? 0) : Infinity
    const added = (count: number) => Math.max(0, count - base)
    return Math.min(base, ours, theirs) + added(ours) + added(theirs)
  }
  return toBaseline(found)
    .map((entry) => ({ ...entry, count: Math.min(entry.count, countAccepted(keyOfEntry(entry))) }))
    .filter(({ count }) => count > 0)
}

export function mergeReviewRecord({ root, graph }: Project): Reviews {
  const { base, ours, theirs } = readSides(root, REVIEWS_FILE, (text) => respellReviews(graph, parseReviewsSide(text)))
  const current = new Map([...groupByTarget(graph)].map(([target, [link]]) => [idKey(target), fingerprint(link!)]))

  function choose(target: string): string[] {
    const [old, mine, other] = [base?.get(target), ours.get(target), theirs.get(target)]
    if (!mine || !other) return (mine ?? other)!
    if (mine.join() === other.join() || other.join() === old?.join()) return mine
    if (mine.join() === old?.join()) return other
    // The two branches reviewed different versions of this section. Keep a fingerprint that does not match today's
    // text, so that the link is stale and the merged code gets reviewed again.
    return [...(old ?? []), ...mine, ...other].filter((print) => print !== current.get(idKey(target))).slice(0, 1)
  }
  const isKept = (target: string) => current.has(idKey(target)) || (ours.has(target) && theirs.has(target))
  return new Map([...ours.keys(), ...theirs.keys()].filter(isKept).map((target) => [target, choose(target)]))
}
