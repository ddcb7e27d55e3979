// The JSON that a hook gets on stdin, in Claude Code's form, and the lines of a file that a tool call is about.
import type { Span } from '../../model/artifact.ts'
import { normalizeText } from '../../parse/encoding.ts'

interface Replacement {
  old_string?: string | undefined
  new_string?: string | undefined
}

/** A hunk of a unified diff. Each line starts with `+`, `-` or a space. */
interface Hunk {
  newStart: number
  lines: string[]
}

export interface HookInput {
  hook_event_name?: string
  session_id?: string
  agent_id?: string
  cwd?: string
  transcript_path?: string
  source?: string
  prompt?: string
  tool_name?: string
  stop_hook_active?: boolean
  tool_input?: Replacement & {
    file_path?: string | undefined
    command?: string
    edits?: Replacement[]
    offset?: number
    limit?: number
  }
  tool_response?: ToolResponse | undefined
  /** Copilot CLI's name for `tool_response`. */
  tool_result?: ToolResponse
}

/** What Claude Code 2.1 reports of an edit. Both fields may be missing, so each use has a fallback. */
interface ToolResponse {
  originalFile?: string | null
  structuredPatch?: Hunk[]
}

/** All the text in a tool's result, whatever its shape. */
export const textIn = (value: unknown): string =>
  typeof value === 'string'
    ? value
    : typeof value === 'object' && value
      ? Object.values(value).map(textIn).join('\n')
      : ''

/** The lines of `text` that an edit is going to replace. */
export const linesToEdit = (text: string, { tool_input = {} }: HookInput): Span[] =>
  (tool_input.edits ?? [tool_input]).flatMap(({ old_string: old }) => linesOf(old ?? '', text))

/** The lines that a read was limited to, counted from 0. None if it read the whole file. */
export function linesRead({ tool_input: { offset, limit } = {} }: HookInput): Span[] {
  if (!offset && !limit) return []
  const start = Math.max(0, (Number(offset) || 1) - 1)
  return [[start, start + (Number(limit) || Infinity)]]
}

/** The lines that a hunk adds. If it only removes lines, the line that is now in their place. */
function linesOfHunk({ newStart, lines }: Hunk): Span[] {
  const spanAt = (index: number): Span => [newStart - 1 + index, newStart + index]
  const added = lines
    .filter((line) => /^[+ ]/.test(line))
    .flatMap((line, index) => (line[0] === '+' ? [spanAt(index)] : []))
  return added.length > 0 ? added : [spanAt(lines.findIndex((line) => line[0] === '-'))]
}

/**
 * The lines of `text` that an edit wrote. They come from the tool's diff if it has one, or else from searching for the
 * new text.
 */
export function linesEdited(text: string, { tool_input = {}, tool_response }: HookInput): Span[] {
  const patch = tool_response?.structuredPatch
  if (Array.isArray(patch) && patch.length > 0) return patch.flatMap(linesOfHunk)
  return (tool_input.edits ?? [tool_input]).flatMap(({ old_string: old, new_string: written }): Span[] => {
    if (written?.trim()) return linesOf(written, text)
    // For a deletion, take the line above it, since the deleted lines belonged to that code.
    return linesOf(old ?? '', tool_response?.originalFile ?? '').map(([start]) => [Math.max(0, start - 1), start])
  })
}

/** The lines of the first occurrence of `piece` in `text`, if there is one. */
function linesOf(piece: string, text: string): Span[] {
  const [wanted, within] = [normalizeText(piece).trim(), normalizeText(text)]
  const at = wanted ? within.indexOf(wanted) : -1
  if (at < 0) return []
  const start = within.slice(0, at).split('\n').length - 1
  return [[start, start + wanted.split('\n').length]]
}

/**
 * The file's text before an edit: as the tool reports it, or else with the replacements undone. Undefined if neither is
 * possible.
 */
export function textBefore(text: string, { tool_name, tool_input = {}, tool_response }: HookInput): string | undefined {
  if (typeof tool_response?.originalFile === 'string') return normalizeText(tool_response.originalFile)
  const edits = tool_input.edits ?? [tool_input]
  if (tool_name === 'Write' || edits.some((edit) => edit.new_string === undefined)) return undefined
  // The position of deleted text is not known, so it is appended. That is enough to compare the links before and after.
  return edits.reduceRight(
    (later, { old_string: old = '', new_string: now }) =>
      now ? later.replaceAll(normalizeText(now), () => normalizeText(old)) : `${later}\n\n${normalizeText(old)}`,
    text,
  )
}
