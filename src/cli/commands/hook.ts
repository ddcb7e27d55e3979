import { existsSync, fstatSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { FORMATS } from '../../agents/agents.ts'
import { COPILOT_HOOKS } from '../../agents/copilot.ts'
import { CURSOR_HOOKS } from '../../agents/cursor.ts'
import { answerHook } from '../../agents/hook/answer.ts'
import type { HookInput } from '../../agents/hook/input.ts'
import { OUR_HOOK } from '../../agents/init/settings-file.ts'
import { type Agent, AGENTS } from '../../model/config.ts'
import { printable } from '../../model/wording.ts'
import { readIfThere } from '../../workspace/disk.ts'

// Setting up `process.stdin` and `process.stdout` would take a tenth of this command's time.
const STDIN = 0
const STDOUT = 1

/** Whatever goes wrong, it exits 0: another code would block the agent, or fill its screen on every read. */
export function run({ root, agent: named }: { root?: string | undefined; agent?: string | undefined }): void {
  try {
    if (fstatSync(STDIN).isCharacterDevice())
      throw new Error("This command answers an agent's hooks, and expects their JSON on stdin.")
    // PowerShell puts a byte order mark before what it pipes.
    const input = JSON.parse(readFileSync(STDIN, 'utf8').replace(/^\uFEFF/, '')) as HookInput
    const agent = (named ?? findUnnamedAgent(input)) as Agent | undefined
    if (agent === undefined) return
    const dialect = AGENTS.includes(agent) && FORMATS[agent].hook
    if (!dialect) throw new Error(`--agent takes ${AGENTS.filter((known) => FORMATS[known].hook).join(', ')}.`)

    const answer = answerHook(input, dialect, root)
    // An agent shows a hook's text in its terminal.
    const text = printable(answer.text)
    if (text) writeFileSync(STDOUT, JSON.stringify(dialect.print({ ...answer, text }, input.hook_event_name)))
  } catch (error) {
    process.stderr.write(`contextia: ${printable((error as Error).message)}\n`)
  }
}

/**
 * Copilot CLI and Cursor also run the hooks in Claude Code's settings. Nothing if they have our hook too, which then
 * answers.
 */
function findUnnamedAgent(input: HookInput): Agent | undefined {
  const { COPILOT_PROJECT_DIR: copilotFolder, CURSOR_PROJECT_DIR: cursorFolder = '.' } = process.env
  if (copilotFolder) return existsSync(join(copilotFolder, COPILOT_HOOKS)) ? undefined : 'copilot'
  if (!('cursor_version' in input)) return 'claude'
  return OUR_HOOK.test(readIfThere(join(cursorFolder, CURSOR_HOOKS)) ?? '') ? undefined : 'cursor'
}
