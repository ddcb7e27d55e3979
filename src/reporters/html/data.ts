// The data of the report page. Whatever is needed in many places is stored once, and referred to by its position in a
// list.
import type { PublicDiagnostic } from '../../checks/checks.ts'
import type { CoverageFigures } from '../../features/coverage/coverage.ts'
import type { UncountedReason } from '../../features/coverage/unlinked.ts'
import type { RunSummary } from '../../features/test-run.ts'
import type { Artifact, ArtifactType, Section } from '../../model/artifact.ts'
import type { Depth } from '../../model/output.ts'
import type { Outcome } from '../../model/test.ts'

/** Positions in `paragraphs`, which give the text when joined by blank lines. */
export type ParagraphList = number[]

/** An artifact, or a file with its path as ID. A file that is an artifact is one subject. */
export interface PageSubject {
  id: string
  type: ArtifactType | 'file'
  /** None if it would only repeat the ID. */
  title?: string | undefined
  status?: string | undefined
  summary?: string | undefined
  file?: string
  /** Retired or closed. */
  past?: boolean
  uncounted?: UncountedReason | undefined
  body?: ParagraphList
  /** What a target can name in it. The spans count the lines of `body`. */
  sections?: Section[]
  taskBundle?: number | undefined
  fileBundle?: number | undefined
  /** Whether an artifact governs its file. Set only for a project file outside `.contextia/`. */
  governed?: boolean
  /** Its file is scanned for annotations. */
  isSource?: boolean
}

/** The position of an artifact, or of a file by its path, among the subjects. */
export type Locate = (subject: Artifact | string) => number

/** Two subjects, and the key or tag that links them. */
export type GraphEdge = [from: number, to: number, label: string]

/** An edge from each of some subjects to each of some others, by a match of `paths`. */
export type PathEdges = [from: number[], to: number[]]

/** A place in the code that links a spec. `file` is the position of its subject. */
export interface Site {
  file: number
  line: number
  symbol: string | null
  /** Set if the link is not a comment in the file: it comes from the config, or the document's text names the file. */
  madeBy?: 'config' | 'text' | undefined
  /** For a test: what it did in the run, or `skipped` if it never runs. */
  outcome?: Outcome | undefined
}

/** A subject, or one of its sections. */
export interface PageTarget {
  subject: number
  section?: string | undefined
}

export interface CodeAndTests {
  code: Site[]
  tests: Site[]
  skipped: Site[]
  isTested: boolean
  /** Only with a test run, and if a test links it. */
  outcome?: Outcome | undefined
}

/** A section is what stands under a heading. An item is a requirement, list item or table row. */
export interface PartCoverage extends CodeAndTests {
  kind: 'section' | 'item'
  name: string
  /** Its name in a link. */
  section?: string | undefined
}

/** A link that `suggest` proposes. */
export interface PageCandidate {
  file: number
  target: string
  score: number
  reasons: string[]
}

export interface SpecCoverage extends CodeAndTests {
  spec: number
  /** In the order of the text. */
  parts: PartCoverage[]
  /** The annotations that name a section which it lacks. */
  broken: Site[]
  /** Only if no code names it. Best first. */
  candidates?: PageCandidate[] | undefined
}

export interface PageItem {
  subject: number
  depth: Depth
  /** If the budget shortened it or left it out: the depth and size that it would have with enough room. */
  uncut?: { depth: Depth; size: number } | undefined
  size: number
  why: string
  text: ParagraphList
}

/** One of the lists that end a bundle. */
export interface PageListing {
  heading: string
  /** 0 if it was dropped. */
  size: number
  shown: number
  total: number
  /** With more room, it would show more. */
  isCut: boolean
}

export interface PageBundle {
  /** None if it is not written. */
  name?: string | undefined
  /** The required artifacts that it can't hold. If there are any, it has no text. */
  overflow: number[]
  /** The items that have aged, so that a live answer has other text today. */
  aged: { subject: number; cause: 'expired' | 'old handoff' }[]
  size: number
  budget: number
  opening: string
  items: number[]
  closing: ParagraphList
  listings: PageListing[]
}

export interface PageProblem extends Omit<PublicDiagnostic, 'code'> {
  code: string
  frame: string
  /** The document that it is about. */
  about?: PageTarget | undefined
}

export interface PageDocumentToMend {
  file: string
  /** An agent loads it by itself, or a link gives it to one. */
  isForAgents: boolean
  findings: PageProblem[]
}

export interface PageRun extends RunSummary {
  targets: { target: string; outcome: Outcome; about: PageTarget | undefined }[]
}

export interface PageData {
  name: string
  /** Artifacts in reading order, then files. */
  subjects: PageSubject[]
  edges: GraphEdge[]
  pathEdges: PathEdges[]
  coverage: SpecCoverage[]
  figures: CoverageFigures
  results?: PageRun | undefined
  /** Whether anyone has written a link: in a comment or in the config. */
  hasLinks: boolean
  /** The annotation prefix, by default `@`. */
  prefix: string
  /** Of the source files without a link, how many were searched for candidates. */
  searched: { files: number; of: number }
  bundles: PageBundle[]
  /** The bundle that is `index.md`. */
  overview: number
  items: PageItem[]
  paragraphs: string[]
  /** The worst first. */
  problems: PageProblem[]
  /** The most pressing first. */
  toMend: PageDocumentToMend[]
  accepted: number
  /** How many errors stop a build. */
  buildErrors: number
}
