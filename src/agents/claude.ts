// Claude Code. Its behaviour is described as of version 2.1.358, which `npm run test:agents` runs
// (docs/reference/agent-files.md).
import { CLAUDE_RULES_FOLDER } from '../sources/claude.ts'
import { type AgentFormat, quote, withoutGlobSyntax } from './agent.ts'
import { CLAUDE_HOOK, CLAUDE_RULES } from './hook/dialect.ts'
import { hooksFile, sharedServerFile } from './init/settings-file.ts'
import type { OwnFiles } from './own-files.ts'

export const CLAUDE_SETTINGS = '.claude/settings.json'
const EDITS = 'Edit|MultiEdit|Write'
const HOOK_EVENTS = {
  SessionStart: undefined,
  UserPromptSubmit: undefined,
  PreToolUse: EDITS,
  PostToolUse: `Read|${EDITS}|Bash|mcp__contextia__load_context|mcp__contextia__show`,
  Stop: undefined,
}

/** Claude Code drops a trailing `/**` from a glob, after which `src` would match at any depth. So `/*` is appended. */
const toClaudeGlob = (glob: string): string =>
  withoutGlobSyntax(glob)
    .replace(/[[\]]/g, '\\$&')
    .replace(/(^|\/)\*\*$/, '$&/*')

const OWN_FILES: OwnFiles = {
  // Claude Code reads a folder's AGENTS.md only if neither that folder nor the root has a CLAUDE.md.
  instructionsIn(folder, read) {
    const claudeFilesIn = (place: string) =>
      [`${place}CLAUDE.md`, `${place}.claude/CLAUDE.md`].filter((file) => read(file) !== undefined)
    return claudeFilesIn('').length + claudeFilesIn(folder).length > 0 ? claudeFilesIn(folder) : [`${folder}AGENTS.md`]
  },
  followsImports: true,
  ruleFolders: [CLAUDE_RULES_FOLDER],
  loadsOn: ['Read', 'Bash'],
}

export const claude: AgentFormat = {
  title: 'Claude Code',
  signs: ['.claude', 'CLAUDE.md', '.mcp.json'],
  skills: '.claude/skills',
  rules: {
    folder: CLAUDE_RULES.folder,
    ending: '.md',
    maxLines: 200,
    head: (_, globs) => (globs ? ['paths:', ...globs.map((glob) => `  - ${quote(toClaudeGlob(glob))}`)] : []),
  },
  instructions: 'CLAUDE.md',
  settings: (launcher) => [
    sharedServerFile(launcher),
    // Copilot CLI runs these hooks too.
    hooksFile(CLAUDE_SETTINGS, {
      events: HOOK_EVENTS,
      command: launcher.commandLine('hook'),
      mustSucceed: ['PreToolUse'],
    }),
  ],
  hook: { ...CLAUDE_HOOK, rules: [CLAUDE_RULES], ownFiles: OWN_FILES, isCwdAfterCommand: true },
  limits: {
    shell: { bytes: 29_000, variable: 'CLAUDECODE' },
    // Our MCP server raises the usual limit for its tools, with `anthropic/maxResultSizeChars` (mcp/server.ts).
    server: { bytes: 190_000, client: /^claude-code/ },
  },
}
