// The last step of a check: the config's severities, and the baseline of diagnostics that a project has accepted.
import type { Config } from '../model/config.ts'
import { byPlace, type Diagnostic, formatTarget, type Place, placeIn, type Severity } from '../model/diagnostic.ts'
import { groupBy } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'

/** An entry has no line number or source file, so moving code does not invalidate it. */
export interface BaselineEntry {
  code: string
  target: string
  count: number
}

export interface CheckResult {
  /** Sorted by place. */
  diagnostics: Diagnostic[]
  /** How many diagnostics the baseline accepts, and how many of those that it lists are gone. */
  accepted: number
  fixed: number
}

const MAX_RELATED = 20

/** The IDs of a cycle are sorted, since which one comes first depends on the order of the files. */
const keyOf = (code: string, target: string): string =>
  `${code} ${code === 'supersede-cycle' ? target.split(' ').sort().join(' ') : target}`

export const keyOfEntry = ({ code, target }: BaselineEntry): string => keyOf(code, target)

const groupByKey = (diagnostics: Diagnostic[]) =>
  groupBy(diagnostics, ({ code, target }) => keyOf(code, formatTarget(target)))

/** Applies the config's severities, drops the rules that are off, and sorts the diagnostics by place. */
export function applySeverities(diagnostics: Diagnostic[], { rules }: Config): Diagnostic[] {
  return diagnostics
    .flatMap((diagnostic) => {
      const severity = rules[diagnostic.code] ?? diagnostic.severity
      return severity === 'off' ? [] : { ...diagnostic, severity }
    })
    .sort((a, b) => byPlace(a, b) || byCodeUnit(a.code, b.code) || byCodeUnit(a.message, b.message))
}

export function toBaseline(diagnostics: Diagnostic[]): BaselineEntry[] {
  return [...groupByKey(diagnostics.filter(({ severity }) => severity !== 'info'))]
    .sort(([a], [b]) => byCodeUnit(a, b))
    .map(([, group]) => ({ code: group[0]!.code, target: formatTarget(group[0]!.target), count: group.length }))
}

/**
 * Removes the diagnostics that the baseline accepts. `unchecked` are the codes that this run didn't look for, so their
 * entries don't count as fixed. Where there are more diagnostics than an entry accepts, `isChanged` tells which are
 * new.
 */
export function applyBaseline(
  diagnostics: Diagnostic[],
  baseline: BaselineEntry[],
  unchecked: string[] = [],
  isChanged: (place: Place) => boolean = () => false,
): CheckResult {
  if (baseline.length === 0) return { diagnostics, accepted: 0, fixed: 0 }
  const groups = groupByKey(diagnostics)
  const accepted = new Set<Diagnostic>()
  const reported = new Map<Diagnostic, Diagnostic>()
  let fixed = 0
  for (const { code, target, count } of baseline) {
    const group = groups.get(keyOf(code, target)) ?? []
    const changed = new Set(group.length > count ? group.filter(isChanged) : [])
    const oldFirst = [...group.filter((diagnostic) => !changed.has(diagnostic)), ...changed]
    const [old, fresh] = [oldFirst.slice(0, count), oldFirst.slice(count)]
    for (const diagnostic of old) accepted.add(diagnostic)
    const places = old.slice(0, MAX_RELATED).map((other) => placeIn(other.file, other))
    const possiblyNew = changed.size >= fresh.length ? old.filter((diagnostic) => changed.has(diagnostic)) : old
    for (const diagnostic of fresh) {
      reported.set(diagnostic, { ...diagnostic, related: [...(diagnostic.related ?? []), ...places], possiblyNew })
    }
    if (!unchecked.includes(code)) fixed += count - old.length
  }
  return {
    diagnostics: diagnostics.flatMap((diagnostic) =>
      accepted.has(diagnostic) ? [] : (reported.get(diagnostic) ?? diagnostic),
    ),
    accepted: accepted.size,
    fixed,
  }
}

/**
 * Adds the accepted diagnostics that may be the new one. A diff or an editor shows only some places, and could
 * otherwise miss the diagnostic that was picked for reporting.
 */
export function withPossiblyNew(diagnostics: Diagnostic[]): Diagnostic[] {
  const advice = 'The baseline accepts fewer of these than there are now, and this may be the new one.'
  const possiblyNew = new Set(diagnostics.flatMap((diagnostic) => diagnostic.possiblyNew ?? []))
  const marked = [...possiblyNew].map((other) => ({
    ...other,
    suggestion: [other.suggestion, advice].filter(Boolean).join(' '),
  }))
  return [...diagnostics, ...marked].sort(byPlace)
}

export interface Summary {
  errors: number
  warnings: number
  infos: number
  accepted: number
  fixed: number
}

export function summarize({ diagnostics, accepted, fixed }: CheckResult): Summary {
  const count = (level: Severity) => diagnostics.filter(({ severity }) => severity === level).length
  return { errors: count('error'), warnings: count('warning'), infos: count('info'), accepted, fixed }
}
