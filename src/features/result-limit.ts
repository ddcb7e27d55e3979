// An agent shows its model only so much of one result. An answer that is longer fits itself, rather than be cut blindly.
import { assemble, type BundlePlan, textOf } from '../bundle/bundle.ts'
import { chooseWhole } from '../bundle/select.ts'
import type { Bundle, Choice } from '../bundle/types.ts'
import type { ResolvedArtifact } from '../graph/targets.ts'
import { MIN_BUDGET } from '../model/config.ts'
import { plural } from '../model/wording.ts'
import type { Project } from '../workspace/project.ts'
import { renderCacheFor } from './live-rendering.ts'

export interface ResultLimit {
  agent: string
  bytes: number
}

/** Tokens don't shrink in step with bytes, so each try aims a little lower. */
const MARGIN = 0.97

export const exceeds = (text: string, limit: ResultLimit | undefined): limit is ResultLimit =>
  limit !== undefined && Buffer.byteLength(text) > limit.bytes

/** The plan's bundle at the largest budget whose text is within the limit. */
export function assembleWithin(project: Project, plan: BundlePlan, limit: ResultLimit): Bundle {
  const note = `[Shortened to the ${plural(limit.bytes, 'byte')} that ${limit.agent} shows of one result. For the rest, read an item's source at the lines given, or ask \`show\` for ID#section.]\n\n`
  // A required artifact is better shortened and marked here than cut by the agent.
  const choices = plan.choices.map((choice): Choice => ({ ...choice, pin: choice.pin && 'core' }))
  const renderCache = renderCacheFor(project, choices)
  for (let { budget } = plan; ;) {
    const bundle = assemble({ ...plan, opening: plan.opening + note, choices, budget }, renderCache)
    const bytes = Buffer.byteLength(textOf(bundle))
    if (bytes <= limit.bytes || budget === MIN_BUDGET) return bundle
    budget = Math.max(MIN_BUDGET, Math.floor((bundle.size * MARGIN * limit.bytes) / bytes))
  }
}

/** The start of an artifact or section, and the lines of the rest. */
export function showWithin(project: Project, { artifact, section }: ResolvedArtifact, limit: ResultLimit): string {
  const { whole } = project.renderCache.artifactTextOf(artifact)
  const wanted = section ?? { kind: 'heading' as const, name: '', label: '', span: whole }
  const choice: Choice = {
    ...{ ...chooseWhole(artifact), reason: 'place', asked: 'sections', isBare: true },
    ...{ sections: [wanted], claims: [{ by: 'place', section: wanted, order: 0 }] },
  }
  // No text has fewer than two bytes a token, on average.
  return textOf(assembleWithin(project, { opening: '', choices: [choice], budget: limit.bytes / 2 }, limit))
}
