import colors from 'picocolors'
import type { Summary } from '../checks/baseline.ts'
import { type Diagnostic, formatPlace, formatTarget, type Place, placeIn, type Severity } from '../model/diagnostic.ts'
import { groupBy } from '../model/maps.ts'
import { oneLine, plural } from '../model/wording.ts'
import { type Frame, type Framer, NO_FRAME } from './frame.ts'

export type Colors = ReturnType<typeof colors.createColors>
export const PLAIN: Colors = colors.createColors(false)

export const colorsFor = (stream: { isTTY?: boolean }): Colors =>
  colors.createColors(stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb')

/** Diagnostics that share a code and a target, shown once: the first, with its frame, and the places of the others. */
export interface DiagnosticGroup
  extends Frame, Pick<Diagnostic, keyof Place | 'severity' | 'message' | 'suggestion' | 'related'> {
  /** Unset for an error in the config. */
  code?: string
  others: Place[]
}

const MAX_GROUPS = 50
const MAX_PLACES = 10
const MANY_ERRORS = 10
const ABOUT_WHOLE_FILES: string[] = ['unreadable-file', 'skipped-file', 'output-conflict']
const SEVERITIES: Severity[] = ['error', 'warning', 'info']

/** Groups the diagnostics, errors first, so that those are among the groups that are shown. */
export function groupDiagnostics(
  diagnostics: Diagnostic[],
  frame: Framer,
): { groups: DiagnosticGroup[]; hidden: number } {
  const sorted = SEVERITIES.flatMap((level) => diagnostics.filter(({ severity }) => severity === level))
  const all = [
    ...groupBy(
      sorted,
      ({ severity, code, message, target }) => `${severity} ${code} ${formatTarget(target)} ${message}`,
    ).values(),
  ]
  return {
    groups: all.slice(0, MAX_GROUPS).map(([first, ...others]) => ({
      ...first!,
      ...(first!.severity === 'info' || ABOUT_WHOLE_FILES.includes(first!.code) ? NO_FRAME : frame(first!)),
      others: others.map((other) => placeIn(other.file, other)),
    })),
    hidden: all.slice(MAX_GROUPS).flat().length,
  }
}

export const headline = ({ message, code }: DiagnosticGroup): string => oneLine(code ? `${message} [${code}]` : message)

/** What follows a group's message: advice, and further places. */
export function describeRest(
  { suggestion, others, related = [] }: DiagnosticGroup,
  locate: (place: Place) => string = formatPlace,
): string[] {
  const list = (label: string, places: Place[]) => [
    ...places.slice(0, MAX_PLACES).map((place) => `${label} ${locate(place)}`),
    ...(places.length > MAX_PLACES ? [`… and ${places.length - MAX_PLACES} more`] : []),
  ]
  return [...(suggestion ? [suggestion] : []), ...list('Also at', others), ...list('See', related)].map(oneLine)
}

export function formatGroup(group: DiagnosticGroup, paint: Colors = PLAIN): string {
  const tint = { error: paint.red, warning: paint.yellow, info: paint.cyan }[group.severity]
  const frame = group.frame
    ? group.frame
        .split('\n')
        .map((row) => (/^ +\| +\^+$/.test(row) ? tint(row) : row.startsWith('>') ? row : paint.dim(row)))
    : []
  return [
    [
      group.file && paint.bold(oneLine(formatPlace(group))),
      tint(group.severity),
      oneLine(group.message),
      group.code && paint.dim(`[${group.code}]`),
    ]
      .filter(Boolean)
      .join(' '),
    ...[...frame, ...describeRest(group)].map((line) => `  ${line}`),
  ].join('\n')
}

export const describeHidden = (hidden: number): string[] =>
  hidden > 0 ? [`… and ${plural(hidden, 'more problem')}. "contextia check --json" lists them all.`] : []

/** The counts that are not zero. */
export const describeCounts = ({ errors, warnings, accepted, fixed }: Summary): string[] =>
  [
    errors > 0 && plural(errors, 'error'),
    warnings > 0 && plural(warnings, 'warning'),
    accepted + fixed > 0 && `${accepted} accepted by the baseline, ${fixed} fixed`,
  ].filter((part) => part !== false)

export const adviseBaseline = ({ errors, accepted, fixed }: Summary): string[] =>
  errors >= MANY_ERRORS && accepted + fixed === 0
    ? ['To accept these for now and fail only on new ones, run: contextia check --update-baseline']
    : []
