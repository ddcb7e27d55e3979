// A file of an agent's settings, and the entries in it that start the server and the hook.
import { addToJson, type JsonAddition, readJson, toJson } from './json-edit.ts'
import { type Launcher, LAUNCHER_CODE } from './launcher.ts'

export interface SettingsFile {
  file: string
  /** If the project has one of these, it is edited instead. */
  otherNames?: string[]
  edit(text: string | undefined): string | undefined
  /** What to merge in by hand, if the edit is refused. */
  addition: string
}

/** Matches a command that runs our hook, however the user starts it. */
export const OUR_HOOK = /contextia(?:\/dist\/cli\.cjs)?(?:\\?["'])? hook\b/

/** Without a time-out, Claude Code and Codex wait ten minutes for a hook that hangs. */
export const HOOK_SECONDS = 30

/** Ends a command, in sh and in PowerShell, so that it succeeds even where there is no Node. */
const NEVER_FAIL = '; exit 0'

const HOOK_ARGUMENTS = String.raw` hook(?: --(?:agent|root) [\w@./-]+)*`
const RUNNER = String.raw`(?:node|npx|npm|pnpx|pnpm|yarn|bunx?)(?: (?:exec|run|dlx|--?[\w-]*))* `
const PROGRAM = String.raw`"?[\w@./$\{\}-]*"?[\w@./-]*contextia(?:/dist/cli\.cjs)?"?`
/** A command that `init` writes. */
const WRITTEN_COMMAND = new RegExp(`^(?:node -e "${LAUNCHER_CODE.source}" )?contextia${HOOK_ARGUMENTS}$`)
/** A command of the user's that starts the hook and does nothing else. */
const PLAIN_COMMAND = new RegExp(`^(?:${RUNNER})?${PROGRAM}${HOOK_ARGUMENTS}$`)

// What release 0.1.0 wrote, as compact JSON. It failed in a sub-folder, in a worktree and in PowerShell.
const OLD_SERVER = /^{"type":"stdio","command":"node","args":\["[^"]*unplugin-contextia\/dist\/cli\.cjs","mcp"\]}$/
const OLD_HOOK =
  /^{("matcher":"Read\|Edit\|MultiEdit\|Write",)?"hooks":\[{"type":"command","command":"(node \\"\$CLAUDE_PROJECT_DIR\/[^"]*cli\.cjs\\"|contextia) hook"}\]}$/
/**
 * Matches an entry that `init` wrote before hooks had a time-out. The groups are its matcher and its command, as JSON.
 */
const UNTIMED_HOOK =
  /^{(?:"matcher":("[^"]*"),)?(?:"hooks":\[{)?"type":"command","command":("(?:[^"\\]|\\.)*")}(?:\]})?$/

export const jsonFile = (file: string, additions: JsonAddition[], allowsComments = false): SettingsFile => ({
  file,
  edit: (text) => additions.reduce((merged, addition) => addToJson(merged, addition, allowsComments), text),
  addition: additions.map((addition) => JSON.stringify(toJson(addition))).join('\n'),
})

function listCommands(value: unknown): string[] {
  if (typeof value !== 'object' || !value) return []
  const { command } = value as { command?: unknown }
  return typeof command === 'string' ? [command] : Object.values(value).flatMap(listCommands)
}

/**
 * The command with which the file already starts the hook, for reuse on new events. One that also does something else
 * is not reused.
 */
function findPresentCommand(text: string | undefined, allowsComments?: boolean): string | undefined {
  const { hooks } = Object(readJson(text, allowsComments)) as { hooks?: unknown }
  return listCommands(hooks)
    .map((command) => command.replace(new RegExp(`${NEVER_FAIL}$`), ''))
    .find(
      (command) =>
        (WRITTEN_COMMAND.test(command) || PLAIN_COMMAND.test(command)) &&
        !command.startsWith('node "$CLAUDE_PROJECT_DIR/'),
    )
}

interface Hooks {
  /** Each event with its matcher, if any. */
  events: Record<string, string | undefined>
  command: string
  /** `HOOK_SECONDS`, under the agent's key and in its unit. */
  timeout?: Record<string, number>
  /** The events at which the agent treats a failing command as a refusal. */
  mustSucceed?: string[]
  /** An event's entry is the command itself, as for Copilot CLI and Cursor. Otherwise it holds a list of `hooks`. */
  isFlat?: boolean
  /** Other additions to the same file. */
  others?: JsonAddition[]
  allowsComments?: boolean
}

export function hooksFile(file: string, hooks: Hooks): SettingsFile {
  const { events, timeout = { timeout: HOOK_SECONDS }, mustSucceed = [], isFlat, others = [], allowsComments } = hooks
  function toEntry(event: string, matcher: string | undefined, line: string) {
    const hook = { type: 'command', command: mustSucceed.includes(event) ? line + NEVER_FAIL : line, ...timeout }
    return isFlat ? { matcher, ...hook } : { matcher, hooks: [hook] }
  }
  function withCommand(line: string): SettingsFile {
    const additions = Object.entries(events).map(([event, matcher]): JsonAddition => {
      const value = toEntry(event, matcher, line)
      function update(json: string): unknown {
        if (OLD_HOOK.test(json)) return value
        const [oldMatcher, oldLine = ''] = (UNTIMED_HOOK.exec(json)?.slice(1) ?? []).map(
          (part) => part && (JSON.parse(part) as string),
        )
        return WRITTEN_COMMAND.test(oldLine) && toEntry(event, oldMatcher, oldLine)
      }
      return { path: ['hooks', event], value, unlessItem: OUR_HOOK, update }
    })
    return jsonFile(
      file,
      [...(isFlat ? [{ path: ['version'], value: 1 }] : []), ...others, ...additions],
      allowsComments,
    )
  }
  return {
    ...withCommand(hooks.command),
    edit: (text) => withCommand(findPresentCommand(text, allowsComments) ?? hooks.command).edit(text),
  }
}

/** `.mcp.json`, which Claude Code and Copilot CLI both read. */
export function sharedServerFile(launcher: Launcher): SettingsFile {
  const [command, ...args] = launcher.argv('mcp')
  const value = { type: 'stdio', command, args }
  return jsonFile('.mcp.json', [
    { path: ['mcpServers', 'contextia'], value, update: (json) => OLD_SERVER.test(json) && value },
  ])
}

/** An editor's MCP settings. It may start the server from any folder, so the command includes `${workspaceFolder}`. */
export function editorServerFile(file: string, key: string, launcher: Launcher, allowsComments = false): SettingsFile {
  const [command, ...args] = launcher.argvWithRoot('${workspaceFolder}', 'mcp')
  const value = { type: 'stdio', command, args }
  // Under Plug'n'Play there is no `node_modules`, so an entry that starts the script there is replaced.
  const update = (json: string) =>
    args.includes('-e') && json.includes('/node_modules/unplugin-contextia/dist/cli.cjs","mcp","--root"') && value
  return jsonFile(file, [{ path: [key, 'contextia'], value, update }], allowsComments)
}
