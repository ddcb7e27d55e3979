import { findLosses, type Loss } from '../../features/coverage/losses.ts'
import { hasFewLinks, measureStatus, type OutputState, type Status } from '../../features/coverage/status.ts'
import { readTestRun, type RunSummary } from '../../features/coverage/test-run.ts'
import { OUTCOMES } from '../../model/test.ts'
import { listSome, oneLine, plural } from '../../model/wording.ts'
import { describeKinds, describeOutcomes, describeStrays } from '../../reporters/coverage.ts'
import { describeCounts } from '../../reporters/terminal.ts'
import type { Project } from '../../workspace/project.ts'
import { type CommonFlags, openProject, paint, report, warn } from '../io.ts'

interface Flags extends CommonFlags {
  since?: string
  results?: string[]
}

export function run(flags: Flags): void {
  const { project } = openProject(flags)
  for (const { error } of project.recordFaults) warn(error.message)
  const testRun = flags.results && readTestRun(project, flags.results)
  const moved = flags.since === undefined ? undefined : findLosses(project, flags.since)
  report(flags, { ...measureStatus(project, testRun), moved }, (status) => {
    const closing = moved ? describeLosses(moved, flags.since!).map(oneLine) : adviseLinks(project)
    const ofRun = status.results ? [listOutcomes(status.results), describeStrays(status.results)] : []
    return [describe(status), ...ofRun, closing]
      .map((lines) => lines.join('\n'))
      .filter(Boolean)
      .join('\n\n')
  })
}

const adviseLinks = (project: Project): string[] =>
  hasFewLinks(project) ? ['Few files have a link. "contextia suggest" proposes some.'] : []

const describeUnreviewed = (targets: string[]): string =>
  oneLine(`${plural(targets.length, 'linked target')}, not watched until "contextia review": ${listSome(targets, 3)}`)

const STATES: Record<OutputState, string> = {
  current: 'is current',
  stale: 'is out of date; build again',
  missing: 'has not been built',
}

function describe(status: Status): string[] {
  const { artifacts, openTasks, annotations, findings, unreviewed, coverage, results, output } = status
  const { specs, implemented, tested, files, governed } = coverage
  const types = Object.entries(artifacts).map(
    ([type, count]) => plural(count, type) + (type === 'task' ? ` (${openTasks} open)` : ''),
  )
  const counts = describeCounts(findings).join(', ')
  const kinds = describeKinds(coverage)
  const rows = {
    Artifacts: types.join(', ') || 'none',
    Annotations: String(annotations),
    Specs: `${implemented} of ${specs} implemented, ${tested} tested${kinds ? ` (${kinds})` : ''}`,
    ...(results && { Tests: describeOutcomes(results) }),
    Files: `${governed} of ${plural(files, 'source file')} governed`,
    Findings:
      findings.errors + findings.warnings > 0
        ? `${counts}; see "contextia check${results ? ' --results …' : ''}"`
        : counts || 'none',
    ...(unreviewed.length > 0 && { Unreviewed: describeUnreviewed(unreviewed) }),
    Output: `${oneLine(output.folder)} ${STATES[output.state]}`,
  }
  return Object.entries(rows).map(([label, text]) => `${paint.bold(label.padEnd(13))}${text}`)
}

const listOutcomes = ({ targets }: RunSummary): string[] =>
  OUTCOMES.flatMap((outcome) =>
    targets.flatMap((one) => (one.outcome === outcome ? `${outcome.padEnd(13)}${oneLine(one.target)}` : [])),
  )

function describeLosses(losses: Loss[], ref: string): string[] {
  if (losses.length === 0) return [`No file has moved and lost an artifact since ${ref}.`]
  return [
    `${plural(losses.length, 'file')} moved and lost an artifact since ${ref}:`,
    ...losses.map(({ from, to, lost }) => `  ${from} → ${to}: ${lost.join(', ')}`),
  ]
}
