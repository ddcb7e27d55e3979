// Cursor. This follows its documentation and third-party accounts; no version of it was run
// (docs/reference/agent-files.md).
import { compileGlob } from '../parse/glob-matching.ts'
import { type AgentFormat, joinGlobs, quote } from './agent.ts'
import type { HookDialect } from './hook/dialect.ts'
import type { HookInput } from './hook/input.ts'
import { editorServerFile, hooksFile } from './init/settings-file.ts'

export const CURSOR_HOOKS = '.cursor/hooks.json'
const RULES = '.cursor/rules/contextia'
/**
 * `preToolUse` is not hooked: Cursor blocks the edit if it can't read that hook's answer, and its rule files already
 * cover new files.
 */
const HOOK_EVENTS = {
  sessionStart: undefined,
  beforeSubmitPrompt: undefined,
  postToolUse: 'Read|Write|Shell|load_context|show',
  preCompact: undefined,
  stop: undefined,
}
const EVENTS: Partial<Record<string, string>> = {
  sessionStart: 'SessionStart',
  beforeSubmitPrompt: 'UserPromptSubmit',
  postToolUse: 'PostToolUse',
  preCompact: 'PostCompact',
  stop: 'Stop',
}

interface CursorInput extends HookInput {
  conversation_id?: string
  workspace_roots?: string[]
  tool_output?: string
  status?: string
  loop_count?: number
}

function toToolName(tool: string, { old_string }: NonNullable<HookInput['tool_input']>): string {
  if (tool === 'Write' && old_string !== undefined) return 'Edit'
  return tool === 'Shell' ? 'Bash' : tool.replace(/^MCP:(?=load_context$|show$)/, 'contextia_')
}

/** A tool's result comes as JSON within a string. */
function parseOutput(output = ''): HookInput['tool_response'] {
  try {
    return JSON.parse(output) as HookInput['tool_response']
  } catch {
    return undefined
  }
}

const hook: HookDialect = {
  translate(input: CursorInput) {
    const { hook_event_name: event = '', tool_name: tool = '', tool_input: given = {}, status = 'completed' } = input
    return [
      {
        ...input,
        hook_event_name: EVENTS[event] ?? '',
        session_id: input.conversation_id ?? input.session_id ?? '',
        cwd: input.cwd || input.workspace_roots?.[0] || '.',
        tool_name: toToolName(tool, given),
        tool_input: { ...given, file_path: given.file_path ?? (given as { path?: string }).path },
        tool_response: parseOutput(input.tool_output),
        // `stop_hook_active` keeps the hook from continuing the turn: if the user aborted it, or a hook already has.
        stop_hook_active: status !== 'completed' || Boolean(input.loop_count),
      },
    ]
  },
  print: ({ text }, event) =>
    event === 'stop'
      ? { followup_message: text }
      : { ...(event === 'beforeSubmitPrompt' && { continue: true }), additional_context: text },
  ownFiles: {
    instructionsIn: (folder) => (folder ? [`${folder}AGENTS.md`] : ['AGENTS.md', 'CLAUDE.md']),
    ruleFolders: ['.cursor/rules'],
    loadsOn: ['Read'],
  },
  rules: [
    {
      folder: RULES,
      loadsAtStart: (text) => /^alwaysApply: true$/m.test(text),
      loadsWith: (text, file) =>
        (/^globs: (.+)$/m.exec(text)?.[1]?.split(',') ?? []).some((glob) => compileGlob(glob)(file)),
    },
  ],
}

export const cursor: AgentFormat = {
  title: 'Cursor',
  signs: ['.cursor', '.cursorrules'],
  skills: '.agents/skills',
  rules: {
    folder: RULES,
    ending: '.mdc',
    maxLines: 500,
    preset: 'cursor',
    head: (description, globs) => [
      `description: ${quote(description)}`,
      globs ? `globs: ${joinGlobs(globs)}` : 'globs:',
      `alwaysApply: ${!globs}`,
    ],
  },
  settings: (launcher) => [
    editorServerFile('.cursor/mcp.json', 'mcpServers', launcher),
    hooksFile(CURSOR_HOOKS, {
      events: HOOK_EVENTS,
      command: launcher.commandLine('hook', '--agent', 'cursor'),
      isFlat: true,
    }),
  ],
  hook,
}
