// Reads all that can be searched: every artifact, and the project's other Markdown.
import { type Artifact, CONTEXTIA_FOLDER, isMarkdown } from '../model/artifact.ts'
import { digest } from '../model/digest.ts'
import { LIMITS } from '../model/limits.ts'
import { getOrCreate, lazy } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import { isWithin } from '../model/paths.ts'
import { parseDocument } from '../parse/artifact.ts'
import { blankManagedBlock } from '../parse/managed-block.ts'
import type { Corpus, CorpusDocument } from '../rank/corpus.ts'
import { type DocumentText, readDocumentText } from '../rank/passages.ts'
import { buildIndex, openIndex, type SectionIndex, type StoredIndex } from '../rank/section-index.ts'
import { adjustWeight, kindOfPage, type PageKind, weightOfArtifact, weightOfFile } from '../rank/standing.ts'
import { createTermReader } from '../rank/terms.ts'
import type { Files } from './files.ts'
import { type Parsing, readMarkdown } from './parsed-files.ts'
import type { Project } from './project.ts'
import { createReader } from './reader.ts'
import { openSearchCache } from './search-cache.ts'
import { noteIndexed } from './search-readiness.ts'

interface Listed extends CorpusDocument {
  /** Stands for all that the index holds of it. */
  digest: string
}

/** What is kept of a document, so that a warm search need not open it. */
interface Description {
  digest: string
  kind: PageKind
}

/** One for each compiler, whose projects all share its `files`. */
const readers = new WeakMap<Files, (project: Project) => Corpus>()

export const readCorpus = (project: Project): Corpus =>
  getOrCreate(readers, project.files, () => createCorpusReader(project.files))(project)

function createCorpusReader(files: Files): (project: Project) => Corpus {
  const outlines = openSearchCache(files.root, 'search-outlines')
  const parsing: Parsing = { read: createReader(files, new Map()), cache: outlines }
  // Digests are kept by a file's version, so that a warm search opens only the documents that it finds.
  const versions = openSearchCache(files.root, 'search-versions')
  const readByVersion = createReader(files, versions)
  const digests = new WeakMap<Artifact, Description>()
  const corpora = new WeakMap<Project, Corpus>()
  let last: { key: string; index: SectionIndex } | undefined

  function listArtifact({ graph }: Project, artifact: Artifact): Listed {
    const { file, type } = artifact
    const { digest: key, kind } = getOrCreate(digests, artifact, () => describe(artifact))
    return {
      file,
      type,
      weight: adjustWeight(weightOfArtifact(artifact, graph), kind),
      read: () => artifact,
      digest: key,
    }
  }

  /** A file that nothing links and that can't be read is left out: it is no fault of the project. */
  function listFile({ graph, layout }: Project, file: string): Listed | [] {
    const actual = layout.actual.get(file) ?? file
    const parse = (text: string) => ({ artifact: parseDocument(file, blankManagedBlock(text)), diagnostics: [] })
    const read = lazy(() => readMarkdown(parsing, { file, actual }, 'document', parse).artifact ?? parse('').artifact)
    const request = { file: actual, purpose: file, maxBytes: LIMITS.artifactBytes }
    const result = readByVersion(request, (text) => (text === undefined ? null : describe(read())))
    if (!('value' in result) || !result.value) return []
    const { digest: key, kind } = result.value
    return { file, type: 'doc', weight: adjustWeight(weightOfFile(file, graph), kind), read, digest: key }
  }

  function listDocuments(project: Project): Listed[] {
    const { artifacts, files: all } = project.graph
    const known = new Set(artifacts.map(({ file }) => file))
    const others = all.filter((file) => isMarkdown(file) && !known.has(file) && !isWithin(file, CONTEXTIA_FOLDER))
    // In an order that linking a document does not change, so that the index stays current.
    return [
      ...artifacts.filter(({ opaque }) => !opaque).map((artifact) => listArtifact(project, artifact)),
      ...others.flatMap((file) => listFile(project, file)),
    ].sort((a, b) => byCodeUnit(a.file, b.file))
  }

  function indexDocuments(documents: Listed[]): StoredIndex {
    const cache = openSearchCache<DocumentText>(files.root, 'search-passages')
    const reader = createTermReader()
    const texts = documents.map(({ digest: key, read }) => {
      // Read in any case, since the cache of outlines keeps only what is used.
      const artifact = read()
      return getOrCreate(cache, key, () => readDocumentText(artifact, reader))
    })
    cache.save()
    outlines.save()
    return buildIndex(texts)
  }

  function read(project: Project): Corpus {
    const documents = listDocuments(project)
    versions.save()
    const key = digest(documents.map((document) => document.digest).join())
    if (last?.key !== key) {
      const indexes = openSearchCache<StoredIndex>(files.root, 'search-index')
      last = { key, index: openIndex(getOrCreate(indexes, key, () => indexDocuments(documents))) }
      indexes.save()
    }
    noteIndexed(project)
    return { documents, index: last.index, reader: createTermReader() }
  }

  return (project) => getOrCreate(corpora, project, () => read(project))
}

const describe = (artifact: Artifact): Description => ({ digest: digestContent(artifact), kind: kindOfPage(artifact) })

const digestContent = ({ file, title, summary, tags, triggers, body }: Artifact): string =>
  digest(JSON.stringify([file, title, summary, tags, triggers]) + body)
