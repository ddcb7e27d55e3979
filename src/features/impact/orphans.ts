// Finds documents whose code a branch has deleted without editing them, so that they may describe something that is
// gone.
import { groupBy } from '../../model/maps.ts'
import { byCodeUnit } from '../../model/order.ts'
import { contains } from '../../model/spans.ts'
import type { Comparison } from '../comparison/comparison.ts'
import type { Orphan } from './types.ts'

/**
 * A target is an orphan if no code links it or any part of it now. So is an artifact whose `paths` now match nothing.
 */
export function findOrphans({ now, past, track, newName, nameToday }: Comparison): Orphan[] {
  const { graph } = past.project
  return graph.artifacts
    .flatMap((old) => {
      const artifact = track(old)
      if (!artifact || artifact.opaque || past.changed.has(artifact.file) || now.graph.isInactive(artifact)) return []
      const kept = now.graph.annotationsOf(artifact).filter(now.tests.isCode)
      const byTarget = groupBy(graph.annotationsOf(old).filter(past.project.tests.isCode), nameToday)
      const ofLinks = [...byTarget].flatMap(([target, links]): Orphan | [] => {
        const { section } = links[0]!
        const isKept = kept.some((link) => !section || (link.section && contains(section.span, link.section.span)))
        const line = artifact.bodyLine + (section?.span[0] ?? 0)
        return isKept ? [] : { target, file: artifact.file, line, code: [...new Set(links.map(({ file }) => file))] }
      })
      const hasLostPaths =
        ofLinks.length + kept.length === 0 && old.paths.length > 0 && now.graph.scopes.filesOf(artifact).length === 0
      const code = hasLostPaths
        ? graph.scopes.filesOf(old).filter((file) => !now.graph.documents.has(newName(file)))
        : []
      return code.length > 0 ? { target: artifact.id, file: artifact.file, line: 1, code } : ofLinks
    })
    .sort((a, b) => byCodeUnit(a.file, b.file) || a.line - b.line)
}
