// The records: the baseline and the reviews, which this tool writes into `.contextia/` for a team to commit. Both are
// sorted, with one entry per line, so that they merge well.
import { join } from 'node:path'
import type { BaselineEntry } from '../checks/baseline.ts'
import type { Reviews } from '../graph/fingerprints.ts'
import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import { placeIn } from '../model/diagnostic.ts'
import { ContextiaError } from '../model/error.ts'
import { jsonc } from '../model/libraries.ts'
import { append } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import { isOutside } from '../model/paths.ts'
import { CONFLICT_MARKER } from '../parse/yaml.ts'
import { fromRoot, readIfThere, realPath } from './disk.ts'
import { applyChange, type FileChange, readBytes } from './edits.ts'
import { type Reader, readSetting } from './reader.ts'
import { splitConflict } from './record-merge.ts'

export const BASELINE_FILE = `${CONTEXTIA_FOLDER}/.baseline.json`
export const REVIEWS_FILE = `${CONTEXTIA_FOLDER}/.reviews.json`
const FORMAT = 1
const TOO_NEW = 'A newer version of unplugin-contextia wrote this file. Upgrade to read it.'

type Row = Record<string, unknown>

/** Why a record can't be used as it stands. */
export interface RecordFault {
  file: string
  isConflict: boolean
  error: ContextiaError
}

export interface Records {
  baseline: BaselineEntry[]
  reviews: Reviews
  recordFaults: RecordFault[]
}

/**
 * Never throws for a bad record, since bundles don't depend on them. A damaged one is read as empty, one with a merge
 * conflict as the union of both sides, and the error is returned beside them.
 */
export function readRecords(read: Reader): Records {
  const recordFaults: RecordFault[] = []
  function readRecord<T>(file: string, command: string, parse: (text: string) => T, parseSide: (text: string) => T): T {
    try {
      const found = readSetting(read, file, (text) => {
        const line = text.split('\n').findIndex((row) => CONFLICT_MARKER.test(row)) + 1
        return { line, content: line > 0 ? parseSide(text) : parse(text) }
      })
      if (found?.line) {
        const advice = `A merge conflict is not resolved. Once the other files are, run: contextia ${command}`
        const error = new ContextiaError(advice, placeIn(file, { line: found.line, column: 1 }))
        recordFaults.push({ file, isConflict: true, error })
      }
      return found?.content ?? parseSide('')
    } catch (error) {
      if (!(error instanceof ContextiaError)) throw error
      recordFaults.push({ file, isConflict: false, error })
      return parseSide('')
    }
  }
  return {
    baseline: readRecord(BASELINE_FILE, 'check --update-baseline', parseBaseline, parseBaselineSide),
    reviews: readRecord(REVIEWS_FILE, 'review', parseReviews, parseReviewsSide),
    recordFaults,
  }
}

/** Throws if a record is damaged or in conflict. Call it before passing or failing a project, or rewriting a record. */
export function requireRecords({ recordFaults }: Records, isExcused?: (fault: RecordFault) => boolean): void {
  const fault = recordFaults.find((candidate) => !isExcused?.(candidate))
  if (fault) throw fault.error
}

export const isInConflict = ({ recordFaults }: Records, file: string): boolean =>
  recordFaults.some((fault) => fault.file === file && fault.isConflict)

/**
 * The valid rows from both sides of any conflict. Syntax errors are tolerated, since a merge may add or drop a comma.
 */
const parseRowsLoosely = <T>(file: string, text: string, key: string, isValid: (row: Row) => boolean): T[] =>
  (splitConflict(text) ?? [text]).flatMap((side) => {
    const record = jsonc().parse(side) as Row | null | undefined
    if (Number(record?.format) > FORMAT) throw new ContextiaError(TOO_NEW, placeIn(file))
    const rows = record?.[key]
    return Array.isArray(rows) ? (rows.filter((row: Row | null) => row && isValid(row)) as T[]) : []
  })

function parseRows<T>(file: string, text: string, key: string, isValid: (row: Row) => boolean): T[] {
  const fail = (cause: string, line = 1): never => {
    throw new ContextiaError(cause, placeIn(file, { line, column: 1 }))
  }
  let record: Row | null = null
  try {
    record = JSON.parse(text) as Row | null
  } catch (error) {
    const offset = Number(/position (\d+)/.exec(String(error))?.[1] ?? 0)
    fail('This is not valid JSON. Restore the file from version control.', text.slice(0, offset).split('\n').length)
  }
  if (Number(record?.format) > FORMAT) fail(TOO_NEW)
  const rows = record?.[key]
  const isWhole =
    record?.format === FORMAT && Array.isArray(rows) && rows.every((row: Row | null) => row && isValid(row))
  return isWhole
    ? (rows as T[])
    : fail(`Expected "format": ${FORMAT} and a list of "${key}". Restore the file from version control.`)
}

const printRows = (key: string, rows: object[]): string =>
  `{\n  "format": ${FORMAT},\n  "${key}": [${rows.map((row) => `\n    ${JSON.stringify(row)}`).join(',')}\n  ]\n}\n`

function parseBaseline(text: string, parse = parseRows): BaselineEntry[] {
  const isValid = ({ code, target, count }: Row) =>
    typeof code === 'string' && typeof target === 'string' && Number.isInteger(count) && Number(count) >= 0
  // A merge may leave an entry twice. The one with the larger count is kept.
  const baseline = parse<BaselineEntry>(BASELINE_FILE, text, 'findings', isValid).sort((a, b) => a.count - b.count)
  return [...new Map(baseline.map((entry) => [`${entry.code} ${entry.target}`, entry])).values()]
}

export const parseBaselineSide = (text: string): BaselineEntry[] => (text ? parseBaseline(text, parseRowsLoosely) : [])

/**
 * Writes the baseline. It replaces a damaged one, but not one in a newer format, which a teammate's newer version
 * needs.
 */
export function writeBaseline(root: string, baseline: BaselineEntry[]): void {
  const format = /"format"\s*:\s*(\d+)/.exec(readIfThere(join(root, BASELINE_FILE)) ?? '')?.[1]
  if (Number(format) > FORMAT) throw new ContextiaError(TOO_NEW, placeIn(BASELINE_FILE))
  applyChange(root, planRecord(root, BASELINE_FILE, printBaseline(baseline)))
}

export const printBaseline = (baseline: BaselineEntry[]): string =>
  printRows(
    'findings',
    baseline.toSorted((a, b) => byCodeUnit(a.code, b.code) || byCodeUnit(a.target, b.target)),
  )

export const parseReviewsSide = (text: string): Reviews =>
  text ? parseReviews(text, parseRowsLoosely) : new Map<string, string[]>()

function parseReviews(text: string, parse = parseRows): Reviews {
  const isValid = (row: Row) => typeof row.target === 'string' && typeof row.fingerprint === 'string'
  const rows = parse<{ target: string; fingerprint: string }>(REVIEWS_FILE, text, 'reviews', isValid)
  const reviews: Reviews = new Map()
  for (const { target, fingerprint } of rows) append(reviews, target, fingerprint)
  return reviews
}

export const printReviews = (reviews: Reviews): string =>
  printRows(
    'reviews',
    [...reviews]
      .sort(([a], [b]) => byCodeUnit(a, b))
      .flatMap(([target, accepted]) => [...new Set(accepted)].map((fingerprint) => ({ target, fingerprint }))),
  )

/** Replaces all of a record, whatever the file holds. */
export function planRecord(root: string, file: string, text: string): FileChange {
  const path = join(root, file)
  if (isOutside(fromRoot(root, realPath(path))))
    throw new ContextiaError('A symlink leads out of the project.', placeIn(file))
  return { file, before: readBytes(path), after: Buffer.from(text) }
}
