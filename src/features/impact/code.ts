// For `impact`: the code that a branch has changed, with the targets that govern it.
import { type Governor, governorsOf, isForAllFiles } from '../../graph/governors.ts'
import { type AnnotationLink, type Edge, targetName } from '../../graph/graph.ts'
import { isMarkdown } from '../../model/artifact.ts'
import { groupBy } from '../../model/maps.ts'
import { byCodeUnit } from '../../model/order.ts'
import { contains, type Declaration } from '../../model/spans.ts'
import type { Project } from '../../workspace/project.ts'
import type { Comparison } from '../comparison/comparison.ts'
import type { SourceVersion } from '../comparison/declarations.ts'
import type { ChangedFile, ChangedPiece } from './types.ts'

const listTargets = (edges: Edge[], nameOf: (edge: Edge) => string = targetName): string[] => [
  ...new Set(edges.map(nameOf)),
]

/** Drops the guides for all files, which would be listed beside every change. */
const withoutGuides = (governors: Governor[]): Governor[] => governors.filter((one) => !isForAllFiles(one))

/** The changed source files, and any other changed files that an artifact governs, except Markdown. */
export function findChangedCode(comparison: Comparison): ChangedFile[] {
  const { now, past, oldName, nameToday, changeOf } = comparison
  const isCode = (project: Project, file: string) =>
    project.graph.documents.has(file) &&
    (project.isScanned(file) || (!isMarkdown(file) && withoutGuides(governorsOf(project.graph, file)).length > 0))

  return [...past.changed].sort(byCodeUnit).flatMap((file): ChangedFile | [] => {
    const was = oldName(file)
    if (isCode(now, file)) {
      const change = past.project.graph.documents.has(was) ? 'changed' : 'added'
      const isSame = change === 'changed' && was === file && now.isScanned(file) && !changeOf(file)!.isChanged
      return isSame ? [] : { file, ...(was !== file && { was }), change, ...findRules(comparison, file) }
    }
    if (past.moves.has(file) || now.graph.documents.has(file) || !isCode(past.project, file)) return []
    return {
      file,
      change: 'removed',
      targets: listTargets(withoutGuides(governorsOf(past.project.graph, file)), nameToday),
      pieces: [],
    }
  })
}

const groupBySubject = (links: AnnotationLink[], { subjectOf }: SourceVersion) =>
  groupBy(links, ({ annotation }) => subjectOf(annotation))

const isAround = (outer: Declaration, inner: Declaration): boolean =>
  outer !== inner && contains(outer.span, inner.span)

function findRules(
  { now, past, oldName, nameToday, changeOf }: Comparison,
  file: string,
): Pick<ChangedFile, 'targets' | 'pieces'> {
  const { before, after, changed } = changeOf(file)!
  const links = groupBySubject(now.graph.annotationsIn(file), after)
  const oldLinks = groupBySubject(past.project.graph.annotationsIn(oldName(file)), before)
  const targets = listTargets([...(links.get(undefined) ?? []), ...withoutGuides(now.graph.scopes.matchesFor(file))])

  // A change in an annotated method is listed once, under the method, together with the links of its class.
  const linked = [...changed].filter((declaration) => links.has(declaration))
  const pieces = linked
    .filter((outer) => !linked.some((inner) => isAround(outer, inner)))
    .map((declaration): ChangedPiece => {
      const around = linked.filter((outer) => isAround(outer, declaration)).reverse()
      const all = [declaration, ...around].flatMap((subject) => links.get(subject)!)
      return {
        symbol: declaration.name ?? null,
        line: all[0]!.annotation.line,
        change: 'changed',
        targets: listTargets(all),
      }
    })

  const names = new Set(after.declarations.map(({ name }) => name))
  const removed = [...oldLinks].flatMap(([subject, own]): ChangedPiece | [] =>
    subject?.name && !names.has(subject.name)
      ? { symbol: subject.name, line: own[0]!.annotation.line, change: 'removed', targets: listTargets(own, nameToday) }
      : [],
  )

  // In a file whose links are all on single declarations, the changed declarations without a link are listed too.
  const isOutermost = (inner: Declaration) => ![...changed].some((outer) => isAround(outer, inner))
  const isUnlinked = (outer: Declaration) => !linked.some((inner) => contains(outer.span, inner.span))
  const unlinked = (targets.length === 0 && links.size > 0 ? [...changed] : [])
    .filter((declaration) => declaration.name && isUnlinked(declaration) && isOutermost(declaration))
    .map(({ name, span }): ChangedPiece => ({ symbol: name!, line: span[0] + 1, change: 'changed', targets: [] }))
  return { targets, pieces: [...pieces, ...removed, ...unlinked] }
}
