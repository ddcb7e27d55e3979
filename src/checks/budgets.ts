// Whether what a bundle must hold fits its budget. A token is at least a byte, so text that fits by its bytes is
// not counted, and most checks never load the tokenizer.
import { assemble, type BundlePlan } from '../bundle/bundle.ts'
import { closingSize } from '../bundle/closing-line.ts'
import { listFolders } from '../bundle/folders.ts'
import { renderItem } from '../bundle/item.ts'
import { assembleOverview } from '../bundle/overview.ts'
import { createKeyer, planFiles } from '../bundle/path-bundles.ts'
import { createRenderCache } from '../bundle/render-cache.ts'
import { chooseWhole } from '../bundle/select.ts'
import { openTasks, planTask } from '../bundle/task-bundle.ts'
import type { Bundle } from '../bundle/types.ts'
import { identityOf } from '../graph/graph.ts'
import type { Artifact } from '../model/artifact.ts'
import { emittedProfiles, profileBudget } from '../model/config.ts'
import { defineRule, type Diagnostic } from '../model/diagnostic.ts'
import { groupBy } from '../model/maps.ts'
import { plural } from '../model/wording.ts'
import { aboutArtifact, type CheckInput, defineCheck } from './check.ts'

const REQUIRED_OVER_BUDGET = defineRule('required-over-budget', 'error', 'A bundle cannot hold a required artifact')
const TASK_OVER_BUDGET = defineRule('task-over-budget', 'warning', 'A task had to be shortened in its own bundle')
const OVERSIZED_IDENTITY = defineRule('oversized-identity', 'warning', 'The identity is past its token limit')

type BudgetInput = Pick<CheckInput, 'graph' | 'config' | 'date' | 'renderCache'>

export const budgetCheck = defineCheck({
  rules: [REQUIRED_OVER_BUDGET, TASK_OVER_BUDGET, OVERSIZED_IDENTITY],
  reads: ['graph', 'config', 'date', 'renderCache'],
  run(input) {
    const all = [...checkBundles(input), ...checkIdentity(input)]
    // An artifact is reported for the first bundle that can't hold it.
    return [...groupBy(all, ({ code, target }) => `${code} ${target.name}`).values()].map(([first]) => first!)
  },
})

/** More than a bundle's heading and its closing line take. */
const FRAME_BYTES = 400

function* checkBundles(input: BudgetInput): Generator<Diagnostic> {
  const { graph, config, renderCache } = input
  const inBytes = createRenderCache((text) => Buffer.byteLength(text))

  function checkPlan(label: string, plan: BundlePlan, task?: Artifact): Diagnostic[] {
    const frame = inBytes.count(plan.opening) + closingSize(plan.choices, inBytes)
    const pinned = plan.choices.filter(({ pin }) => pin)
    const bytes = pinned.reduce((sum, choice) => sum + renderItem(choice, choice.asked, inBytes).size, frame)
    return bytes > plan.budget ? checkBundle(label, assemble(plan, renderCache), task) : []
  }

  // With nothing required, only the task and the identity are pinned, and nothing need be selected to measure them.
  const hasRequired = graph.artifacts.some(({ required }) => required)
  const bytesOf = (artifact: Artifact | undefined) =>
    artifact ? renderItem(chooseWhole(artifact), 'full', inBytes).size : 0
  for (const task of openTasks(graph)) {
    for (const profile of emittedProfiles(config)) {
      const surelyFits = bytesOf(task) + bytesOf(identityOf(graph)) + FRAME_BYTES <= profileBudget(config, profile)
      if (hasRequired || !surelyFits) yield* checkPlan(`the bundle of ${task.id}`, planTask(input, task, profile), task)
    }
  }
  if (!hasRequired) return

  yield* checkBundle('index.md', assembleOverview(input, { tasks: new Map(), areas: [] }, renderCache))
  const keyOf = createKeyer(input, renderCache)
  const newFiles = listFolders(graph.files).map(({ path, sample }) => ({ file: sample, label: path || './' }))
  const all = [...graph.files.map((file) => ({ file, label: file })), ...newFiles]
  for (const [first] of groupBy(all, ({ file }) => keyOf(file)).values()) {
    yield* checkPlan(`the bundle of ${first!.label}`, planFiles(input, [first!.file]))
  }
}

function checkBundle(label: string, { overflow, items, budget }: Bundle, task?: Artifact): Diagnostic[] {
  const tokens = plural(budget, 'token')
  if (overflow.length > 0) {
    return overflow.map((artifact) =>
      aboutArtifact(
        REQUIRED_OVER_BUDGET,
        artifact,
        `${artifact.id} is required, but ${label} cannot hold it whole within ${tokens}`,
        'Shorten it, raise the budget, or drop "required: true".',
      ),
    )
  }
  if (!task || items.every(({ artifact, rendering }) => artifact !== task || rendering.depth === 'full')) return []
  const message = `${task.id} had to be shortened to fit its own bundle of ${tokens}`
  return [aboutArtifact(TASK_OVER_BUDGET, task, message, 'Move detail into a spec, or raise context.max_tokens.')]
}

function* checkIdentity({
  graph,
  config: { identityMaxTokens: limit },
  renderCache,
}: BudgetInput): Generator<Diagnostic> {
  const identity = identityOf(graph)
  if (!identity || Buffer.byteLength(identity.body) <= limit) return
  const tokens = renderCache.count(identity.body.trim())
  if (tokens <= limit) return
  const message = `The identity has ${plural(tokens, 'token')}, past its limit of ${limit}, and every task bundle carries it`
  yield aboutArtifact(OVERSIZED_IDENTITY, identity, message, 'Move detail into specs or norms.')
}
