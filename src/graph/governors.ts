// What governs a file: the artifacts whose `paths` describe it, and those that its annotations name.
import { KINDS } from '../model/artifact.ts'
import type { AnnotationLink, Graph } from './graph.ts'
import type { PathMatch } from './scopes.ts'

export type Governor = PathMatch | AnnotationLink

/** The file need not exist. An artifact may be in the list more than once. */
export const governorsOf = (graph: Graph, file: string): Governor[] => [
  ...graph.scopes.matchesFor(file),
  ...graph.annotationsIn(file),
]

/** The governors of several files. Files that match the same globs share one list, which is included once. */
export function governorsOfAll(graph: Graph, files: string[]): Governor[] {
  const lists = new Set<Governor[]>()
  for (const file of files) lists.add(graph.scopes.matchesFor(file)).add(graph.annotationsIn(file))
  return [...lists].flat()
}

export const isGoverned = (graph: Graph, file: string): boolean =>
  graph.scopes.matchesFor(file).length > 0 || graph.annotationsIn(file).length > 0

/** Whether the governor is a guide or rule that states no scope, and so applies to the whole project. */
export const isForAllFiles = (governor: Governor): boolean =>
  'scope' in governor && governor.scope.isImplied === true && governor.scope.value === '**'

/** A file's annotations, without those that only repeat what the artifact's own `paths` already say. */
export const annotationsBeyondPaths = (graph: Graph, file: string): AnnotationLink[] =>
  graph
    .annotationsIn(file)
    .filter(({ to, section }) => section || !KINDS[to.type].governs || !graph.scopes.covers(to, file))
