// Google's Gemini CLI. Its behaviour is described as of version 0.72.0, which `npm run test:agents` runs
// (docs/reference/agent-files.md).
import { resolve } from 'node:path'
import { readBytesIfThere } from '../workspace/disk.ts'
import type { AgentFormat } from './agent.ts'
import type { HookInput } from './hook/input.ts'
import { HOOK_SECONDS, hooksFile } from './init/settings-file.ts'

const EDITS = 'write_file|replace'
const HOOK_EVENTS = {
  SessionStart: undefined,
  BeforeAgent: undefined,
  BeforeTool: `^(${EDITS})$`,
  AfterTool: `^(read_file|${EDITS}|run_shell_command|mcp_contextia_load_context|mcp_contextia_show)$`,
  AfterAgent: undefined,
}
const EVENTS: Partial<Record<string, string>> = {
  BeforeAgent: 'UserPromptSubmit',
  BeforeTool: 'PreToolUse',
  AfterTool: 'PostToolUse',
  AfterAgent: 'Stop',
}
const TOOLS: Partial<Record<string, string>> = {
  read_file: 'Read',
  write_file: 'Write',
  replace: 'Edit',
  run_shell_command: 'Bash',
}
const READING_TOOLS = ['load_context', 'find_spec', 'show', 'check', 'impact', 'drift'].map(
  (name) => `mcp_contextia_${name}`,
)

/**
 * Gemini CLI 0.72 writes this turn to its transcript after each compaction. The same text inside a tool's result does
 * not match, since its quotes would be escaped.
 */
const AFTER_SUMMARY = '"text":"Got it. Thanks for the additional context!"'

/**
 * Gemini CLI 0.72 sends `PreCompress` before every turn, whether it then compacts or not. So the latest compaction is
 * found in its transcript instead, and identified by its offset.
 */
function findCompaction({ transcript_path }: HookInput): string | undefined {
  const offset = transcript_path ? (readBytesIfThere(transcript_path)?.lastIndexOf(AFTER_SUMMARY) ?? -1) : -1
  return offset < 0 ? undefined : String(offset)
}

const WRAPPER = /^<\/?artifact\b.*>$/gm
const BRACKETS_NOTE = '\n\nIn this text, ＜ and ＞ stand for the ASCII angle brackets. Write the ASCII ones in code.'

/**
 * Gemini CLI 0.72 turns `<` and `>` in a hook's context into `&lt;` and `&gt;`, which a model can't tell from entities
 * that a document really has. Their full-width forms arrive as they are.
 */
function withWideBrackets(text: string): string {
  const note = /[<>]/.test(text.replace(WRAPPER, '')) ? BRACKETS_NOTE : ''
  return text.replaceAll('<', '＜').replaceAll('>', '＞') + note
}

interface ToolArguments {
  start_line?: number
  end_line?: number
  dir_path?: string
}

export const gemini: AgentFormat = {
  title: 'Gemini CLI',
  signs: ['.gemini', 'GEMINI.md'],
  skills: '.agents/skills',
  instructions: 'GEMINI.md',
  settings(launcher) {
    const [command, ...args] = launcher.argv('mcp')
    const server = { path: ['mcpServers', 'contextia'], value: { command, args } }
    return [
      hooksFile('.gemini/settings.json', {
        events: HOOK_EVENTS,
        command: launcher.commandLine('hook', '--agent', 'gemini'),
        timeout: { timeout: HOOK_SECONDS * 1000 },
        // Gemini CLI 0.72 refuses the edit, or even the prompt, if the hook's program is missing, so the command must
        // always succeed. `node` can't be missing, since Gemini CLI runs on it. Such a command gets no `; exit 0`,
        // which keeps a shell alive, so that a time-out would end only that shell.
        mustSucceed: command === 'node' ? [] : Object.keys(HOOK_EVENTS),
        others: [server],
        allowsComments: true,
      }),
    ]
  },
  // `init` does not write `tools.allowed`, since a project's list would replace the one in each user's own settings.
  setUpNote: `Without a terminal, Gemini CLI hides the server's tools. To let those through that only read, start it with --allowed-tools ${READING_TOOLS.join()}`,
  hook: {
    translate({ hook_event_name: event = '', tool_name: tool = '', tool_input: given = {}, ...rest }) {
      const { start_line: offset = 1, end_line: last, dir_path } = given as ToolArguments
      if (dir_path) rest.cwd = resolve(rest.cwd ?? '.', dir_path)
      const lines = offset > 1 || last ? { offset, ...(last && { limit: last - offset + 1 }) } : {}
      const tool_input = { ...given, ...lines }
      return [{ ...rest, hook_event_name: EVENTS[event] ?? event, tool_name: TOOLS[tool] ?? tool, tool_input }]
    },
    print: ({ text, holdsBack }, hookEventName) =>
      holdsBack
        ? { decision: 'deny', reason: text }
        : { hookSpecificOutput: { hookEventName, additionalContext: withWideBrackets(text) } },
    findCompaction,
    ownFiles: { instructionsIn: (folder) => [`${folder}GEMINI.md`], followsImports: true, loadsOn: ['Read'] },
  },
  limits: {
    shell: { bytes: 38_000, variable: 'GEMINI_CLI' },
    server: { bytes: 38_000, client: /^gemini-cli/ },
  },
}
