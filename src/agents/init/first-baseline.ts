// The baseline that a first `init` writes, since a repository may already have errors, such as comments that name a
// deleted section.
import { toBaseline } from '../../checks/baseline.ts'
import { formatPlace } from '../../model/diagnostic.ts'
import { plural } from '../../model/wording.ts'
import type { Project } from '../../workspace/project.ts'
import { BASELINE_FILE, printBaseline } from '../../workspace/records.ts'
import { applySteps, isChange, planEdit, type Step } from '../steps.ts'

/** Writes the current errors into the baseline, so that adding the plugin breaks no build. Warnings stay visible. */
export function acceptErrors(project: Project): { steps: Step[]; notes: string[] } {
  const { root } = project
  const errors = project.check().diagnostics.filter(({ severity }) => severity === 'error')
  const [first] = errors
  if (!first) return { steps: [], notes: [] }

  const write = (text: string | undefined) => text ?? printBaseline(toBaseline(errors))
  const steps = applySteps(root, planEdit(root, BASELINE_FILE, write))
  const notes = [
    `Found ${plural(errors.length, 'error')}, the first at ${formatPlace(first)}: ${first.message}.`,
    `Only new errors fail, as these are accepted in ${BASELINE_FILE}. Delete it to see them in \`contextia check\`.`,
  ]
  return { steps, notes: steps.some(isChange) ? notes : [] }
}
