// The status of an architecture decision record, which each template states in its own way.
import { byCodeUnit } from '../model/order.ts'
import { withoutCode } from '../parse/blocks.ts'
import { MAX_STATUS_LENGTH, normalizeStatus } from './preset.ts'

export interface StatedStatus {
  text: string
  line: number
}

const STATUS_LINE = /^(?:[*>-] +|#{1,6} +)?\**status\**:\** *([^\s*].*|\*+\w.*)|^\| *\**status[:* ]*\|([^|]+)/i
const STATUS_HEADING = /^(?:#{1,6} +)?\**status[:*]*$/i
/** A heading that starts the record's body, and so ends the part with its title and metadata. */
const BODY_HEADING = /^#{2,6} (?!meta|.*\b(?:history|changelog)$)/i
const TICK = /^\W*\[x\]/i
const TABLE_RULE = /^\|? *:?-+:? *\|/
/** A status that starts with one of these words is cut down to it: a date or a reason may follow. */
const KNOWN_STATUS = /^(accepted|proposed|draft|rejected|deprecated|obsolete|revoked)\b(?!.*\|)/
const TURNED_DOWN = /^(withdrawn|declined|abandoned)\b/
const LEADING_DATE = /^\W*(\d{4}-\d\d-\d\d)\W*/
/** A "Superseded by" field, which a template may leave as "N/A". */
const SUCCESSOR_FIELD = /^\W*super[sc]eded[-_ ]by\b(.*)/i
const NO_SUCCESSOR = /^(\W*|\W*(n\/?a|none|nothing|tbd|null)\b.*)$/i
/** Also matches the misspelling "Superceded", which records made by adr-tools have. */
const SUPERSEDED = /super[sc]eded|(?:replaced|obsoleted)(?= by\b)/i
const IN_PART = /\b(?:partially|partly|in parts?)\b|\(partial\)/i
/**
 * The words that may come before "superseded". With any other, the sentence may be about only a part of the record, or
 * about something that has not happened.
 */
const FILLER =
  /^(?:accepted|approved|proposed|deprecated|obsolete|rejected|status|this|adr|decision|record|it|is|was|has|been|now|later|then|since|on|and|but|fully|completely|entirely|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)$/i

/** If the text says that the whole record is superseded, returns what follows that word, such as " by ADR-7". */
export function readSupersession(text: string): string | undefined {
  const match = SUPERSEDED.exec(text)
  // A link's text is the successor's title, which may hold any word.
  if (!match || IN_PART.test(text.replace(/\[[^\]]*\]\([^)]*\)/g, ''))) return undefined
  const wordsBefore = text.slice(0, match.index).match(/\p{L}+/gu) ?? []
  return wordsBefore.every((word) => FILLER.test(word)) ? text.slice(match.index + match[0].length) : undefined
}

/**
 * Normalises a stated status. The result starts with `superseded` only if the whole record is replaced; otherwise it is
 * `partially superseded`.
 */
export function toStatus(text: string): string {
  const steps = text
    .split(/→|-+>|=>/)
    .map((step) => normalizeStatus(step.replace(LEADING_DATE, '')).replace(TURNED_DOWN, 'rejected'))
  // Of "Accepted → Deprecated", the last counts.
  const status =
    steps.findLast((step) => KNOWN_STATUS.test(step) || step.search(SUPERSEDED) === 0) ?? normalizeStatus(text)
  if (status.search(SUPERSEDED) !== 0) return KNOWN_STATUS.exec(status)?.[1] ?? status
  return readSupersession(text) === undefined ? 'partially superseded' : status.replace(SUPERSEDED, 'superseded')
}

export function findStatus(text: string): StatedStatus | undefined {
  // Template leftovers are blanked: unticked checkboxes, and a "Superseded by" without a successor.
  const isUnchosen = (line: string) =>
    /^\W*\[ \]/.test(line) || NO_SUCCESSOR.test(SUCCESSOR_FIELD.exec(line)?.[1] ?? 'a successor')
  const lines = withoutCode(text.split('\n')).map((line, at) => {
    const start = line.slice(0, MAX_STATUS_LENGTH).trimEnd()
    return { text: isUnchosen(start) ? '' : start, line: at + 1 }
  })
  return findSuccessorField(upTo(lines, BODY_HEADING)) ?? findStatusField(lines)
}

/** Finds a "Superseded by" line. It overrides the status, which tools often leave unchanged when they add that line. */
function findSuccessorField(lines: StatedStatus[]): StatedStatus | undefined {
  return lines
    .map(({ text, line }) => ({ text: text.replace(SUCCESSOR_FIELD, 'Superseded by$1'), line }))
    .find(({ text }) => /^Superseded by\W*(adr|\d|\[)/i.test(text) && supersedesAll(text))
}

function findStatusField(lines: StatedStatus[]): StatedStatus | undefined {
  // "Status" in a table's header row names a column, unless the cell beside it is a status: `| Status | Accepted |`.
  const isTableHead = (index: number) =>
    TABLE_RULE.test(lines[index + 1]?.text ?? '') && !KNOWN_STATUS.test(toStatus(cellsOf(lines[index]!.text)[1] ?? ''))
  const index = lines.findIndex(
    ({ text: line }, at) => STATUS_HEADING.test(line) || (STATUS_LINE.test(line) && !isTableHead(at)),
  )
  // A Status column counts only above the body. Further down, such a table is about options or other records.
  if (index < 0) return findInColumn(upTo(lines, BODY_HEADING))
  const inline = STATUS_LINE.exec(lines[index]!.text)
  if (inline) return { text: inline[1] ?? inline[2]!, line: index + 1 }

  const section = upTo(lines.slice(index + 1), /^#/)
  const stated = section.filter(({ text: line }) => /\p{L}/u.test(line) && !line.startsWith('<!--'))
  const superseded = stated.find(({ text: line }) => SUCCESSOR_FIELD.test(line) && supersedesAll(line))
  return superseded ?? (stated[0]?.text.includes('|') ? findInColumn(section) : undefined) ?? findLatest(stated)
}

/** Of a checklist, the last ticked item. Of a list with dates, the newest. Else the first line. */
function findLatest(stated: StatedStatus[]): StatedStatus | undefined {
  const ticked = stated.findLast(({ text }) => TICK.test(text))
  if (ticked) return { ...ticked, text: ticked.text.replace(TICK, '') }
  const dateOf = ({ text }: StatedStatus) => LEADING_DATE.exec(text)?.[1] ?? ''
  const isStatus = ({ text }: StatedStatus) => KNOWN_STATUS.test(toStatus(text)) || supersedesAll(text)
  const history = stated.filter((one) => dateOf(one) && isStatus(one))
  return history.sort((a, b) => byCodeUnit(dateOf(a), dateOf(b))).at(-1) ?? stated[0]
}

const supersedesAll = (text: string): boolean => readSupersession(text) !== undefined

function upTo(lines: StatedStatus[], end: RegExp): StatedStatus[] {
  const index = lines.findIndex(({ text }) => end.test(text))
  return index < 0 ? lines : lines.slice(0, index)
}

const cellsOf = (row: string): string[] =>
  row
    .replace(/^\|/, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim())

/** Reads the status from a table with a Status column: from its only row, or from the latest row of a history. */
function findInColumn(lines: StatedStatus[]): StatedStatus | undefined {
  const columnOf = ({ text }: StatedStatus) => cellsOf(text).findIndex((cell) => STATUS_HEADING.test(cell))
  const head = lines.findIndex((line, at) => TABLE_RULE.test(lines[at + 1]?.text ?? '') && columnOf(line) >= 0)
  if (head < 0) return undefined
  const column = columnOf(lines[head]!)
  const rows = upTo(lines.slice(head + 2), /^[^|]*$/)
  if (rows.length > 1 && !/^\W*(?:status|date|version|revision)\b/i.test(lines[head]!.text)) return undefined
  const stated = rows.map(({ text, line }) => ({ text: cellsOf(text)[column] ?? '', line })).filter(({ text }) => text)
  const dates = rows.flatMap(({ text }) => /\d{4}-\d\d-\d\d/.exec(text)?.[0] ?? [])
  const isNewestFirst = dates.length > 1 && dates[0]! > dates.at(-1)!
  return stated.find(({ text }) => supersedesAll(text)) ?? stated.at(isNewestFirst ? 0 : -1)
}
