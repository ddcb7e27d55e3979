// The annotations from comments and those from the config, by file and by artifact.
import { getOrCreate, groupBy, lazy } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import { matchConfigLinks } from './config-links.ts'
import type { AnnotationLink, Edge, Graph, ResolvedAnnotation, ResolvedConfigLink } from './graph.ts'
import type { GlobTable } from './scopes.ts'
import type { Resolution } from './targets.ts'

const NO_LINKS: AnnotationLink[] = []

/**
 * The edge for a resolved target. An unknown `#section` gives none. An unknown label after `.` or `/` may be free text,
 * so it links the whole artifact.
 */
export function toEdge(found: Resolution): Edge | undefined {
  return found.kind === 'artifact' && found.missing !== '#' ? { to: found.artifact, section: found.section } : undefined
}

function toLinks(annotations: ResolvedAnnotation[]): AnnotationLink[] {
  const links: AnnotationLink[] = []
  for (const { file, annotation, found } of annotations) {
    const edge = toEdge(found)
    if (edge) links.push({ to: edge.to, section: edge.section, file, annotation })
  }
  return links
}

interface AnnotationIndex extends Pick<Graph, 'annotationsIn' | 'annotationsOf'> {
  listAll: () => ResolvedAnnotation[]
}

/** The config's links are matched against all files lazily, since the bundle of a single file does not need that. */
export function indexAnnotations(
  comments: ResolvedAnnotation[],
  configLinks: ResolvedConfigLink[],
  table: GlobTable,
): AnnotationIndex {
  const live = configLinks.filter(({ found }) => found.kind === 'url' || toEdge(found))
  const configLinksOf = matchConfigLinks(live, table)
  const fromConfig = (file: string) => configLinksOf(file).map(({ annotation, found }) => ({ file, annotation, found }))
  const listAll = lazy(() =>
    live.length === 0
      ? comments
      : [...table.files.flatMap(fromConfig), ...comments].sort((a, b) => byCodeUnit(a.file, b.file)),
  )

  const commentsByFile = groupBy(toLinks(comments), ({ file }) => file)
  const joined = new Map<string, AnnotationLink[]>()
  const byArtifact = lazy(() => groupBy(toLinks(listAll()), ({ to }) => to))
  return {
    listAll,
    annotationsIn(file) {
      const own = commentsByFile.get(file) ?? NO_LINKS
      if (configLinksOf(file).length === 0) return own
      return getOrCreate(joined, file, () => [...toLinks(fromConfig(file)), ...own])
    },
    annotationsOf: (artifact) => byArtifact().get(artifact) ?? [],
  }
}
