// How an agent talks to a hook. Claude Code's protocol is the common form, and the others are translated into it.
import type { OwnFiles } from '../own-files.ts'
import type { HookInput } from './input.ts'

/** The limit of Claude Code on what a hook adds. That of Codex is as many bytes. */
export const HOOK_CHARACTERS = 10_000

export interface HookAnswer {
  text: string
  /** The agent is to read the text, and only then make its edit or stop. */
  holdsBack: boolean
}

export interface HookDialect {
  /** One call may be about several files. */
  translate(input: HookInput): HookInput[]
  /** `event` is the agent's own name for it. */
  print(answer: HookAnswer, event: string | undefined): object
  ownFiles: OwnFiles
  /** What its limit on a hook's answer counts, if not characters. */
  sizeOf?: (text: string) => number
  /** Its shell stays where a command has left it, and `cwd` is that folder. Otherwise it is where the command started. */
  isCwdAfterCommand?: boolean
  /** For an agent with no event for it: names the conversation's last compaction, if it has had one. */
  findCompaction?(input: HookInput): string | undefined
  /** The rule files that `sync` writes and the agent loads. */
  rules?: LoadedRules[]
}

export interface LoadedRules {
  folder: string
  loadsAtStart(text: string): boolean
  loadsWith?(text: string, file: string): boolean
}

/** One with `paths` only points to its text, which the hook brings. */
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
