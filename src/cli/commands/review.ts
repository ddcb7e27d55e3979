import { mergeReviewRecord } from '../../features/merge.ts'
import { unknownName } from '../../features/rename/interpret.ts'
import { unknownSection } from '../../features/rename/section.ts'
import { review } from '../../features/review.ts'
import type { Edge } from '../../graph/graph.ts'
import { idKey } from '../../graph/targets.ts'
import { ContextiaError } from '../../model/error.ts'
import { oneLine, plural } from '../../model/wording.ts'
import { applyAll } from '../../workspace/edits.ts'
import type { Project } from '../../workspace/project.ts'
import {
  BASELINE_FILE,
  isInConflict,
  planRecord,
  printReviews,
  requireRecords,
  REVIEWS_FILE,
  writeBaseline,
} from '../../workspace/records.ts'
import { type CommonFlags, openProjectToChange, report, toProjectPath } from '../io.ts'

export function run(target: string | undefined, flags: CommonFlags): void {
  const { project } = openProjectToChange(flags)
  requireRecords(project, ({ file, isConflict }) => isConflict || file !== REVIEWS_FILE)
  if (isInConflict(project, REVIEWS_FILE)) {
    if (target !== undefined) requireRecords(project, ({ file }) => file !== REVIEWS_FILE)
    return resolveConflict(project, flags)
  }
  const only = target === undefined ? undefined : find(project, target.normalize())
  const { reviews, ...outcome } = review(project.graph, project.reviews, only)
  const { added, changed, unchanged, dropped } = outcome
  const total = added.length + changed.length + unchanged.length
  if (only && total + dropped.length === 0) {
    throw new ContextiaError(`No annotation links text of ${target}, so there is nothing to review.`)
  }
  if (added.length + changed.length + dropped.length > 0)
    applyAll(project, [planRecord(project.root, REVIEWS_FILE, printReviews(reviews))])

  const hasLeftBaseline = dropStaleEntries(project, [...changed, ...unchanged])

  report(flags, { file: REVIEWS_FILE, ...outcome }, () => {
    if (total + dropped.length === 0) return 'No annotation links any text, so there is nothing to review.'
    const counts = Object.entries({ new: added, changed, unchanged, 'no longer linked': dropped })
      .filter(([, targets]) => targets.length > 0)
      .map(([label, targets]) => `${targets.length} ${label}`)
    return [
      ...changed.map((name) => oneLine(`Accepted the new text of ${name}.`)),
      `Reviewed ${plural(total, 'target')} in ${REVIEWS_FILE}: ${counts.join(', ')}.`,
      ...(hasLeftBaseline ? [`Took their stale-link entries out of ${BASELINE_FILE}.`] : []),
    ].join('\n')
  })
}

/**
 * Removes the `stale-link` entries of reviewed targets from the baseline, where they would accept the next change too.
 */
function dropStaleEntries({ root, baseline, recordFaults }: Project, reviewed: string[]): boolean {
  const names = new Set(reviewed.map(idKey))
  const kept = baseline.filter(({ code, target }) => code !== 'stale-link' || !names.has(idKey(target)))
  const isDropping = kept.length < baseline.length && recordFaults.length === 0
  if (isDropping) writeBaseline(root, kept)
  return isDropping
}

function resolveConflict(project: Project, flags: CommonFlags): void {
  const reviews = mergeReviewRecord(project)
  applyAll(project, [planRecord(project.root, REVIEWS_FILE, printReviews(reviews))])
  const { changed: stale, unchanged } = review(project.graph, reviews)
  report(flags, { file: REVIEWS_FILE, added: [], changed: [], unchanged, dropped: [], merged: true }, () =>
    [
      `Resolved the conflict in ${REVIEWS_FILE}, and reviewed nothing new. Add it to the merge.`,
      ...stale.map((name) => oneLine(`Still to review: ${name}`)),
    ].join('\n'),
  )
}

/**
 * Resolves a target as a link would have it, which is how `check` prints it, or else as a path from the working folder.
 */
function find({ root, graph }: Project, target: string): Edge {
  const found = [target, toProjectPath(root, target)]
    .slice(Number(target.startsWith('./')))
    .map((name) => graph.resolve(name, ''))
    .find((resolution) => resolution.kind === 'artifact')
  if (!found) throw unknownName(graph, target.split('#')[0]!)
  if (found.missing) throw unknownSection(found.artifact, found.label!)
  return { to: found.artifact, section: found.section }
}
