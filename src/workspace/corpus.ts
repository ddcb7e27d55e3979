// Builds the search corpus from every artifact and the project's other Markdown. Its index is cached in segments: see
// search-segments.ts.
import { type Artifact, CONTEXTIA_FOLDER, isMarkdown } from '../model/artifact.ts'
import { digest } from '../model/digest.ts'
import { LIMITS } from '../model/limits.ts'
import { getOrCreate, lazy, type Store } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import { isWithin } from '../model/paths.ts'
import { parseDocument } from '../parse/artifact.ts'
import { blankManagedBlock } from '../parse/managed-block.ts'
import type { Corpus, CorpusDocument } from '../rank/corpus.ts'
import { readDocumentText } from '../rank/passages.ts'
import { buildSegment, openIndex, type SectionIndex } from '../rank/section-index.ts'
import { adjustWeight, kindOfPage, weightOfArtifact, weightOfFile } from '../rank/standing.ts'
import { createTermReader, type TermReader } from '../rank/terms.ts'
import { checkDeadline } from './deadline.ts'
import type { Files } from './files.ts'
import { digestMarkdown, readMarkdown } from './parsed-files.ts'
import type { Project } from './project.ts'
import { createReader } from './reader.ts'
import { openSearchCache } from './search-cache.ts'
import {
  decodeSegment,
  encodeSegment,
  openSegmentFolder,
  planSegments,
  type SegmentDocument,
  type SegmentPlan,
  type StoredSegment,
} from './search-segments.ts'

interface ListedDocument extends SegmentDocument {
  /** Undefined if the file is not in the graph. */
  artifact: Artifact | undefined
}

interface CorpusReader {
  read(project: Project): Corpus
  measureUnindexed(project: Project): number
}

/** One reader for each compiler. The key is `files`, which all of a compiler's projects share. */
const readers = new WeakMap<Files, CorpusReader>()
const readerFor = ({ files }: Project) => getOrCreate(readers, files, () => createCorpusReader(files))

/** The project's corpus. It first indexes any documents that are new or have changed. */
export const readCorpus = (project: Project): Corpus => readerFor(project).read(project)

/** How many characters of Markdown `readCorpus` would have to index first. */
export const measureUnindexed = (project: Project): number => readerFor(project).measureUnindexed(project)

/**
 * Plain Markdown is in the graph only if something links it, and the hook may scan just one source file for links. So
 * it is always indexed from its file, and every command gets the same segments.
 */
const isPlain = (artifact: Artifact | undefined): boolean => !artifact || (artifact.type === 'doc' && !artifact.preset)

function createCorpusReader(files: Files): CorpusReader {
  const folder = openSegmentFolder(files.root)
  // Digests are cached by file version (inode, size and times), so that a warm search opens only the documents that it
  // finds.
  const versions = openSearchCache(files.root, 'search-versions')
  const readByVersion = createReader(files, versions)
  const descriptions = new WeakMap<Artifact, SegmentDocument>()
  const plans = new WeakMap<Project, SegmentPlan<ListedDocument>[]>()
  const corpora = new WeakMap<Project, Corpus>()
  let loaded = new Map<string, StoredSegment>()
  let last: { key: string; index: SectionIndex } | undefined

  /** A file that can't be read is left out. If it is an artifact, the compiler has reported it. */
  function describeFile({ layout }: Project, file: string): SegmentDocument | undefined {
    const request = { file: layout.actual.get(file) ?? file, purpose: file, maxBytes: LIMITS.artifactBytes }
    const result = readByVersion(request, (text) =>
      text === undefined ? null : { size: text.length, digest: digestMarkdown(file, 'search', text) },
    )
    return 'value' in result && result.value ? { file, ...result.value } : undefined
  }

  function plan(project: Project): SegmentPlan<ListedDocument>[] {
    const { artifacts, files: all } = project.graph
    const byFile = new Map(artifacts.map((artifact) => [artifact.file, artifact]))
    const others = all.filter((file) => isMarkdown(file) && !byFile.has(file) && !isWithin(file, CONTEXTIA_FOLDER))
    const searched = [...artifacts.flatMap(({ file, opaque }) => (opaque ? [] : file)), ...others].sort(byCodeUnit)
    const documents = searched.flatMap((file) => {
      const artifact = byFile.get(file)
      const description = isPlain(artifact)
        ? describeFile(project, file)
        : getOrCreate(descriptions, artifact!, () => describeArtifact(artifact!))
      return description ? { ...description, artifact } : []
    })
    versions.save()
    return planSegments(documents)
  }
  const planOf = (project: Project) => getOrCreate(plans, project, () => plan(project))

  function parseFile({ layout }: Project, file: string, cache: Store<string, unknown>) {
    const parse = (text: string) => ({ artifact: parseDocument(file, blankManagedBlock(text)), diagnostics: [] })
    const place = { file, actual: layout.actual.get(file) ?? file }
    const parsed = readMarkdown({ read: createReader(files, new Map()), cache }, place, 'search', parse)
    return { artifact: parsed.artifact ?? parse('').artifact, digest: parsed.digest }
  }

  function index(project: Project, { name, documents }: SegmentPlan<ListedDocument>, reader: TermReader): Buffer {
    const parses = new Map<string, unknown>()
    const parsed = documents.map(({ file, artifact, digest }) =>
      isPlain(artifact) ? parseFile(project, file, parses) : { artifact: artifact!, digest },
    )
    const segment = buildSegment(parsed.map(({ artifact }) => readDocumentText(artifact, reader)))
    const kinds = parsed.map(({ artifact }) => kindOfPage(artifact))
    const bytes = encodeSegment(segment, kinds, parses)
    // A segment is named by its documents' digests. If one has changed since it was listed, the name is wrong, so the
    // segment is not stored.
    if (parsed.every(({ digest }, at) => digest === documents[at]!.digest)) folder.write(name, bytes)
    return bytes
  }

  function read(project: Project): Corpus {
    const { graph, onProgress } = project
    const planned = planOf(project)
    const reader = createTermReader()
    const segments = new Map<string, StoredSegment>()
    const documents: CorpusDocument[] = []
    const total = planned.reduce((sum, one) => sum + one.documents.length, 0)
    for (const one of planned) {
      checkDeadline()
      const stored = loaded.get(one.name) ?? decodeSegment(folder.read(one.name) ?? index(project, one, reader))
      segments.set(one.name, stored)
      for (const [at, { file, artifact }] of one.documents.entries()) {
        const weight = artifact ? weightOfArtifact(artifact, graph) : weightOfFile(file, graph)
        documents.push({
          file,
          type: artifact?.type ?? 'doc',
          weight: adjustWeight(weight, stored.kinds[at]!),
          read: lazy(() => artifact ?? parseFile(project, file, stored.parses).artifact),
        })
      }
      onProgress?.(documents.length, total, 'Indexing documents')
    }
    folder.prune(new Set(segments.keys()))
    loaded = segments
    const key = [...segments.keys()].join()
    if (last?.key !== key) last = { key, index: openIndex(Array.from(segments.values(), ({ segment }) => segment)) }
    return { documents, index: last.index, reader }
  }

  return {
    read: (project) => getOrCreate(corpora, project, () => read(project)),
    measureUnindexed(project) {
      const stored = new Set(folder.list())
      const missing = planOf(project).filter(({ name }) => !stored.has(name) && !loaded.has(name))
      return missing.flatMap(({ documents }) => documents).reduce((sum, { size }) => sum + size, 0)
    },
  }
}

const describeArtifact = ({ file, type, title, summary, tags, triggers, body }: Artifact): SegmentDocument => ({
  file,
  size: body.length,
  digest: digest(JSON.stringify([file, type, title, summary, tags, triggers]) + body),
})
