import { byCodeUnit } from './order.ts'
import { didYouMean } from './wording.ts'

export type Severity = 'error' | 'warning' | 'info'

/** Counted from 1. Columns are in UTF-16 code units. */
export interface Position {
  line: number
  column: number
}

export interface Place extends Position {
  /** Relative to the project's root, with `/`. */
  file: string
}

export interface Range extends Place {
  /** Exclusive. It equals the start if only the start is known, or if the whole file is meant. */
  end: Position
}

/** Replaces text within one line. */
export interface TextEdit extends Place {
  from: string
  to: string
}

export interface Fix {
  title: string
  edits: TextEdit[]
}

/** What a diagnostic is about, regardless of its position. Diagnostics are grouped and baselined by their target. */
export interface Target {
  /** An artifact's ID, or a path. */
  name: string
  section?: string
  /** The field, glob or other part of it that is at fault. */
  detail?: string
}

/** One kind of diagnostic. The config may change its severity. */
export interface Rule<Code extends string = string> {
  code: Code
  severity: Severity
  description: string
}

export interface Diagnostic extends Range {
  code: string
  severity: Severity
  message: string
  target: Target
  suggestion?: string
  fixes?: Fix[]
  related?: Place[]
  /**
   * The baseline stores only a count of equal diagnostics, so when the count grows, any of them may be the new one.
   * These are the others, which the baseline has accepted.
   */
  possiblyNew?: Diagnostic[]
  /** The text that the range refers to, if that is not the file on disk. */
  sourceText?: string
}

export const defineRule = <const Code extends string>(
  code: Code,
  severity: Severity,
  description: string,
): Rule<Code> => ({
  code,
  severity,
  description,
})

/** Creates a diagnostic. `details` may set a severity other than the rule's, and the config overrides both. */
export const diagnose = (
  { code, severity }: Rule,
  at: Range,
  details: Pick<Diagnostic, 'target' | 'message'> & Partial<Diagnostic>,
): Diagnostic => ({ code, severity, ...at, ...details })

export const placeIn = (file: string, { line, column }: Position = { line: 1, column: 1 }): Place => ({
  file,
  line,
  column,
})

/** The range of `text`, which stands on one line from `start` on. */
export function rangeIn(file: string, start?: Position, text = ''): Range {
  const place = placeIn(file, start)
  return { ...place, end: { line: place.line, column: place.column + text.length } }
}

/** The advice and the fix for a misspelled name. Nothing if there is no likely spelling. */
export function respell(at: Place, from: string, to: string | undefined): Pick<Diagnostic, 'suggestion' | 'fixes'> {
  if (!to) return {}
  return {
    suggestion: didYouMean(to),
    fixes: [{ title: `Change to ${to}`, edits: [{ ...placeIn(at.file, at), from, to }] }],
  }
}

/**
 * A path for printing. Paths often start a line, where GitHub Actions would run `::error::` as a command, so a path
 * that starts with `::` gets `./` in front.
 */
export const formatFile = (file: string): string => (/^\s*::/.test(file) ? `./${file}` : file)

export const formatPlace = ({ file, line, column }: Place): string => `${formatFile(file)}:${line}:${column}`

/** The form in which the baseline stores a target. */
export const formatTarget = ({ name, section, detail }: Target): string =>
  name + (section === undefined ? '' : `#${section}`) + (detail === undefined ? '' : ` ${detail}`)

export const byPlace = (a: Place, b: Place): number =>
  byCodeUnit(a.file, b.file) || a.line - b.line || a.column - b.column
