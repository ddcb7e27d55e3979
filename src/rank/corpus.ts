// The corpus: all the documents that search and `suggest` look through, and their index.
import type { Artifact, ArtifactType } from '../model/artifact.ts'
import type { SectionIndex } from './section-index.ts'
import type { TermReader } from './terms.ts'

export interface CorpusDocument {
  file: string
  type: ArtifactType
  /** From 0 to 1: a spec counts more than a plan or an archived page. See standing.ts. */
  weight: number
  /** May read the file from disk, so call it only for the few documents that a search has found. */
  read: () => Artifact
}

export interface Corpus {
  documents: CorpusDocument[]
  index: SectionIndex
  reader: TermReader
}
