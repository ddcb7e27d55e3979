// OpenCode. It has plugins instead of hooks, so `init` writes one that passes its events to the hook. Its behaviour is
// described as of version 1.19.5, which `npm run test:agents` runs (docs/reference/agent-files.md).
import { resolve } from 'node:path'
import { lineEndOf } from '../workspace/edits.ts'
import type { AgentFormat } from './agent.ts'
import { toPatchCalls } from './hook/patch.ts'
import type { Launcher } from './init/launcher.ts'
import { HOOK_SECONDS, jsonFile, type SettingsFile } from './init/settings-file.ts'
import { firstPresent } from './own-files.ts'

export const OPENCODE_CONFIGS = ['opencode.json', 'opencode.jsonc']
const TOOLS: Partial<Record<string, string>> = { read: 'Read', write: 'Write', edit: 'Edit', bash: 'Bash' }

interface ToolArguments {
  filePath?: string
  oldString?: string
  newString?: string
  patchText?: string
  workdir?: string
}

const SPAWN_OPTIONS = `encoding: 'utf8', timeout: ${HOOK_SECONDS * 1000}`

const PROMPT_HANDLER = `    async 'chat.message'({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic)
      const text = typed.length > 0 && ask('UserPromptSubmit', sessionID, { prompt: typed.map((part) => part.text).join('\\n') })
      if (text) parts.push({ id: parts.at(-1).id + 'c', sessionID, messageID: message.id, type: 'text', text, synthetic: true })
    },
`

/** Upgrades a plugin that was written without a `chat.message` handler, and keeps the user's changes to it. */
function addPromptHandler(plugin: string): string {
  if (plugin.includes('chat.message') || !plugin.includes('function ask(')) return plugin
  return plugin.replace(/^(?=[ \t]*async ["']tool\.execute\.before["'])/m, () =>
    PROMPT_HANDLER.replaceAll('\n', lineEndOf(plugin)),
  )
}

/** Upgrades a plugin that was written without a time-out. */
const addTimeout = (plugin: string): string =>
  plugin.replace("input, encoding: 'utf8' })", `input, ${SPAWN_OPTIONS} })`)

function pluginFile(launcher: Launcher): SettingsFile {
  const text = `// Written by \`contextia init\`. It passes OpenCode's events to \`contextia hook\`, and the answers back.
import { spawnSync } from 'node:child_process'

const [COMMAND, ...ARGS] = ${JSON.stringify(launcher.argv('hook', '--agent', 'opencode'))}
const EDITS = /^(edit|write|apply_patch)$/
const READS = /^(read|bash|contextia_load_context|contextia_show)$/

export const Contextia = async ({ client, directory }) => {
  function ask(hook_event_name, session_id, fields) {
    const input = JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields })
    const { stdout } = spawnSync(COMMAND, ARGS, { cwd: directory, input, ${SPAWN_OPTIONS} })
    return stdout && JSON.parse(stdout).text
  }
  return {
${PROMPT_HANDLER}    async 'tool.execute.before'({ tool, sessionID }, { args }) {
      const text = EDITS.test(tool) && ask('PreToolUse', sessionID, { tool_name: tool, tool_input: args })
      if (text) throw new Error(text)
    },
    async 'tool.execute.after'({ tool, sessionID, args }, result) {
      const fields = { tool_name: tool, tool_input: args, tool_response: result }
      const text = (EDITS.test(tool) || READS.test(tool)) && ask('PostToolUse', sessionID, fields)
      if (text) result.output += '\\n\\n' + text
    },
    async event({ event: { type, properties } }) {
      const id = properties?.sessionID
      if (type === 'session.compacted') ask('PostCompact', id)
      const text = type === 'session.idle' && ask('Stop', id)
      if (text) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: 'text', text }] } })
    },
  }
}
`
  return {
    file: '.opencode/plugins/contextia.js',
    edit: (old) => (old === undefined ? text : addTimeout(addPromptHandler(old))),
    addition: text,
  }
}

export const opencode: AgentFormat = {
  title: 'OpenCode',
  signs: ['.opencode', ...OPENCODE_CONFIGS],
  skills: '.agents/skills',
  instructions: 'AGENTS.md',
  settings(launcher) {
    const server = { path: ['mcp', 'contextia'], value: { type: 'local', command: launcher.argv('mcp') } }
    return [{ ...jsonFile(OPENCODE_CONFIGS[0]!, [server], true), otherNames: OPENCODE_CONFIGS }, pluginFile(launcher)]
  },
  hook: {
    translate({ tool_name: tool = '', tool_input: given = {}, ...rest }) {
      const {
        filePath: file_path,
        oldString: old_string,
        newString: new_string,
        patchText,
        workdir,
      } = given as ToolArguments
      if (workdir) rest.cwd = resolve(rest.cwd ?? '.', workdir)
      if (tool === 'apply_patch') return toPatchCalls(rest, patchText)
      return [{ ...rest, tool_name: TOOLS[tool] ?? tool, tool_input: { ...given, file_path, old_string, new_string } }]
    },
    print: ({ text }) => ({ text }),
    ownFiles: {
      instructionsIn(folder, read) {
        // `sync` lists CLAUDE.md under `instructions` where an AGENTS.md would hide it.
        const isListed = !folder && OPENCODE_CONFIGS.some((config) => /"(\.\/)?CLAUDE\.md"/.test(read(config) ?? ''))
        return [...firstPresent(folder, ['AGENTS.md', 'CLAUDE.md'], read), ...(isListed ? ['CLAUDE.md'] : [])]
      },
      loadsOn: ['Read'],
    },
  },
  limits: {
    shell: { bytes: 48_000, variable: 'OPENCODE' },
    server: { bytes: 48_000, client: /^opencode/ },
  },
}
