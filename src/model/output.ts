import type { Tag } from './annotation.ts'
import type { ArtifactType } from './artifact.ts'

export type Depth = 'omitted' | 'meta' | 'summary' | 'partial' | 'sections' | 'full'
export type Reason = 'link' | 'path' | 'annotation' | 'always' | 'task' | 'mention'

export interface IndexItem {
  id: string
  depth: Depth
  reason: Reason
  /** The chain of IDs that leads here, the glob that matched, or nothing. */
  via: string[]
  /** At depth `sections` or `partial`: the sections that links name. */
  sections?: string[]
}

export interface IndexArtifact {
  type: ArtifactType
  title: string
  status: string | null
  file: string
  links: string[]
}

export interface IndexAnnotation {
  file: string
  line: number
  column: number
  tag: Tag
  kind: 'artifact' | 'url'
  target: string
  section: string | null
  symbol: string | null
}

export interface IndexBundle {
  tokens: number
  budget: number
  items: IndexItem[]
}

/** The content of `index.json`. Bundles are named by their path in the output folder. */
export interface ContextIndex {
  format: 1
  /** A digest of all that the output depends on. */
  inputs: string
  tokenizer: 'o200k_base'
  asOf: string | null
  artifacts: Record<string, IndexArtifact>
  annotations: IndexAnnotation[]
  /** Task ID to bundle. */
  tasks: Record<string, string>
  /** Every governed file to its bundle. */
  paths: Record<string, string>
  bundles: Record<string, IndexBundle>
}

/** An output file's text, in pieces. Most pieces stand in many files, so they are joined only to be written. */
export type Content = string[]

export const INDEX_FILE = 'index.json'
export const MANIFEST_FILE = '.manifest.json'
/** In the output folder, where a new sub-folder is filled before it gets its name. */
export const STAGING_NAME = '.contextia.tmp'
/** The sub-folder of `cache_dir` that holds the caches. */
export const CACHE_NAME = 'contextia.cache'
export const REPORT_FILE = 'contextia-report.html'
export const POINTER = 'Same as '
export const NO_BUNDLE = 'No bundle: '

/** Stands in every file that `contextia sync` writes, so that none is read back or taken for the user's. */
export const SYNC_MARK = '<!-- Written by `contextia sync`'

/** A file that only quotes the mark within a line is the user's. */
export const hasSyncMark = (text: string): boolean => `\n${text.replace(/^\uFEFF/, '')}`.includes(`\n${SYNC_MARK}`)
