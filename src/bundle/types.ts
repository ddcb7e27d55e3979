import type { Graph } from '../graph/graph.ts'
import type { ImplicitLinks } from '../graph/implicit-links.ts'
import type { Artifact, Section, Span } from '../model/artifact.ts'
import type { AskedDepth, Config } from '../model/config.ts'
import type { Content, Depth, Reason } from '../model/output.ts'

/** What bundles are made from. Without a `date`, nothing counts as expired or old. */
export interface View {
  graph: Graph
  config: Config
  date: string | undefined
  /** Without it, only declared links count. */
  implicitLinks?: ImplicitLinks | undefined
}

/** What `context --explain` sums up by: the work at hand, lasting knowledge, or earlier sessions. */
export type Layer = 'working' | 'semantic' | 'episodic'

/**
 * Only a live answer holds an artifact because the place asked about lies in it, or because search found it. The reason
 * `mention`, a name from `index.json`, stands for an implicit link.
 */
export type LiveReason = Reason | 'place' | 'search'

/**
 * Why a part of an artifact is wanted, in the order in which these get room: it belongs to the line or symbol asked
 * about, or to that file's header; it is a rule from the team's conventions; a link names it; search found it.
 */
export type ClaimKind = 'place' | 'header' | 'convention' | 'link' | 'search'

/** A request that a bundle hold one section of an artifact, or without a section the whole artifact. */
export interface Claim {
  by: ClaimKind
  section: Section | undefined
  /** For a convention: the lines of one rule, in place of its whole section. */
  parts?: Span[]
  /** Among the claims of one kind, the lowest is served first. */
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

/** An artifact that belongs in a bundle, before it is shortened to fit the budget. */
export interface Choice extends InclusionReason {
  artifact: Artifact
  asked: AskedDepth | 'sections'
  /**
   * The sections that links name, and those of `always_sections`, in the text's order. Set even if the whole is asked
   * for.
   */
  sections: Section[]
  /** The parts that get room before any item gets its summary. */
  claims: Claim[]
  /** Its sections come without its opening text and its facts: the reader has those, or did not ask for the artifact. */
  isBare?: boolean
  /**
   * Set for an instruction file or a style guide that is there only by its scope. Those get room after the rules that
   * were written for the file, the lowest number first.
   */
  guideOrder?: number | undefined
  /** Served before the rest: `required` is never shortened, `core` only if it must be. */
  pin?: 'required' | 'core' | undefined
  /** Shown in the item's head, such as "superseded by DEC-2". */
  note?: string | undefined
}

/** The text of one artifact at one depth, with its `<artifact>` tags. */
export interface Rendering {
  depth: Depth
  /** The lines of the body that it holds, besides the headings above them. */
  spans: Span[]
  /** Which headings its note of what is left out names: `none` has no note, `asked` names those that were asked for. */
  leftOutNote: 'none' | 'asked' | 'all'
  pieces: Content
  size: number
  /** A number that is equal for renderings of the same artifact, depth and lines, whatever their reasons. */
  contentId: number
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
