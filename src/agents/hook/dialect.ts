// A dialect is one agent's hook protocol. Claude Code's is the common form, and the others are translated to and from
// it. "What was tested" in docs/reference/agent-files.md has the versions of the agents that this folder describes.
import type { OwnFiles } from '../own-files.ts'
import type { HookInput } from './input.ts'

/** The most characters that a hook may add in Claude Code 2.1. Codex 0.177 allows as many bytes. */
export const HOOK_CHARACTERS = 10_000

export interface HookAnswer {
  text: string
  /** Blocks the agent's edit or stop, with `text` as the reason. */
  holdsBack: boolean
}

export interface HookDialect {
  /** Converts an event to Claude Code's form. A tool call about several files gives one event for each. */
  translate(input: HookInput): HookInput[]
  /** Converts an answer to the JSON that the agent expects. `event` is the agent's own name for the event. */
  print(answer: HookAnswer, event: string | undefined): object
  ownFiles: OwnFiles
  /** Measures an answer as the agent's size limit does. The default counts characters. */
  sizeOf?: (text: string) => number
  /**
   * Whether an event's `cwd` is the folder in which a shell command ended, after any `cd`. Otherwise it is where the
   * command started.
   */
  isCwdAfterCommand?: boolean
  /**
   * For an agent that sends no event after a compaction: an ID of the conversation's latest compaction, if there was
   * one.
   */
  findCompaction?(input: HookInput): string | undefined
  /** The rule files that `sync` writes and the agent loads. */
  rules?: LoadedRules[]
}

export interface LoadedRules {
  folder: string
  /** Whether the agent loads a rule file with this text when a session starts. */
  loadsAtStart(text: string): boolean
  /** Whether it loads that rule file when it reads `file`. */
  loadsWith?(text: string, file: string): boolean
}

/**
 * A rule file with `paths` frontmatter only points to its documents, whose text the hook supplies. So only the files
 * without frontmatter count as loaded.
 */
export const CLAUDE_RULES: LoadedRules = {
  folder: '.claude/rules/contextia',
  loadsAtStart: (text) => !text.startsWith('---'),
}

export const CLAUDE_HOOK: Pick<HookDialect, 'translate' | 'print'> = {
  translate: (input) => [input],
  print({ text, holdsBack }, hookEventName) {
    if (!holdsBack) return { hookSpecificOutput: { hookEventName, additionalContext: text } }
    if (hookEventName === 'Stop') return { decision: 'block', reason: text }
    return { hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: text } }
  },
}
