// The description of an agent: where it looks for instructions, and in which format.
import type { HookDialect } from './hook/dialect.ts'
import type { Launcher } from './init/launcher.ts'
import type { SettingsFile } from './init/settings-file.ts'

export interface RuleFormat {
  /** A folder only for our rule files, so that no name clashes with the user's rules. */
  folder: string
  ending: string
  maxLines: number
  /** The lines of the frontmatter. Without globs, the rule is always on. */
  head(description: string, globs?: string[]): string[]
  /** The preset that reads this agent's own rule files. Artifacts that came from it are not written back as rules. */
  preset?: string
}

/**
 * How many bytes of one shell or MCP result the agent shows its model. It cuts a longer one, or shows only a preview.
 * `variable` is set in the agent's shell, and `client` matches the name of its MCP client.
 */
export interface ResultLimits {
  shell: { bytes: number; variable: string }
  server: { bytes: number; client: RegExp }
}

export interface AgentFormat {
  title: string
  /** Any of these paths shows that the agent is in use. */
  signs: string[]
  skills: string
  rules?: RuleFormat
  /** The instruction file that gets the managed block for it. `sync/instructions.ts` has the exceptions. */
  instructions?: string
  /** The agent reads only this many bytes of that file. */
  maxInstructionBytes?: number
  /** The settings files that make it start the MCP server and the hook. */
  settings?(launcher: Launcher): SettingsFile[]
  /** What the user must do before those settings take effect. */
  setUpNote?: string
  hook?: HookDialect
  limits?: ResultLimits
}

/** Quotes a string for YAML, in which any JSON string is valid. */
export const quote = (text: string): string => JSON.stringify(text)

/**
 * Characters that are literal in `paths`, but that some agent reads as syntax or as the end of a pattern. No way of
 * escaping them works in all agents, so each becomes the wildcard `?`.
 */
const GLOB_SYNTAX = /[,(){}|\\"\p{Cc}]|^[!#' ]| $| (?=#)|:(?= |$)/gu

export const withoutGlobSyntax = (glob: string): string => glob.replace(GLOB_SYNTAX, '?')

export const joinGlobs = (globs: string[]): string =>
  globs.map((glob) => withoutGlobSyntax(glob).replace(/[[\]]/g, '?')).join()
