// GitHub Copilot, in VS Code and as a CLI. The hook and the limits are described as of Copilot CLI 1.0.102, which `npm
// run test:agents` runs. VS Code's formats follow its documentation (docs/reference/agent-files.md).
import { compileGlob } from '../parse/glob-matching.ts'
import { CLAUDE_RULES_FOLDER } from '../sources/claude.ts'
import { type AgentFormat, joinGlobs, quote } from './agent.ts'
import { CLAUDE_HOOK, CLAUDE_RULES } from './hook/dialect.ts'
import { toPatchCalls } from './hook/patch.ts'
import { editorServerFile, HOOK_SECONDS, hooksFile, sharedServerFile } from './init/settings-file.ts'

export const COPILOT_HOOKS = '.github/hooks/contextia.json'
const RULES = '.github/instructions/contextia'
const HOOK_EVENTS = {
  SessionStart: undefined,
  UserPromptSubmit: undefined,
  PreToolUse: 'Edit|Write',
  PostToolUse: 'Read|Edit|Write|Bash|contextia-load_context|contextia-show',
  PreCompact: undefined,
  Stop: undefined,
}

const globsOf = (rule: string): string[] => /^applyTo: "(.*)"$/m.exec(rule)?.[1]?.split(',') ?? []

interface ToolArguments {
  path?: string
  old_str?: string
  new_str?: string
  view_range?: [number, number]
}

export const copilot: AgentFormat = {
  title: 'Copilot CLI',
  signs: ['.github/copilot-instructions.md', '.github/instructions', '.github/prompts', '.vscode/mcp.json'],
  skills: '.agents/skills',
  rules: {
    folder: RULES,
    ending: '.instructions.md',
    maxLines: 2000,
    preset: 'copilot',
    head: (description, globs = ['**']) => [
      `description: ${quote(description)}`,
      `applyTo: ${quote(joinGlobs(globs))}`,
    ],
  },
  settings: (launcher) => [
    editorServerFile('.vscode/mcp.json', 'servers', launcher, true),
    sharedServerFile(launcher),
    hooksFile(COPILOT_HOOKS, {
      events: HOOK_EVENTS,
      command: launcher.commandLine('hook', '--agent', 'copilot'),
      timeout: { timeoutSec: HOOK_SECONDS },
      // Copilot CLI 1.0 denies the edit if the command fails.
      mustSucceed: ['PreToolUse'],
      isFlat: true,
    }),
  ],
  hook: {
    // Copilot CLI gives its tools Claude Code's names in a hook's input, but keeps its own names for their arguments.
    translate({ tool_input: given = {}, tool_result: tool_response, ...rest }) {
      if (rest.hook_event_name === 'PreCompact') return [{ ...rest, hook_event_name: 'PostCompact' }]
      if (typeof given === 'string') return toPatchCalls(rest, given)
      const { path: file_path, old_str: old_string, new_str: new_string, view_range } = given as ToolArguments
      const [offset = 0, last = 0] = view_range ?? []
      const lines = { offset, limit: last >= offset && offset > 0 ? last - offset + 1 : 0 }
      return [{ ...rest, tool_response, tool_input: { ...given, file_path, old_string, new_string, ...lines } }]
    },
    print: (answer, event) =>
      answer.holdsBack ? CLAUDE_HOOK.print(answer, event) : { additionalContext: answer.text },
    ownFiles: {
      instructionsIn: (folder) =>
        ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'].map((name) => folder + name),
      followsImports: true,
      ruleFolders: [CLAUDE_RULES_FOLDER, '.github/instructions'],
      loadsOn: ['Read'],
    },
    rules: [
      CLAUDE_RULES,
      {
        folder: RULES,
        loadsAtStart: (text) => globsOf(text).includes('**'),
        loadsWith: (text, file) => globsOf(text).some((glob) => compileGlob(glob)(file)),
      },
    ],
  },
  limits: {
    shell: { bytes: 19_000, variable: 'COPILOT_CLI' },
    server: { bytes: 19_000, client: /^copilot-cli/ },
  },
}
