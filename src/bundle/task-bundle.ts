import type { Graph } from '../graph/graph.ts'
import { type Artifact, isClosed } from '../model/artifact.ts'
import { type Profile, profileBudget } from '../model/config.ts'
import { type CodeGraph, rankCode } from '../rank/code-map.ts'
import { type BundlePlan, openWith } from './bundle.ts'
import type { Listing } from './listing.ts'
import { selectForTask, type TaskSelection } from './select.ts'
import { listTaskFiles } from './task-files.ts'
import type { View } from './types.ts'

/** The most files in the code map, and signatures for each. Guesses. */
const MAX_MAPPED_FILES = 60
const MAX_SIGNATURES = 8
/** The `explore` budget is a third larger than the default one, and the code map may take that difference. */
const CODE_MAP_SHARE = 1 / 4

export const openTasks = (graph: Graph): Artifact[] =>
  graph.artifacts.filter((artifact) => artifact.type === 'task' && !isClosed(artifact) && !graph.isRetired(artifact))

/** Without `code`, the plan has no closing lists: enough to tell whether its items fit. */
export function planTask(view: View, task: Artifact, profile: Profile, code?: () => CodeGraph): BundlePlan {
  const selection = selectForTask(view, task, profile)
  const listings = code && profile !== 'focused' ? [listTaskFiles(view.graph, selection.files, selection.choices)] : []
  if (code && profile === 'explore') listings.push(mapCode(view.graph, task, selection, code()))
  return {
    opening: openWith(`Context for ${task.id}: ${task.title}`),
    choices: selection.choices,
    budget: profileBudget(view.config, profile),
    listings,
    listingShare: profile === 'explore' ? CODE_MAP_SHARE : 0,
  }
}

function mapCode(graph: Graph, task: Artifact, { files }: TaskSelection, code: CodeGraph): Listing {
  const plans = graph.workOf(task).filter(({ type }) => type === 'plan')
  const text = [task, ...plans].map(({ title, body }) => `${title}\n${body}`).join('\n')
  const ranked = rankCode(code, { own: files.own, related: files.all, text })
  const entries = ranked.slice(0, MAX_MAPPED_FILES).map(({ file, signatures }) => {
    const more = signatures.length > MAX_SIGNATURES ? [`… ${signatures.length - MAX_SIGNATURES} more`] : []
    return [`- ${file}`, ...signatures.slice(0, MAX_SIGNATURES), ...more].join('\n  ')
  })
  return { heading: 'Code map', entries, total: ranked.length }
}
