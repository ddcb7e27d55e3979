// Reads the `apply_patch` format, in which Codex and OpenAI's models edit files. Its grammar is in
// codex-rs/apply-patch/apply_patch_tool_instructions.md of github.com/openai/codex, at commit 25c40468.
import type { HookInput } from './input.ts'

const FILE = /^\*\*\* (Add|Update) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?((?:(?!\*\*\* \w+ (?:File:|Patch)).*\n?)*)/gm

/** A call of `Write` or `MultiEdit` for each file that a patch adds or changes. */
export function toPatchCalls(input: HookInput, patch = ''): HookInput[] {
  return [...patch.matchAll(FILE)].flatMap(([, action, from, to = from, body]) => {
    const write = { ...input, tool_name: 'Write', tool_input: { file_path: to!.trim() } }
    if (action === 'Add') return write
    const isBefore = input.hook_event_name === 'PreToolUse'
    const file_path = (isBefore ? from : to)!.trim()
    const edits = body!
      .split(/^@@.*\n/m)
      .filter((hunk) => /^[+-]/m.test(hunk))
      .map((hunk) => ({ old_string: sideOf(hunk, /^[- ]/), new_string: sideOf(hunk, /^[+ ]/) }))
    const edit = { ...input, tool_name: 'MultiEdit', tool_input: { file_path, edits } }
    return isBefore && to !== from ? [edit, write] : edit
  })
}

/** A hunk's old or new text: the lines that start with one of `marks`, without that character. */
const sideOf = (hunk: string, marks: RegExp): string =>
  hunk
    .split('\n')
    .flatMap((line) => (marks.test(line) ? line.slice(1) : []))
    .join('\n')
