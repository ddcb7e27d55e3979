// Finds the unlinked documents that should count in coverage. The graph has only linked documents and those of a
// source, so coverage measured on it alone would look complete.
import type { Graph } from '../../graph/graph.ts'
import { isImplicit } from '../../graph/implicit-links.ts'
import { type Artifact, CONTEXTIA_FOLDER, isMarkdown } from '../../model/artifact.ts'
import { LIMITS } from '../../model/limits.ts'
import { getOrCreate, groupBy } from '../../model/maps.ts'
import { isWithin, parentOf } from '../../model/paths.ts'
import { parseDocument } from '../../parse/artifact.ts'
import { DOCUMENT_WEIGHT, weightOfFile } from '../../rank/standing.ts'
import type { Files } from '../../workspace/files.ts'
import type { Project } from '../../workspace/project.ts'
import { createReader, type Reader } from '../../workspace/reader.ts'

/** Why an unlinked Markdown file is not counted as a spec. All but `unreadable` are judged by its path. */
export type UncountedReason = 'general' | 'planned' | 'past' | 'unreadable'

export interface Unlinked {
  /** The documents that the declared graph lacks, but that a comment cites or that lie beside linked ones. */
  outsideGraph: Artifact[]
  /** The unlinked documents, from `outsideGraph` or from a source, that do not count as specs, with the reason. */
  uncounted: Map<string, UncountedReason>
}

/** A table of contents, a partial, or a page about the whole project. */
const NO_SPEC =
  /\/(([._][^/]*|readme|index|summary|agents?|claude|gemini|contributing|security|support|governance)\.\w+)$/i

/**
 * A key shared by files of one name in sibling folders, such as `specs/loans/spec.md` and `specs/fines/spec.md`.
 * Folders directly in the root don't count as siblings.
 */
const cousinKey = (file: string): string | undefined =>
  parentOf(parentOf(file)) ? `${parentOf(parentOf(file))}*/${file.slice(parentOf(file).length)}` : undefined

/** `graph` has the implicit links too. */
export function findUnlinked(project: Project, graph: Graph): Unlinked {
  // Only naming a source file, as a README may, does not make a document linked.
  const isLinked = (document: Artifact) =>
    graph.annotationsOf(document).some((link) => !isImplicit(link) || link.how === 'cited') ||
    graph.linkersOf(document).length > 0
  const declared = new Set(project.graph.artifacts)
  const implied = new Map(graph.artifacts.filter((one) => !declared.has(one)).map((one) => [one.file, one]))
  const cited = [...implied.values()].filter(isLinked)
  const inGraph = [...declared, ...cited].filter(({ type, opaque }) => type === 'doc' && !opaque)
  const known = new Set([...declared, ...cited].map(({ file }) => file))
  const others = graph.files.filter((file) => isMarkdown(file) && !known.has(file) && !isWithin(file, CONTEXTIA_FOLDER))

  const named = listBrokenTargets(graph)
  const linked = [...inGraph.filter(isLinked).map(({ file }) => file), ...named]
  const [byFolder, cousins] = [groupBy(linked, parentOf), new Set(linked.flatMap((file) => cousinKey(file) ?? []))]
  // Plans weigh less than documents and are normally not counted. In a folder where code links a plan, the others count
  // too.
  const leastWeights = new Map(
    [...byFolder].map(([folder, files]) => [
      folder,
      files.reduce((least, file) => Math.min(least, weightOfFile(file, graph)), DOCUMENT_WEIGHT),
    ]),
  )
  const isCousin = (file: string) => cousins.has(cousinKey(file) ?? '')
  const pagesIn = groupBy(graph.files.filter(isMarkdown), parentOf)
  const changelogWeight = weightOfFile('CHANGELOG.md', graph)

  /** `source` is the folder of the source that holds the file, if one does. */
  function findReason(file: string, source?: string): UncountedReason | undefined {
    if (named.has(file) || file === source) return undefined
    const [folder, weight] = [parentOf(file), weightOfFile(file, graph)]
    // The same goes for a source such as `docs/plans`, which was added for its plans.
    const sourceWeight = source ? weightOfFile(`${source}/page.md`, graph) : DOCUMENT_WEIGHT
    if (weight < Math.min(leastWeights.get(folder) ?? DOCUMENT_WEIGHT, sourceWeight))
      return weight > changelogWeight ? 'planned' : 'past'
    // Alone in its folder, `docs/billing/README.md` is the document about billing.
    const isAboutFolder = !!source && folder !== `${source}/` && pagesIn.get(folder)?.length === 1
    return NO_SPEC.test(`/${file}`) && !isCousin(file) && !isAboutFolder ? 'general' : undefined
  }

  const result: Unlinked = { outsideGraph: cited, uncounted: new Map() }
  for (const { file } of inGraph.filter((one) => !isLinked(one) && !graph.isRetired(one))) {
    const reason = findReason(file, findSourceFolder(project, file))
    if (reason) result.uncounted.set(file, reason)
  }
  for (const file of others.filter((file) => byFolder.has(parentOf(file)) || isCousin(file))) {
    const document = implied.get(file) ?? readDocument(project, file)
    const reason = document ? findReason(file) : 'unreadable'
    if (document) result.outsideGraph.push(document)
    if (reason) result.uncounted.set(file, reason)
  }
  return result
}

/** The folder of the innermost source that contains the file. */
const findSourceFolder = ({ config }: Project, file: string): string | undefined =>
  config.sources
    .map(({ path }) => path)
    .filter((path) => isWithin(file, path))
    .sort((a, b) => b.length - a.length)[0]

/** One for each compiler, so that a dev server parses a document again only when it has changed. */
const readers = new WeakMap<Files, Reader>()

/** Reads a document without the graph, which would report an unreadable file. That is no error if nothing links it. */
function readDocument({ files, layout }: Project, file: string): Artifact | undefined {
  const read = getOrCreate(readers, files, () => createReader(files, new Map()))
  const request = { file: layout.actual.get(file) ?? file, purpose: file, maxBytes: LIMITS.artifactBytes }
  const result = read(request, (text) => (text === undefined ? undefined : parseDocument(file, text)))
  return 'value' in result ? result.value : undefined
}

/** The documents that some link names with a `#section` that does not exist. */
const listBrokenTargets = ({ comments, configLinks, links }: Graph): Set<string> =>
  new Set(
    [...comments, ...configLinks, ...links].flatMap(({ found }) =>
      found.kind === 'artifact' && found.missing === '#' && found.artifact.type === 'doc' ? found.artifact.file : [],
    ),
  )
