import { type Artifact, isClosed, UNFOLLOWED_KEYS } from '../model/artifact.ts'
import { append, groupBy } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import { indexAnnotations, toEdge } from './annotation-index.ts'
import { resolveConfigLinks } from './config-links.ts'
import { orderDuplicates } from './duplicates.ts'
import type { Edge, Graph, GraphInputs, ResolvedAnnotation, ResolvedLink } from './graph.ts'
import { findRetired } from './retirement.ts'
import { type GlobTable, matchScopes } from './scopes.ts'
import { createResolver, idKey } from './targets.ts'

/** Links a project's artifacts and annotations. `earlier` is the last graph's table, reused if the globs are the same. */
export function buildGraph(inputs: GraphInputs, earlier?: GlobTable): Graph {
  const { files, documents } = inputs
  const byId = [...groupBy(inputs.artifacts, duplicateKey).values()].map(orderDuplicates)
  const unique = byId.map(([first]) => first!)
  const resolve = createResolver(unique, documents)

  const references = unique.flatMap((from) =>
    from.links.map((link): ResolvedLink => ({ from, link, found: resolve(link.value, from.file) })),
  )
  const comments = [...inputs.annotations].flatMap(([file, inFile]) =>
    inFile.map((annotation): ResolvedAnnotation => ({ file, annotation, found: resolve(annotation.target, file) })),
  )
  const configLinks = resolveConfigLinks(inputs.configLinks, resolve)

  const retirement = findRetired(unique, references)
  const work = groupWork(unique, references)
  const closedWork = new Set([...work].flatMap(([task, items]) => (isClosed(task) ? items : [])))
  const isInactive = (artifact: Artifact) =>
    retirement.isRetired(artifact) || isClosed(artifact) || closedWork.has(artifact)

  const edges = new Map<Artifact, Edge[]>()
  const linkers = new Map<Artifact, Artifact[]>()
  const connect = (from: Artifact, edge: Edge) => {
    append(edges, from, edge)
    append(linkers, edge.to, from)
  }
  for (const { from, link, found } of references) {
    const edge = !UNFOLLOWED_KEYS.includes(link.key) && toEdge(found)
    if (!edge) continue
    connect(from, edge)
    const isAboutSpec = /^specs?$/.test(link.key) && /^(decision|norm)$/.test(from.type) && edge.to.type === 'spec'
    // A decision or norm that names a spec also belongs in that spec's bundles, so this link is followed both ways.
    if (isAboutSpec && !retirement.isRetired(from)) connect(edge.to, { to: from })
  }

  const annotated = [...comments, ...configLinks].flatMap(({ found }) => toEdge(found)?.to ?? [])
  const linked = [...linkers.keys(), ...annotated].filter(({ type }) => type === 'doc')
  const scopes = matchScopes(
    unique.filter((artifact) => !retirement.isRetired(artifact)),
    inputs.configLinks,
    files,
    earlier,
  )
  const { listAll, ...annotationLookups } = indexAnnotations(comments, configLinks, scopes.table)
  return {
    ...retirement,
    ...annotationLookups,
    files,
    documents,
    links: references,
    comments,
    configLinks,
    get annotations() {
      return listAll()
    },
    resolve,
    isInactive,
    duplicates: byId.filter((group) => group.length > 1),
    artifacts: [...new Set([...unique, ...linked])].sort((a, b) => byCodeUnit(a.id, b.id)),
    alwaysOn: unique.filter(({ type, always }) => always || type === 'identity'),
    scopes,
    linksOf: (artifact) => edges.get(artifact) ?? [],
    linkersOf: (artifact) => [...new Set(linkers.get(artifact))],
    workOf: (task) => work.get(task) ?? [],
  }
}

/** Artifacts with the same key are duplicates. Letter case counts only in a document's ID, which is its path. */
const duplicateKey = ({ id, type }: Artifact): string => (type === 'doc' ? `/${id}` : idKey(id))

/** The plans, proposals and logs of each task, oldest first. */
function groupWork(artifacts: Artifact[], references: ResolvedLink[]): Map<Artifact, Artifact[]> {
  const tasks = new Map(artifacts.filter(({ type }) => type === 'task').map((task) => [idKey(task.id), task]))
  const named = new Map(references.filter(({ link }) => link.key === 'task').map(({ from, found }) => [from, found]))
  const work = new Map<Artifact, Artifact[]>()
  for (const artifact of artifacts.filter(({ task }) => task).sort(byAge)) {
    const found = named.get(artifact)
    const task = found?.kind === 'artifact' ? found.artifact : tasks.get(idKey(artifact.task!))
    if (task) append(work, task, artifact)
  }
  return work
}

/** Numbers within a session or a name compare as numbers: `LOG-10` comes after `LOG-9`. */
function byAge(a: Artifact, b: Artifact): number {
  const keys = ({ date = '', time = '', session = '', file }: Artifact) =>
    [date, time, session, file.slice(file.lastIndexOf('/')), file].map((key) =>
      key.replace(/\d+/g, (digits) => digits.padStart(12, '0')),
    )
  const others = keys(b)
  return keys(a).reduce((order, key, index) => order || byCodeUnit(key, others[index]!), 0)
}
