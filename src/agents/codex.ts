// OpenAI's Codex CLI. Its behaviour is described as of version 0.177.3, which `npm run test:agents` runs
// (docs/reference/agent-files.md).
import type { TomlError } from 'smol-toml'
import { toml } from '../model/libraries.ts'
import { EditRefusal, lineEndOf } from '../workspace/edits.ts'
import type { AgentFormat } from './agent.ts'
import { CLAUDE_HOOK } from './hook/dialect.ts'
import { toPatchCalls } from './hook/patch.ts'
import type { Launcher } from './init/launcher.ts'
import { hooksFile, type SettingsFile } from './init/settings-file.ts'
import { firstPresent } from './own-files.ts'

const HOOK_EVENTS = {
  SessionStart: undefined,
  UserPromptSubmit: undefined,
  PreToolUse: 'apply_patch',
  PostToolUse: 'Bash|apply_patch|mcp__contextia__load_context|mcp__contextia__show',
  Stop: undefined,
}

const MAX_INSTRUCTION_BYTES = 32 * 1024
const CONFIG = '.codex/config.toml'

/** The files that the project's config tells Codex to read if there is no AGENTS.md. */
export function listFallbackFiles(read: (file: string) => string | undefined): string[] {
  const list = /^project_doc_fallback_filenames\s*=\s*\[([^\]]*)\]/m.exec(read(CONFIG) ?? '')?.[1] ?? ''
  return list.match(/[\w.-]+/g) ?? []
}

/**
 * Codex 0.177 waits only a second for an optional MCP server, and this key lengthens that. `required = true` would too,
 * but then Codex could not start at all where the package is not installed.
 */
const GRACE_KEY = 'mcp_optional_startup_grace_ms'
const GRACE = `${GRACE_KEY} = 10000 # how long Codex waits for a server that is slow to start\n\n`

function serverFile(launcher: Launcher): SettingsFile {
  const [command, ...args] = launcher.argv('mcp')
  const table = `[mcp_servers.contextia]
command = ${JSON.stringify(command)}
args = [${args.map((word) => JSON.stringify(word)).join(', ')}]
# Its tools are listed at once, and need no search.
omit_tools_from = ["deferred"]
tools.load_context.output_token_limit = 12000
tools.show.output_token_limit = 12000
`
  function parse(text: string, refusal: string): { [GRACE_KEY]?: unknown; mcp_servers?: { contextia?: unknown } } {
    try {
      return toml().parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' })
    } catch (error) {
      throw new EditRefusal(`${refusal} (line ${(error as TomlError).line}).`)
    }
  }
  function edit(saved = ''): string {
    const settings = parse(saved, 'It is not valid TOML')
    // In TOML a key belongs to the table above it, so this top-level key goes first, below only a `#:schema` comment.
    const grace = GRACE_KEY in settings ? '' : GRACE.replaceAll('\n', lineEndOf(saved))
    const text = saved.replace(/^\uFEFF?(#:schema .*\r?\n)?/, (start) => start + grace)
    if (settings.mcp_servers?.contextia) return text
    const gap = /\n\r?\n$/.test(text) ? '' : /\n$/.test(text) ? '\n' : '\n\n'
    const edited = text + (gap + table).replaceAll('\n', lineEndOf(text))
    parse(edited, 'Its `mcp_servers` is not one that init can add to')
    return edited
  }
  return { file: CONFIG, edit, addition: GRACE + table.trimEnd() }
}

export const codex: AgentFormat = {
  title: 'Codex',
  signs: ['.codex'],
  skills: '.agents/skills',
  instructions: 'AGENTS.md',
  maxInstructionBytes: MAX_INSTRUCTION_BYTES,
  settings: (launcher) => [
    serverFile(launcher),
    hooksFile('.codex/hooks.json', { events: HOOK_EVENTS, command: launcher.commandLine('hook', '--agent', 'codex') }),
  ],
  setUpNote: 'Codex runs the hook only after you have trusted it: type /hooks there.',
  hook: {
    ...CLAUDE_HOOK,
    translate: (input) =>
      input.tool_name === 'apply_patch' ? toPatchCalls(input, input.tool_input?.command) : [input],
    ownFiles: {
      instructionsIn: (folder, read) =>
        firstPresent(
          folder,
          ['AGENTS.override.md', 'AGENTS.md', ...listFallbackFiles(read)],
          (file) => read(file) || undefined,
        ),
      maxBytes: MAX_INSTRUCTION_BYTES,
      loadsOn: [],
    },
    sizeOf: (text) => Buffer.byteLength(text),
  },
  limits: {
    // Codex allows four times as much for a model that it knows, but a shell command can't tell which model is in use.
    shell: { bytes: 9500, variable: 'CODEX_THREAD_ID' },
    server: { bytes: 40_000, client: /^codex/ },
  },
}
