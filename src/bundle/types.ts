import type { Graph } from '../graph/graph.ts'
import type { ImplicitLinks } from '../graph/implicit-links.ts'
import type { Artifact, Section, Span } from '../model/artifact.ts'
import type { AskedDepth, Config } from '../model/config.ts'
import type { Content, Depth, Reason } from '../model/output.ts'

/** A graph as of one day; without a date nothing ages. */
export interface View {
  graph: Graph
  config: Config
  date: string | undefined
  /** Without it, only declared links count. */
  implicitLinks?: ImplicitLinks | undefined
}

/** What `context --explain` sums up by: the work at hand, lasting knowledge, or earlier sessions. */
export type Layer = 'working' | 'semantic' | 'episodic'

/** Only a live answer holds an artifact because the place asked about lies in it, or because search found it. */
export type LiveReason = Reason | 'place' | 'search'

/** Who asks for a part of an artifact, in the order in which they are served. */
export const CLAIMANTS = ['place', 'header', 'convention', 'link', 'search'] as const
export type Claimant = (typeof CLAIMANTS)[number]

/** A request for room. Without a section, it is for the whole artifact. */
export interface Claim {
  by: Claimant
  section: Section | undefined
  /** For a convention: the lines of one rule, in place of its whole section. */
  parts?: Span[]
  /** Among the claims of one claimant, the lowest is served first. */
  order: number
}

/** Why an artifact is in a bundle. */
export interface InclusionReason {
  reason: LiveReason
  via: string[]
  /** Nearer items are served first when room is short. */
  distance: number
  layer: Layer
}

/** An artifact that belongs in a bundle, before the budget has had its say. */
export interface Choice extends InclusionReason {
  artifact: Artifact
  asked: AskedDepth | 'sections'
  /** Those that links name or that come with any link, even if another link asks for the whole. In the text's order. */
  sections: Section[]
  /** What is served before any summary. */
  claims: Claim[]
  /** Its sections come without its opening text and its facts: the reader has those, or did not ask for the artifact. */
  isBare?: boolean
  /** Served before the rest: `required` is never shortened, `core` only if it must be. */
  pin?: 'required' | 'core' | undefined
  /** A fact about the artifact that only the graph knows. */
  note?: string | undefined
}

/** One artifact at one depth, in its wrapper. */
export interface Rendering {
  depth: Depth
  /** The lines of the body that it holds, besides the headings above them. */
  spans: Span[]
  /** Which of the headings that it leaves out it names: those that were asked for, or the others too. */
  rest: 'none' | 'asked' | 'all'
  pieces: Content
  size: number
  /** The same for the same artifact, depth and lines, whatever led to it. */
  content: number
}

export interface Item extends Choice {
  rendering: Rendering
}

export interface Bundle {
  content: Content
  /** The end of the content: the line about omitted items, and the listings. */
  closing: string
  size: number
  budget: number
  /** In reading order. */
  items: Item[]
  /** What each of the closing lists took. */
  listings: { heading: string; size: number }[]
  /** The required artifacts that it can't hold. Such a bundle is never written. */
  overflow: Artifact[]
}
