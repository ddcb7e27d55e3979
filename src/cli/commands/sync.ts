import { describeSteps, mentionFindings, toStepReport, warnOfIgnored } from '../../agents/step-report.ts'
import { applySteps } from '../../agents/steps.ts'
import { warnOfLimits } from '../../agents/sync/instructions.ts'
import { planSync } from '../../agents/sync/sync.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { type CommonFlags, openProjectToChange, report } from '../io.ts'

interface Flags extends CommonFlags {
  check?: boolean
}

export function run(flags: Flags): void {
  const { project } = openProjectToChange(flags, !flags.check)
  const steps = planSync(project, project.renderCache.count)
  const result = toStepReport(flags.check ? steps : applySteps(project.root, steps))
  const isDue = flags.check === true && result.changes.length > 0

  function conclude(): string[] {
    if (isDue) return ['Run `contextia sync`.']
    if (steps.length > 0) return []
    if (project.config.agents.length > 0) return ["The agents' files are up to date."]
    return [`${CONFIG_FILE} lists no agents. Add some with \`contextia init --agents\`.`]
  }
  const created = result.changes.filter(({ action }) => action === 'create')
  const notes = [...warnOfIgnored(project, created), ...warnOfLimits(project.root, project.config.agents)]
  report(flags, { ...result, notes }, () =>
    [...describeSteps(result, !flags.check), ...conclude(), ...notes, ...mentionFindings(project)].join('\n'),
  )
  if (isDue || result.conflicts.length > 0) process.exitCode = 1
}
