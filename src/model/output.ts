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

/** An output file's text, in pieces. Many files share the same pieces, so they are joined only when written. */
export type Content = string[]

export const INDEX_FILE = 'index.json'
export const MANIFEST_FILE = '.manifest.json'
/** A temporary folder in the output folder. A new sub-folder is filled there, and then renamed into place. */
export const STAGING_NAME = '.contextia.tmp'
/** The sub-folder of `cache_dir` that holds the caches. */
export const CACHE_NAME = 'contextia.cache'
export const REPORT_FILE = 'contextia-report.html'
/** Starts an output file that only refers to an identical bundle: `Same as paths/src/_folder.md`. */
export const POINTER = 'Same as '
export const NO_BUNDLE = 'No bundle: '

/**
 * Every file that `contextia sync` writes has this mark, so that it is neither read as a source nor taken for the
 * user's.
 */
export const SYNC_MARK = '<!-- Written by `contextia sync`'

/** The mark must start a line: a file that only quotes it within a line is the user's. */
export const hasSyncMark = (text: string): boolean => `\n${text.replace(/^\uFEFF/, '')}`.includes(`\n${SYNC_MARK}`)
