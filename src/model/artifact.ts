import type { Position } from './diagnostic.ts'

interface Kind {
  /** Matches the path of such an artifact below `.contextia/`. The group, if any, is its task. */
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

/** In the order in which a bundle is read. */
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

/** A value from frontmatter, and where it stands. */
export interface Entry extends Position {
  value: string
}

export interface Link extends Entry {
  key: LinkKey
  /** It follows from where the file lies, and is not written in it. */
  isImplied?: true
}

export interface Scope extends Entry {
  /** Root-relative patterns without braces, which `value` stands for. */
  globs: string[]
  negated: boolean
  /** It follows from where the file lies or from the config, and is not written in the file. */
  isImplied?: true
}

/** Lines of a body, counted from 0; the end is not included. */
export type Span = [start: number, end: number]

export interface Section {
  kind: 'anchor' | 'heading' | 'item' | 'row'
  /** The spelling to suggest: the words of the label in lower case, joined by hyphens. An anchor's is as written. */
  name: string
  /** The text that names it, as a reader sees it. */
  label: string
  /** For a heading: GitHub's name for it, and the one made from its source text. Each only if it differs from `name`. */
  slug?: string
  sourceName?: string
  /** Its name ends in a number only because an earlier heading reads the same. */
  isRepeat?: true
  span: Span
  /** The head of the table, for a row. */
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
  /** The first of two with the same name wins. */
  sections: Section[]
  /** The first line after a title heading that only repeats the title. */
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
  /** Every frontmatter key with a value; and the values of those that mean nothing to this tool. */
  keys: string[]
  custom: [key: string, value: string][]
  /** The preset of the source that it came from, if another tool owns it. */
  preset?: string
  /** A task that its own tool counts as finished, whatever its status says. */
  closed?: true
  /** The spec that it proposes to extend, and the parts that it would add. Links to that spec can name them already. */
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
