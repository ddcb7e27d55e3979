// Updates the baseline and the reviews for a rename, so that they accept exactly what they did before.
import type { BaselineEntry } from '../../checks/baseline.ts'
import { fingerprint, type Reviews } from '../../graph/fingerprints.ts'
import { targetName } from '../../graph/graph.ts'
import { idKey } from '../../graph/targets.ts'
import type { Artifact } from '../../model/artifact.ts'
import type { TextEdit } from '../../model/diagnostic.ts'
import { groupBy } from '../../model/maps.ts'
import { sectionKey } from '../../parse/section-names.ts'
import { applyTextEdits } from '../../parse/text-edits.ts'
import type { Names, Renaming } from './names.ts'

/** The baseline stores these rules by the dead link's text, which a rename does not change. */
const DEAD_LINKS = ['broken-annotation', 'broken-ref', 'unknown-target']

/** A key starts with an ID or a path, which a section, a field or a glob may follow. */
function renameKey(key: string, { ids, paths }: Names): string {
  const opensWith = (text: string, start: string, next: RegExp) =>
    text.startsWith(start) && next.test(text.slice(start.length))
  const id = ids.find(({ from }) => opensWith(idKey(key), idKey(from), /^([ #]|$)/))
  if (id) return id.to + key.slice(id.from.length)
  return paths.reduce(
    (now, { from, to }) => (opensWith(now, from, /^([ #/]|$)/) ? to + now.slice(from.length) : now),
    key,
  )
}

function renameTarget(target: string, { pending, done, section }: Renaming): string {
  if (!section) return renameKey(renameKey(target, done), pending)
  const { artifact, after } = section
  if (!idKey(target).startsWith(`${idKey(artifact.id)}#`)) return target
  const label = target.slice(artifact.id.length + 1)
  const named = artifact.outline.sections.find(({ name }) => name === label)
  const newLabel = section.relabel(label, named)
  if (!newLabel) return target
  const { sections } = after.outline
  const next =
    sections.find(({ name }) => name === newLabel) ??
    sections.find(({ name }) => sectionKey(name) === sectionKey(newLabel))
  return targetName({ to: after, section: next })
}

export function renameBaseline(baseline: BaselineEntry[], renaming: Renaming): BaselineEntry[] {
  const rename = (target: string) => renameTarget(target, renaming)
  function retarget({ code, target }: BaselineEntry): string {
    if (code === 'supersede-cycle') return target.split(' ').map(rename).join(' ')
    return DEAD_LINKS.includes(code) || (renaming.section && code !== 'stale-link') ? target : rename(target)
  }
  const renamed = baseline.map((entry) => ({ ...entry, target: retarget(entry) }))
  return [...groupBy(renamed, ({ code, target }) => `${code} ${target}`).values()].map((group) => ({
    ...group[0]!,
    count: group.reduce((sum, { count }) => sum + count, 0),
  }))
}

/** `edits` are the rename's changes to the text of `artifacts`. */
export function renameReviews(reviews: Reviews, renaming: Renaming, artifacts: Artifact[], edits: TextEdit[]): Reviews {
  const byFile = groupBy(reviews.size > 0 ? edits : [], ({ file }) => file)
  const changed = new Map(artifacts.flatMap((artifact) => listChangedFingerprints(artifact, byFile.get(artifact.file))))
  const entries = [...reviews].map(([old, accepted]) => ({
    old,
    target: renameTarget(old, renaming),
    accepted: accepted.map((earlier) => changed.get(`${idKey(old)} ${earlier}`) ?? earlier),
  }))
  // If the new name already has a review, that one is kept: it sorts last, and so wins in the map.
  entries.sort((a, b) => Number(a.old === a.target) - Number(b.old === b.target))
  return new Map(entries.map(({ target, accepted }) => [target, accepted]))
}

/** The union of two review records. */
export function mergeReviews(a: Reviews, b: Reviews): Reviews {
  const merged = new Map(a)
  for (const [target, accepted] of b) merged.set(target, [...(a.get(target) ?? []), ...accepted])
  return merged
}

/**
 * Maps each `target fingerprint` to the fingerprint after the edits. Renaming a heading or a Markdown link changes the
 * text, but must not make a review stale.
 */
function listChangedFingerprints(artifact: Artifact, edits: TextEdit[] = []): [string, string][] {
  const { body, bodyLine, outline, opaque } = artifact
  const inBody = edits.map((edit) => ({ ...edit, line: edit.line - bodyLine + 1 })).filter(({ line }) => line > 0)
  if (inBody.length === 0 || opaque) return []
  // No edit adds a line, so the sections keep their spans.
  const after = { ...artifact, body: applyTextEdits(body, inBody).text }
  return [undefined, ...outline.sections].map((section) => [
    `${idKey(targetName({ to: artifact, section }))} ${fingerprint({ to: artifact, section })}`,
    fingerprint({ to: after, section }),
  ])
}
