import { existsSync, fstatSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { AGENT_FORMATS } from '../../agents/agents.ts'
import { COPILOT_HOOKS } from '../../agents/copilot.ts'
import { CURSOR_HOOKS } from '../../agents/cursor.ts'
import { answerHook } from '../../agents/hook/answer.ts'
import type { HookInput } from '../../agents/hook/input.ts'
import { OUR_HOOK } from '../../agents/init/settings-file.ts'
import { type Agent, AGENTS } from '../../model/config.ts'
import { printable } from '../../model/wording.ts'
import { readIfThere } from '../../workspace/files/disk.ts'

// File descriptors are used directly, since setting up `process.stdin` and `process.stdout` would take a tenth of this
// command's time.
const STDIN = 0
const STDOUT = 1

/**
 * Always exits 0, even after an error. Any other code would block the agent, or show the user an error on every read.
 */
export function run({ root, agent: named }: { root?: string | undefined; agent?: string | undefined }): void {
  try {
    if (fstatSync(STDIN).isCharacterDevice())
      throw new Error("This command answers an agent's hooks, and expects their JSON on stdin.")
    // PowerShell puts a byte order mark before what it pipes.
    const input = JSON.parse(readFileSync(STDIN, 'utf8').replace(/^\uFEFF/, '')) as HookInput
    const agent = (named ?? detectCallingAgent(input)) as Agent | undefined
    if (agent === undefined) return
    const dialect = AGENTS.includes(agent) && AGENT_FORMATS[agent].hook
    if (!dialect) throw new Error(`--agent takes ${AGENTS.filter((known) => AGENT_FORMATS[known].hook).join(', ')}.`)

    const answer = answerHook(input, dialect, root)
    // Removes control characters, since an agent may show the text in its terminal.
    const text = printable(answer.text)
    if (text) writeFileSync(STDOUT, JSON.stringify(dialect.print({ ...answer, text }, input.hook_event_name)))
  } catch (error) {
    process.stderr.write(`contextia: ${printable((error as Error).message)}\n`)
  }
}

/**
 * Works out which agent is calling when there is no `--agent`. That is the hook in Claude Code's settings, which
 * Copilot CLI 1.0 and (by its documentation) Cursor run too. Undefined if that agent also has a hook of its own for
 * Contextia, so that only one answers.
 */
function detectCallingAgent(input: HookInput): Agent | undefined {
  const { COPILOT_PROJECT_DIR: copilotFolder, CURSOR_PROJECT_DIR: cursorFolder = '.' } = process.env
  if (copilotFolder) return existsSync(join(copilotFolder, COPILOT_HOOKS)) ? undefined : 'copilot'
  if (!('cursor_version' in input)) return 'claude'
  return OUR_HOOK.test(readIfThere(join(cursorFolder, CURSOR_HOOKS)) ?? '') ? undefined : 'cursor'
}
