// Finds drift in an artifact's `paths` and in the config's `links`: entries for files that have moved or been deleted.
import { ownArtifacts } from '../../checks/check.ts'
import type { ResolvedConfigLink } from '../../graph/graph.ts'
import type { Scope } from '../../model/artifact.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { placeIn } from '../../model/diagnostic.ts'
import type { DeadMention } from '../../model/mention.ts'
import { spellPath } from '../rename/links.ts'
import { findRemovedHeading } from './headings.ts'
import type { Inquiry } from './inquiry.ts'
import { describeRemoved } from './suspect.ts'

/** An entry that never matched is left to `check`: it may name code that is not written yet. */
export function findDeadEntries(inquiry: Inquiry): DeadMention[] {
  const { project, isAsked, history } = inquiry
  const { graph, config } = project
  const owners = [
    ...ownArtifacts(graph).filter((artifact) => !graph.isInactive(artifact)),
    ...config.links.map(({ paths }) => ({ file: CONFIG_FILE, paths })),
  ]
  // Only globs that match a removed file are tried against all files, which takes far longer.
  const lostGlobs = new Set(
    history()
      .listFiles()
      .flatMap((path) => [...graph.scopes.table.globsMatching(path)]),
  )
  const hasLostAll = (scope: Scope) =>
    !scope.negated &&
    scope.globs.some((glob) => lostGlobs.has(glob)) &&
    !graph.files.some((path) => graph.scopes.matches(scope, path))
  return [
    ...owners.flatMap(({ file, paths }) =>
      isAsked(file) ? paths.filter(hasLostAll).flatMap((scope) => judgeScope(inquiry, file, scope) ?? []) : [],
    ),
    ...(isAsked(CONFIG_FILE) ? graph.configLinks.flatMap((link) => judgeTarget(inquiry, link) ?? []) : []),
  ]
}

function judgeScope({ project, history, tree }: Inquiry, file: string, scope: Scope): DeadMention | undefined {
  const matched = history()
    .listFiles()
    .filter((path) => project.graph.scopes.matches(scope, path))
  if (matched.some((path) => tree.isLeftOut(path))) return undefined
  // A glob counts as moved if the folder before its first wildcard has moved.
  const path = scope.value.replace(/\/$|(^|\/)[^/]*[*?{].*/, '')
  const now = tree.has(path) ? undefined : history().findPath(path)?.now
  const isDeleted = matched.every((one) => !history().findPath(one)!.now)
  return {
    ...{ ...placeIn(file, scope), kind: 'path', text: scope.value, now },
    message: now || path === scope.value ? describeRemoved({ path, now }) : `${scope.value} no longer matches a file`,
    ...{ removedIn: history().findPath(matched[0]!)!.removal.commit, causes: matched },
    ...(now && { edits: [{ ...placeIn(file, scope), from: path, to: now }] }),
    ...(file === CONFIG_FILE && isDeleted && { canBeDropped: true }),
  }
}

function judgeTarget(inquiry: Inquiry, { annotation, found }: ResolvedConfigLink): DeadMention | undefined {
  const text = annotation.target
  const at = placeIn(CONFIG_FILE, annotation.inConfig)
  const finding = { ...at, kind: 'link' as const, text }
  if (found.kind === 'none') {
    const removed = [found.path, `${found.path}.md`].map((path) => inquiry.history().findPath(path)).find(Boolean)
    if (!removed) return undefined
    const { now, removal, files } = removed
    return {
      ...{ ...finding, message: describeRemoved(removed), removedIn: removal.commit, causes: files, now },
      ...(now
        ? { edits: [{ ...at, from: found.head, to: spellPath(found.head, now, '')[0]! }] }
        : { canBeDropped: true }),
    }
  }
  if (found.kind !== 'artifact' || found.missing !== '#') return undefined
  const { artifact, head, label = '' } = found
  const removed = findRemovedHeading(inquiry, artifact.file, label)
  if (!removed) return undefined
  const { removedIn, now } = removed
  return {
    ...{ ...finding, removedIn, causes: [artifact.file] },
    message: now ? `${artifact.file}#${label} is now #${now}` : `${artifact.file} has no heading #${label}`,
    ...(now && { now: `${artifact.file}#${now}`, edits: [{ ...at, from: text, to: `${head}#${now}` }] }),
  }
}
