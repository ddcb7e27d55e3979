import type { Entry, Scope } from './artifact.ts'
import type { Severity } from './diagnostic.ts'

export const CONFIG_FILE = '.contextia/config.yaml'
export const DEFAULT_OUT_DIR = 'dist/context'
export const MIN_BUDGET = 300

export const ASKED_DEPTHS = ['meta', 'summary', 'full'] as const
export type AskedDepth = (typeof ASKED_DEPTHS)[number]

export const AGENTS = ['claude', 'cursor', 'copilot', 'codex', 'gemini', 'opencode', 'agents-md'] as const
export type Agent = (typeof AGENTS)[number]

export const PROFILES = ['focused', 'default', 'explore'] as const
export type Profile = (typeof PROFILES)[number]

/** An entry of `sources`: a folder of another tool's files, and the preset that reads them. */
export interface Source {
  preset: string
  /** Root-relative, without a closing slash; empty for the root. */
  path: string
  /** The globs that its norms govern, for the preset `conventions`. Without them, all files. */
  paths?: string[]
}

/** An entry of `links`: the targets that some files implement, for files that can't be given a comment. */
export interface ConfigLink {
  paths: Scope[]
  specs: Entry[]
}

export interface Config {
  outDir?: string
  /** Globs. Empty means everywhere. */
  sourcePaths: string[]
  /** The globs of `sourcePaths` that come from `paths.test`. */
  testPaths: string[]
  prefix: string
  commentSyntax: Record<string, string>
  ignorePatterns: string[]
  rules: Partial<Record<string, Severity | 'off'>>
  strictBidirectional: boolean
  requiredFields: Record<string, string[]>
  identityMaxTokens: number
  maxTokens: number
  pathMaxTokens: number
  /** The budget of `index.md`. */
  overviewMaxTokens: number
  defaultDepth: AskedDepth
  includeNorms: boolean
  includeDecisions: boolean
  /** The names of sections that come with any link into their document. */
  alwaysSections: string[]
  /** A day as `YYYY-MM-DD`, or `today`. */
  asOf?: string
  handoffDays: number
  window?: number
  emitProfiles: Profile[]
  agents: Agent[]
  /** Whether the hook asks the agent for its lessons and a handoff. */
  capture: boolean
  /** Whether the hook points the agent to relevant documents when the user sends a prompt. */
  hookPrompt: boolean
  /** Whether the hook tells an agent that is about to stop which documents its edits have made wrong. */
  hookDrift: boolean
  sources: Source[]
  links: ConfigLink[]
  /** Whether citations in comments, and the files that sections name, count in emitted files too. */
  implicitLinks: boolean
  /**
   * Not a key of the config file. Set for a live answer: the files that the asking agent loads by itself, so that
   * bundles leave them out.
   */
  loadedFiles?: string[]
}

export const defaultConfig = (): Config => ({
  sourcePaths: [],
  testPaths: [],
  prefix: '@',
  commentSyntax: {},
  ignorePatterns: [],
  rules: {},
  strictBidirectional: false,
  requiredFields: {},
  identityMaxTokens: 800,
  maxTokens: 12_000,
  pathMaxTokens: 4000,
  overviewMaxTokens: 2000,
  defaultDepth: 'full',
  includeNorms: true,
  includeDecisions: true,
  alwaysSections: ['invariants'],
  handoffDays: 14,
  emitProfiles: [],
  agents: [],
  capture: false,
  hookPrompt: true,
  hookDrift: true,
  sources: [],
  links: [],
  implicitLinks: false,
})

/**
 * A task bundle's budget. For the profiles `focused`, `default` and `explore`, it is 2/5, 3/5 and 4/5 of `window`.
 * Without a window, it is 2/3, 3/3 and 4/3 of `max_tokens`.
 */
export function profileBudget({ window, maxTokens }: Config, profile: Profile): number {
  const parts = PROFILES.indexOf(profile) + 2
  return Math.max(MIN_BUDGET, Math.floor(window ? (window * parts) / 5 : (maxTokens * parts) / 3))
}

export const emittedProfiles = ({ emitProfiles }: Config): Profile[] => [
  ...new Set<Profile>(['default', ...emitProfiles]),
]
