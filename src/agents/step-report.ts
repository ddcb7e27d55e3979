// What `init` and `sync` say about the files that they changed.
import { summarize } from '../checks/baseline.ts'
import { listSome, oneLine, plural } from '../model/wording.ts'
import { describeCounts } from '../reporters/terminal.ts'
import { isGitIgnored } from '../workspace/gitignore.ts'
import type { Project } from '../workspace/project.ts'
import { type Conflict, isChange, type Step } from './steps.ts'

export interface StepReport {
  changes: { file: string; action: 'create' | 'update' | 'remove' }[]
  conflicts: Conflict[]
}

export const toStepReport = (steps: Step[]): StepReport => ({
  changes: steps
    .filter(isChange)
    .map(({ file, before, after }) => ({ file, action: !after ? 'remove' : before ? 'update' : 'create' })),
  conflicts: steps.flatMap((step) => (isChange(step) ? [] : step)),
})

const DONE = { create: 'Created', update: 'Updated', remove: 'Removed' }
const DUE = { create: 'Missing', update: 'Out of date', remove: 'Left over' }
const MAX_LINES = 30

export function describeSteps({ changes, conflicts }: StepReport, isDone = true): string[] {
  const shown = changes.slice(0, MAX_LINES).map(({ file, action }) => `${(isDone ? DONE : DUE)[action]}: ${file}`)
  const more = changes.length > MAX_LINES ? [`… and ${plural(changes.length - MAX_LINES, 'more file')}`] : []
  const left = conflicts.map(({ file, message }) => `Left alone: ${file}. ${message.replaceAll('\n', '\n  ')}`)
  return [...shown, ...more, ...left].map(oneLine)
}

/** Warns if git ignores any of the written files, since teammates and CI need them too. */
export function warnOfIgnored({ files }: Project, written: StepReport['changes']): string[] {
  const ignored = written.filter(({ file, action }) => action !== 'remove' && isGitIgnored(files, file))
  if (ignored.length === 0) return []
  const names = listSome(
    ignored.map(({ file }) => oneLine(file)),
    3,
  )
  return [
    `Git ignores ${names}. Teammates will lack what is not committed, and \`contextia sync --check\` fails in CI without the files that sync writes. Change .gitignore to let them in.`,
  ]
}

/** Diagnostics don't stop `init` or `sync`, but are mentioned, since a broken link may mean that a rule is missing. */
export function mentionFindings(project: Project): string[] {
  const summary = summarize(project.check())
  if (summary.errors + summary.warnings === 0) return []
  return [`\`contextia check\` finds ${describeCounts(summary).join(', ')}.`]
}
