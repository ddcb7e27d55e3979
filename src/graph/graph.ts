import type { Annotation } from '../model/annotation.ts'
import type { Artifact, Link, Scope, Section } from '../model/artifact.ts'
import type { ConfigLink } from '../model/config.ts'
import type { Scopes } from './scopes.ts'
import type { Documents, Resolution, Resolve } from './targets.ts'

export interface GraphInputs {
  /** Both sorted by path. */
  files: string[]
  artifacts: Artifact[]
  annotations: Map<string, Annotation[]>
  configLinks: ConfigLink[]
  documents: Documents
}

export interface Edge {
  to: Artifact
  section?: Section | undefined
}

/** A link in frontmatter, with what it names. */
export interface ResolvedLink {
  from: Artifact
  link: Link
  found: Resolution
}

/** An annotation, with what its target resolved to. */
export interface ResolvedAnnotation {
  file: string
  annotation: Annotation
  found: Resolution
}

/** One target of an entry of the config's `links`, with what it names. */
export interface ResolvedConfigLink extends Omit<ResolvedAnnotation, 'file'> {
  paths: Scope[]
}

/** An annotation that leads to an artifact. */
export interface AnnotationLink extends Edge {
  file: string
  annotation: Annotation
}

export interface Graph extends Pick<GraphInputs, 'files' | 'documents'> {
  /** Linked documents included; sorted by ID. */
  artifacts: Artifact[]
  /** The identity, and what is `always` on. */
  alwaysOn: Artifact[]
  /** Artifacts that share an ID. The first of each list is the one in the graph. */
  duplicates: Artifact[][]
  links: ResolvedLink[]
  /** The annotations in comments, and the config's links as written, whether or not they resolve. */
  comments: ResolvedAnnotation[]
  configLinks: ResolvedConfigLink[]
  /**
   * The annotations in comments, plus each resolved link of the config for every file that it matches. Sorted by file.
   */
  readonly annotations: ResolvedAnnotation[]
  scopes: Scopes
  resolve: Resolve
  /** The links that a bundle follows. */
  linksOf(artifact: Artifact): Edge[]
  /** The artifacts that link to one. */
  linkersOf(artifact: Artifact): Artifact[]
  /** The links of a file. It need not exist, since the config's globs may still match it. */
  annotationsIn(file: string): AnnotationLink[]
  annotationsOf(artifact: Artifact): AnnotationLink[]
  /** A task's plans, proposals and logs; the logs oldest first. */
  workOf(task: Artifact): Artifact[]
  isRetired(artifact: Artifact): boolean
  /**
   * What finally replaces an artifact: follows the chains of "superseded by", and returns those that are not retired.
   */
  successorsOf(artifact: Artifact): Artifact[]
  /** Retired, closed, or the work of a closed task: its own links are history, and are not checked. */
  isInactive(artifact: Artifact): boolean
}

/** The canonical spelling of a target: `ID` or `ID#section`. */
export const targetName = ({ to, section }: Edge): string => (section?.name ? `${to.id}#${section.name}` : to.id)

export const identityOf = ({ alwaysOn }: Graph): Artifact | undefined =>
  alwaysOn.find(({ type }) => type === 'identity')
