import { applyBaseline, type CheckResult, summarize, toBaseline, withPossiblyNew } from '../../checks/baseline.ts'
import { type Code, findRuleCode, RULES, toPublicDiagnostic } from '../../checks/checks.ts'
import { createChangeTest } from '../../features/changes.ts'
import { mergeBaseline } from '../../features/merge.ts'
import { countLinks } from '../../features/status.ts'
import { readTestRun, type RunSummary } from '../../features/test-run.ts'
import type { Diagnostic } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { nearest } from '../../model/spelling.ts'
import { didYouMean, plural } from '../../model/wording.ts'
import { formatGithub, formatLine, formatSarif } from '../../reporters/ci.ts'
import { describeOutcomes, describeStrays } from '../../reporters/coverage.ts'
import { createFramer } from '../../reporters/frame.ts'
import {
  adviseBaseline,
  describeCounts,
  describeHidden,
  formatGroup,
  groupDiagnostics,
} from '../../reporters/terminal.ts'
import type { Project } from '../../workspace/project.ts'
import { BASELINE_FILE, isInConflict, requireRecords, writeBaseline } from '../../workspace/records.ts'
import { type CommonFlags, openProjectToChange, paint, print, report, warn } from '../io.ts'

interface Flags extends CommonFlags {
  format?: keyof typeof FORMATS
  ci?: boolean
  rule?: string[]
  updateBaseline?: boolean
  results?: string[]
}

const FORMATS = {
  text(result, project, run) {
    const { groups, hidden } = groupDiagnostics(result.diagnostics, createFramer(project.files))
    const closing = [...describeHidden(hidden), conclude(result, project, run), ...adviseBaseline(summarize(result))]
    return [...groups.map((group) => formatGroup(group, paint)), closing.join('\n')].join('\n\n')
  },
  ci(result, project, run) {
    return [...result.diagnostics.map(formatLine), conclude(result, project, run)].join('\n')
  },
  json(result, project, run) {
    const summary = { ...summarize(result), ...countLinks(project) }
    return JSON.stringify({ diagnostics: result.diagnostics.map(toPublicDiagnostic), summary, results: run }, null, 2)
  },
  sarif: ({ diagnostics }, { root }) => formatSarif(withPossiblyNew(diagnostics), root),
  github: (result, project, run) =>
    [...formatGithub(withPossiblyNew(result.diagnostics), project.root), conclude(result, project, run)].join('\n'),
} satisfies Record<string, (result: CheckResult, project: Project, run?: RunSummary) => string>

export function run(flags: Flags): void {
  const codes = flags.rule?.map(toCode)
  if (codes && flags.updateBaseline)
    throw new ContextiaError('--update-baseline records every code, so it takes no --rule.')
  const { project } = openProjectToChange(flags, flags.updateBaseline === true)
  const testRun = flags.results && readTestRun(project, flags.results)
  const { diagnostics } = project.check({ live: true, withoutBaseline: true, extra: testRun?.failures })
  if (flags.updateBaseline) return updateBaseline(project, diagnostics, flags)
  requireRecords(project, ({ isConflict }) => isConflict)

  // The baseline is narrowed too, so that its counts are of the rules that were asked for.
  const isAsked = ({ code }: { code: string }) => codes?.includes(code as Code) ?? true
  const result = applyBaseline(
    diagnostics.filter(isAsked),
    project.baseline.filter(isAsked),
    [],
    createChangeTest(project),
  )
  const format = flags.format ?? (flags.json ? 'json' : flags.ci ? 'ci' : 'text')
  print(FORMATS[format](result, project, testRun?.summary))
  if (testRun && format === 'sarif') for (const line of describeStrays(testRun.summary)) warn(line)
  if (result.diagnostics.some(({ severity }) => severity === 'error')) process.exitCode = 1
  // A conflict in a record is printed last instead of thrown, since whoever is merging needs the diagnostics too.
  for (const { error } of project.recordFaults) warn(error.message)
  if (project.recordFaults.length > 0) process.exitCode = 2
}

function toCode(name: string): Code {
  const code = findRuleCode(name)
  if (code) return code
  throw new ContextiaError(
    `There is no rule "${name}". ${didYouMean(
      nearest(
        name,
        RULES.map((rule) => rule.code),
        99,
      ),
    )}`,
  )
}

function conclude(result: CheckResult, project: Project, run?: RunSummary): string {
  const { artifacts, annotations } = countLinks(project)
  const summary = summarize(result)
  const counts = [...(summary.errors === 0 ? ['no errors'] : []), ...describeCounts(summary)]
  return [
    ...(run ? [`Read ${describeOutcomes(run)}.`, ...describeStrays(run)] : []),
    `Checked ${plural(artifacts, 'artifact')} and ${plural(annotations, 'annotation')}: ${counts.join(', ')}.`,
  ].join('\n')
}

function updateBaseline(project: Project, diagnostics: Diagnostic[], flags: Flags): void {
  requireRecords(project, ({ file, isConflict }) => isConflict || file === BASELINE_FILE)
  const isMerge = isInConflict(project, BASELINE_FILE)
  const baseline = isMerge ? mergeBaseline(project, diagnostics) : toBaseline(diagnostics)
  writeBaseline(project.root, baseline)
  const result = applyBaseline(diagnostics, baseline)
  const { errors, warnings } = summarize(result)
  const accepted = baseline.reduce((sum, { count }) => sum + count, 0)
  report(flags, { file: BASELINE_FILE, accepted, ...(isMerge && { merged: true }) }, () => {
    if (!isMerge) return `Accepted ${plural(accepted, 'finding')} in ${BASELINE_FILE}. Commit it; only new ones fail.`
    const rest = `Not accepted: ${plural(errors + warnings, 'finding')}, new or fixed on one side. See "contextia check".`
    return [
      `Resolved the conflict in ${BASELINE_FILE}, which now accepts ${plural(accepted, 'finding')}. Add it to the merge.`,
      ...(errors + warnings > 0 ? [rest] : []),
    ].join('\n')
  })
}
