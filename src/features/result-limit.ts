// An agent truncates a long tool result before its model sees it. These functions shorten an answer to that limit
// first, so that the cuts are chosen and marked.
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

/** Tokens and bytes are not exactly proportional, so each try aims a little below the limit. A guess. */
const MARGIN = 0.97

export const exceeds = (text: string, limit: ResultLimit | undefined): limit is ResultLimit =>
  limit !== undefined && Buffer.byteLength(text) > limit.bytes

/** Assembles the plan's bundle, lowering the budget until its text is within the limit. */
export function assembleWithin(project: Project, plan: BundlePlan, limit: ResultLimit): Bundle {
  const note = `[Shortened to the ${plural(limit.bytes, 'byte')} that ${limit.agent} shows of one result. For the rest, read an item's source at the lines given, or ask \`show\` for ID#section.]\n\n`
  // Required artifacts may be shortened here too, since the agent would otherwise cut them without a mark.
  const choices = plan.choices.map((choice): Choice => ({ ...choice, pin: choice.pin && 'core' }))
  const renderCache = renderCacheFor(project, choices)
  for (let { budget } = plan; ;) {
    const bundle = assemble({ ...plan, opening: plan.opening + note, choices, budget }, renderCache)
    const bytes = Buffer.byteLength(textOf(bundle))
    if (bytes <= limit.bytes || budget === MIN_BUDGET) return bundle
    budget = Math.max(MIN_BUDGET, Math.floor((bundle.size * MARGIN * limit.bytes) / bytes))
  }
}

/** `show` within a limit: the start of the artifact or section, and the line numbers of the rest. */
export function showWithin(project: Project, { artifact, section }: ResolvedArtifact, limit: ResultLimit): string {
  const { whole } = project.renderCache.artifactTextOf(artifact)
  const wanted = section ?? { kind: 'heading' as const, name: '', label: '', span: whole }
  const choice: Choice = {
    ...{ ...chooseWhole(artifact), reason: 'place', asked: 'sections', isBare: true },
    ...{ sections: [wanted], claims: [{ by: 'place', section: wanted, order: 0 }] },
  }
  // The first budget assumes two bytes a token, which is low for real text. `assembleWithin` lowers it as needed.
  return textOf(assembleWithin(project, { opening: '', choices: [choice], budget: limit.bytes / 2 }, limit))
}
