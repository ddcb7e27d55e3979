import type { Artifact } from '../../model/artifact.ts'
import { placeIn } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { normalizeText } from '../../parse/encoding.ts'
import { splitFrontmatter } from '../../parse/frontmatter.ts'
import { spliceText } from '../../parse/text-edits.ts'
import { flatten } from '../../parse/values.ts'
import { presetOf } from '../../sources/presets.ts'
import { applyChange, lineEndOf, planChange } from '../../workspace/writing/edits.ts'
import type { Project } from '../../workspace/project.ts'

const STATUSES = { start: 'active', complete: 'completed' }

/** The key and its colon, the gap, and the value up to the end of the line or a comment. */
const STATUS_VALUE = /^(\s*["']?status["']?\s*:)([ \t]*)("[^"]*"|'[^']*'|.*?)(?=[ \t]*(?:[\r\n]|(?<=\s)(#)))/i

/** Changes the status line, or adds one, and keeps every other byte. Returns the new status. */
export function setStatus({ root, files, layout }: Project, task: Artifact, step: keyof typeof STATUSES): string {
  const place = layout.presetFiles.find(({ file }) => file === task.file)
  const status = (place ? presetOf(place.source).taskStatuses?.(place) : STATUSES)?.[step]
  if (!status) {
    throw new ContextiaError(`${task.id} has no status to set. It is open until ${task.preset} archives it.`)
  }
  const statusField = (text: string) => splitFrontmatter(normalizeText(text), ['status']).map?.fields[0]

  const change = planChange(root, files.resolve(task.file), (text = '') => {
    const field = statusField(text)
    const edited = field
      ? replaceValue(text, field.line, status)
      : insertLine(text, task.idAt.line + 1, `status: ${status}`)
    const written = statusField(edited)
    if (written && flatten(written.value) === status) return edited
    throw new ContextiaError(
      `The status is not a plain line of frontmatter. Set it to ${status} by hand.`,
      placeIn(task.file, field),
    )
  })
  applyChange(root, change)
  return status
}

const startOfLine = (text: string, line: number): number => text.split(/(?<=\n|\r(?!\n))/, line - 1).join('').length

function insertLine(text: string, line: number, content: string): string {
  const start = startOfLine(text, line)
  return spliceText(text, start, start, content + lineEndOf(text))
}

function replaceValue(text: string, line: number, status: string): string {
  const start = startOfLine(text, line)
  const [whole, key = '', gap, value = '', comment] = STATUS_VALUE.exec(text.slice(start)) ?? []
  if (!whole) return text
  const quote = /^["']/.exec(value)?.[0] ?? ''
  return spliceText(
    text,
    start + key.length,
    start + whole.length,
    `${gap || ' '}${quote}${status}${quote}${comment && !value ? ' ' : ''}`,
  )
}
