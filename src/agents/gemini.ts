// Google's Gemini CLI.
import type { AgentFormat } from './agent.ts'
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
        // Gemini CLI 0.72 refuses the edit, or even the prompt, if the program is missing. `node`, on which it runs, is not.
        // There the guard is left out, since it keeps a shell alive, and a time-out ends only that shell.
        mustSucceed: command === 'node' ? [] : Object.keys(HOOK_EVENTS),
        others: [server],
        allowsComments: true,
      }),
    ]
  },
  // Not written for the user: a project's `tools.allowed` would replace the list in each user's own settings.
  setUpNote: `Without a terminal, Gemini CLI hides the server's tools. To let those through that only read, start it with --allowed-tools ${READING_TOOLS.join()}`,
  hook: {
    translate({ hook_event_name: event = '', tool_name: tool = '', tool_input: given = {}, ...rest }) {
      const { start_line: offset = 1, end_line: last } = given as { start_line?: number; end_line?: number }
      const lines = offset > 1 || last ? { offset, ...(last && { limit: last - offset + 1 }) } : {}
      const tool_input = { ...given, ...lines }
      return [{ ...rest, hook_event_name: EVENTS[event] ?? event, tool_name: TOOLS[tool] ?? tool, tool_input }]
    },
    print: ({ text, holdsBack }, hookEventName) =>
      holdsBack
        ? { decision: 'deny', reason: text }
        : { hookSpecificOutput: { hookEventName, additionalContext: text } },
    ownFiles: { instructionsIn: (folder) => [`${folder}GEMINI.md`], followsImports: true, loadsOn: ['Read'] },
  },
  limits: {
    shell: { bytes: 38_000, variable: 'GEMINI_CLI' },
    server: { bytes: 38_000, client: /^gemini-cli/ },
  },
}
