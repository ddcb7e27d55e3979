// Which artifacts a bundle holds, at what depth, and why. Only declared links choose.
import type { Edge, Graph } from '../graph/graph.ts'
import { earlierLogs, isStaleHandoff, logsOf } from '../graph/lifetimes.ts'
import type { Artifact } from '../model/artifact.ts'
import type { Profile } from '../model/config.ts'
import { hasWildcard } from '../parse/globs.ts'
import { createSelection } from './selection.ts'
import { findTaskFiles, type TaskFiles } from './task-files.ts'
import type { Choice, InclusionReason, View } from './types.ts'

/** A `distance` beyond that of any linked artifact. */
const AFTER_ALL_LINKS = 3

/** An artifact that is shown whole for its own sake, as the identity is. */
export const chooseWhole = (artifact: Artifact): Choice => ({
  ...{ artifact, asked: 'full', sections: [], claims: [] },
  ...{ reason: 'always', via: [], distance: 0, layer: 'working' },
})

/** The identity and what is `always` on. */
export function selectAlwaysOn(view: View): Choice[] {
  const selection = createSelection(view)
  selection.addAlwaysOn()
  return selection.finish()
}

/** A link or a section that belongs to a place in a file, or to the header of that file. */
export interface Focus extends Edge {
  by: 'place' | 'header'
  reason: 'annotation' | 'place'
}

/** What governs some files, and what that links. `focus` comes first, in its own order. */
export function selectForFiles(view: View, files: string[], focus: Focus[] = []): Choice[] {
  const { add, addGovernors, takeReached, follow, finish } = createSelection(view)
  for (const { by, reason, ...edge } of focus) {
    // A task or skill is usually only named. But if the question is about its own file, it is given in full.
    const asked = reason === 'place' && !edge.to.opaque ? { asked: view.config.defaultDepth } : {}
    add(edge, { reason, via: [], distance: 0, layer: 'semantic' }, { by, ...asked })
  }
  addGovernors(files, 1)
  follow(takeReached(), 'semantic')
  return finish()
}

export interface TaskSelection {
  choices: Choice[]
  files: TaskFiles
}

export function selectForTask(view: View, task: Artifact, profile: Profile): TaskSelection {
  const { graph, config, date } = view
  const isFocused = profile === 'focused'
  const { add, takeReached, follow, addGovernors, addAlwaysOn, finish, choiceOf } = createSelection(
    view,
    isFocused && config.defaultDepth === 'full' ? 'summary' : config.defaultDepth,
  )

  const own: InclusionReason = { reason: 'task', via: [task.id], distance: 0, layer: 'working' }
  add({ to: task }, { ...own, via: [] }, { asked: 'full', pin: 'core' })
  const handoff = logsOf(task, graph).at(-1)
  if (handoff) {
    const isStale = isStaleHandoff(handoff, date, config)
    add(
      { to: handoff },
      own,
      isStale ? { asked: 'meta', note: 'an old handoff' } : { asked: 'full', note: 'the handoff' },
    )
  }
  for (const to of graph.workOf(task).filter((item) => !graph.isRetired(item))) {
    if (to.type === 'plan') add({ to }, own, { asked: 'full' })
    else if (to.type === 'proposal' && !isFocused) add({ to }, own)
  }
  addAlwaysOn()

  takeReached()
  follow([choiceOf(task)!], 'working')
  const linked = takeReached()
  const files = findTaskFiles(graph, task, linked)
  if (isFocused) return { choices: finish(), files }

  follow(linked, 'semantic')
  for (const upstream of upstreamOf(graph, task)) {
    const result = logsOf(upstream, graph).at(-1)
    const inclusion: InclusionReason = { reason: 'link', via: [task.id, upstream.id], distance: 2, layer: 'semantic' }
    if (result) add({ to: result }, inclusion, { asked: 'summary', note: `the result of ${upstream.id}` })
  }
  addGovernors(
    [...files.all, ...unwrittenFiles(graph, task)],
    2,
    ({ type }) => type === 'norm' || type === 'pattern' || type === 'decision',
  )
  for (const [rank, to] of (profile === 'explore' ? earlierLogs(task, graph) : []).entries()) {
    add(
      { to },
      { ...own, distance: AFTER_ALL_LINKS + rank, layer: 'episodic' },
      { asked: 'summary', note: 'an earlier log' },
    )
  }
  return { choices: finish(), files }
}

/** A task may name a file that it is going to create; the rules for that file matter most then. */
const unwrittenFiles = (graph: Graph, task: Artifact): string[] =>
  task.paths
    .filter((scope) => !scope.negated && graph.scopes.filesMatching(scope).length === 0)
    .flatMap(({ globs }) => globs.map((glob) => (hasWildcard(glob) ? glob.replace(/\*+|\?/g, '_') : glob)))

const upstreamOf = (graph: Graph, task: Artifact): Artifact[] =>
  task.links.flatMap(({ key, value }) => {
    const found = key === 'depends_on' && graph.resolve(value, task.file)
    return found && found.kind === 'artifact' && found.artifact.type === 'task' ? found.artifact : []
  })
