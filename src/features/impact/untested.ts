// Requirements whose last test a branch has deleted, skipped or unlinked.
import { toEdge } from '../../graph/annotation-index.ts'
import { groupBy } from '../../model/maps.ts'
import { byCodeUnit } from '../../model/order.ts'
import { contains } from '../../model/spans.ts'
import { withImplicitLinks } from '../../workspace/project.ts'
import type { Comparison } from '../comparison/comparison.ts'
import type { Untested } from './types.ts'

/** A target is still tested if any test links it or a part of it. Deleted and retired targets are not reported. */
export function findUntested({ now, past, nameToday }: Comparison): Untested[] {
  const { graph, tests, citationsIn } = past.project
  const changed = [...past.changed].filter(tests.mayHoldTests)
  const before = [
    ...graph.artifacts.flatMap((artifact) => graph.annotationsOf(artifact)),
    ...changed.flatMap(citationsIn),
  ]
  // Only changed files are parsed for tests, which is slow. An unchanged file can only have lost a link from the
  // config.
  const atRisk = before.filter((link) => link.annotation.inConfig ?? past.changed.has(link.file))
  const today = withImplicitLinks(now).graph
  return [
    ...groupBy(
      atRisk.filter((link) => tests.roleOf(link) === 'test'),
      nameToday,
    ),
  ]
    .flatMap(([target, links]): Untested | [] => {
      const edge = toEdge(today.resolve(target, ''))
      if (!edge || today.isInactive(edge.to)) return []
      const { to, section } = edge
      const isKept = today
        .annotationsOf(to)
        .filter((link) => !section || (link.section && contains(section.span, link.section.span)))
        .some((link) => now.tests.roleOf(link) === 'test')
      const line = to.bodyLine + (section?.span[0] ?? 0)
      return isKept ? [] : { target, file: to.file, line, tests: [...new Set(links.map(({ file }) => file))] }
    })
    .sort((a, b) => byCodeUnit(a.file, b.file) || a.line - b.line)
}
