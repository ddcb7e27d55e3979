import type { Position } from './diagnostic.ts'

/** How artifacts of one type are found and treated. */
interface Kind {
  /** Matches the path of such an artifact below `.contextia/`. A capture group, if any, holds the ID of its task. */
  pathPattern?: RegExp
  /** Where `contextia new` puts one, and the start of the IDs it makes. */
  folder?: string
  prefix?: string
  /** Needs no frontmatter. */
  informal?: true
  /** A bundle only names it, and says where to read it. */
  pointer?: true
  /** Its `paths` govern files. */
  governs?: true
}

/** The artifact types, in the order in which a bundle lists them. */
const KIND_ROWS = {
  identity: { pathPattern: /^(?:system\/)?identity\.[a-z]+$/i, informal: true },
  task: { folder: 'work/tasks', prefix: 'TASK' },
  plan: { folder: 'work/plans', prefix: 'PLAN', informal: true },
  log: { pathPattern: /^work\/(?:(?:active|archive)\/([^/]+)\/logs|logs\/([^/]+))\//i, informal: true },
  proposal: { pathPattern: /^work\/active\/([^/]+)\/proposals\//i, informal: true, pointer: true },
  spec: { folder: 'system/specs', prefix: 'SPEC', governs: true },
  doc: {},
  decision: { folder: 'system/rationale', prefix: 'DEC', governs: true },
  norm: { folder: 'system/norms', prefix: 'NORM', governs: true },
  pattern: { folder: 'system/patterns', prefix: 'PAT', governs: true },
  reference: { folder: 'system/references', prefix: 'REF', governs: true, pointer: true },
  skill: { folder: 'system/skills', prefix: 'SKILL', governs: true, pointer: true },
} satisfies Record<string, Kind>

export type ArtifactType = keyof typeof KIND_ROWS
export const KINDS: Record<ArtifactType, Kind> = KIND_ROWS
export const ARTIFACT_TYPES = Object.keys(KINDS) as ArtifactType[]

export const CONTEXTIA_FOLDER = '.contextia'

/** The frontmatter keys that hold links, and the types each may name. An empty list allows any. */
export const LINK_KEYS = {
  links: [],
  implements: ['spec'],
  specs: ['spec'],
  spec: ['spec'],
  decisions: ['decision'],
  informed_by: [],
  norms: ['norm', 'pattern'],
  follows: ['norm', 'pattern', 'decision'],
  patterns: ['pattern'],
  references: ['reference'],
  skills: ['skill'],
  depends_on: [],
  supersedes: [],
  superseded_by: [],
  task: ['task'],
} satisfies Record<string, ArtifactType[]>
export type LinkKey = keyof typeof LINK_KEYS

/** Checked like any link, but they bring nothing into a bundle. */
export const UNFOLLOWED_KEYS: LinkKey[] = ['supersedes', 'superseded_by', 'task']

/** A value from frontmatter, with its position in the file. */
export interface Entry extends Position {
  value: string
}

export interface Link extends Entry {
  key: LinkKey
  /** The link is not written in the file: it follows from the file's location. */
  isImplied?: true
}

/** One entry of an artifact's `paths`. */
export interface Scope extends Entry {
  /** `value` as root-relative globs, with braces expanded. */
  globs: string[]
  negated: boolean
  /** The entry is not written in the file: it follows from the file's location, or from the config. */
  isImplied?: true
}

/** Lines of a body, counted from 0; the end is not included. */
export type Span = [start: number, end: number]

/** A part of a document that a link can name after `#`. */
export interface Section {
  kind: 'anchor' | 'heading' | 'item' | 'row'
  /** The spelling to suggest: the words of the label in lower case, joined by hyphens. An anchor's is as written. */
  name: string
  /** The text that names it, as a reader sees it. */
  label: string
  /**
   * For a heading: GitHub's anchor, and the name made from its raw Markdown. Each is set only if it differs from
   * `name`.
   */
  slug?: string
  sourceName?: string
  /** Its name ends in a number only because an earlier heading reads the same. */
  isRepeat?: true
  span: Span
  /** For a row: the header lines of its table. */
  head?: Span
  /** For an item or a row: the text that introduces its list or table, and the items that it is nested in. */
  intros?: Span[]
}

export interface Heading {
  text: string
  level: number
  /** Covers its sub-sections too. */
  span: Span
  /** The line after the heading itself, which may be underlined. */
  textStart: number
}

export interface Outline {
  headings: Heading[]
  /** If two sections have the same name, links go to the first. */
  sections: Section[]
  /** The line at which the content starts: after the first heading, if that only repeats the title. */
  start: number
  /** The line at which each block of text ends: a paragraph, a list, a table. */
  blockEnds: number[]
  /** The marker of a code fence that is never closed. */
  openFence?: string
}

export interface Artifact {
  id: string
  /** Other names that links may use, with or without zero padding. The first is the one that its own tool uses. */
  aliases?: string[]
  type: ArtifactType
  title: string
  status?: string
  summary?: string
  file: string
  idAt: Position
  links: Link[]
  paths: Scope[]
  tags: string[]
  triggers: string[]
  always: boolean
  required: boolean
  /** The task that a plan, log or proposal belongs to. */
  task?: string
  session?: string
  /** Days as `YYYY-MM-DD`. `time` only orders the logs of one day. */
  date?: string
  time?: string
  expires?: Entry
  verified?: Entry
  url?: string
  path?: Entry
  /** The frontmatter keys that have a value. */
  keys: string[]
  /** The frontmatter fields that this tool does not know, with their values. */
  custom: [key: string, value: string][]
  /** The preset of the source that it came from, if another tool owns it. */
  preset?: string
  /** A task that its own tool counts as finished, whatever its status says. */
  closed?: true
  /**
   * For a proposed change to a spec: that spec's ID, and the lines of this body that would be added to it. Links to
   * that spec may already name the sections in those lines.
   */
  amends?: { id: string; added: Span[] }
  /** It belongs to another Contextia project, which checks it and may rename it. */
  external?: true
  /** Its frontmatter can't be read. It is kept so that links to it don't all break as well. */
  damaged?: true
  /** A linked file that is not Markdown: its content is never copied. */
  opaque?: true
  body: string
  /** The line of the file at which the body starts. */
  bodyLine: number
  outline: Outline
}

export const isClosed = ({ type, status = '', closed }: Artifact): boolean =>
  type === 'task' && (closed ?? /^(completed|done|closed|cancell?ed|archived)$/.test(status))

export const hasRetiredStatus = ({ status = '' }: Artifact): boolean =>
  /^(superseded|(deprecated|rejected|revoked|obsolete)$)/.test(status)

export const canSupersede = ({ status = '' }: Artifact): boolean => !/^(draft|proposed|rejected)$/.test(status)

export const isMarkdown = (file: string): boolean => /\.(md|markdown|mdx|mdc)$/i.test(file)
