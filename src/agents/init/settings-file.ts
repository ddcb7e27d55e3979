// A file of an agent's settings, and the entries in it that start the server and the hook.
import { addToJson, type JsonAddition, toJson } from './json-edit.ts'
import type { Launcher } from './launcher.ts'

export interface SettingsFile {
  file: string
  /** If the project has one of these, it is edited instead. */
  otherNames?: string[]
  edit(text: string | undefined): string | undefined
  /** What to merge in by hand, if the edit is refused. */
  addition: string
}

/** However the user has chosen to start it. */
export const OUR_HOOK = /contextia(?:\/dist\/cli\.cjs)?(?:\\?["'])? hook\b/

// What release 0.1.0 wrote, as compact JSON. It failed in a sub-folder, in a worktree and in PowerShell.
const OLD_SERVER = /^{"type":"stdio","command":"node","args":\["[^"]*unplugin-contextia\/dist\/cli\.cjs","mcp"\]}$/
const OLD_HOOK =
  /^{("matcher":"Read\|Edit\|MultiEdit\|Write",)?"hooks":\[{"type":"command","command":"(node \\"\$CLAUDE_PROJECT_DIR\/[^"]*cli\.cjs\\"|contextia) hook"}\]}$/

export const jsonFile = (file: string, additions: JsonAddition[], allowsComments = false): SettingsFile => ({
  file,
  edit: (text) => additions.reduce((merged, addition) => addToJson(merged, addition, allowsComments), text),
  addition: additions.map((addition) => JSON.stringify(toJson(addition))).join('\n'),
})

/** The command with which the user has chosen to start the hook, if that is none that `init` wrote. */
function findOwnCommand(text = ''): string | undefined {
  const commands = [...text.matchAll(/"command"\s*:\s*("(?:[^"\\\n]|\\["\\/])*")/g)].map(
    ([, json]) => JSON.parse(json!) as string,
  )
  return commands.find((command) => OUR_HOOK.test(command) && !/^node "\$CLAUDE_PROJECT_DIR\//.test(command))
}

/** Hooks in Claude Code's form, which Codex and Gemini CLI share. Each event has its matcher, if any. */
export function hooksFile(
  file: string,
  events: Record<string, string | undefined>,
  command: string,
  { others = [] as JsonAddition[], allowsComments = false } = {},
): SettingsFile {
  const withCommand = (line: string) => {
    const hooks = Object.entries(events).map(([event, matcher]) => ({
      ...{ path: ['hooks', event], unlessItem: OUR_HOOK, replaces: OLD_HOOK },
      value: { matcher, hooks: [{ type: 'command', command: line }] },
    }))
    return jsonFile(file, [...others, ...hooks], allowsComments)
  }
  return { ...withCommand(command), edit: (text) => withCommand(findOwnCommand(text) ?? command).edit(text) }
}

/** Hooks in the form of Copilot CLI and Cursor, where an event's entry is the command itself. */
export function flatHooksFile(
  file: string,
  events: Record<string, { matcher?: string }>,
  command: string,
): SettingsFile {
  const withCommand = (line: string) => {
    const hooks = Object.entries(events).map(([event, filter]) => ({
      ...{ path: ['hooks', event], unlessItem: OUR_HOOK },
      value: { ...filter, type: 'command', command: line },
    }))
    return jsonFile(file, [{ path: ['version'], value: 1 }, ...hooks])
  }
  return { ...withCommand(command), edit: (text) => withCommand(findOwnCommand(text) ?? command).edit(text) }
}

/** `.mcp.json`, which Claude Code and Copilot CLI both read. */
export function sharedServerFile(launcher: Launcher): SettingsFile {
  const [command, ...args] = launcher.argv('mcp')
  const value = { type: 'stdio', command, args }
  return jsonFile('.mcp.json', [{ path: ['mcpServers', 'contextia'], value, replaces: OLD_SERVER }])
}

/** An editor may start the server from anywhere, and fills in the root. */
export function editorServerFile(
  file: string,
  key: string,
  { script }: Launcher,
  allowsComments = false,
): SettingsFile {
  const root = '${workspaceFolder}'
  const args = [...(script ? [`${root}/${script}`] : []), 'mcp', '--root', root]
  const value = { type: 'stdio', command: script ? 'node' : 'contextia', args }
  return jsonFile(file, [{ path: [key, 'contextia'], value }], allowsComments)
}
