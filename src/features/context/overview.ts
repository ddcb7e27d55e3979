import { textOf } from '../../bundle/bundle.ts'
import { assembleOverview, type Routes } from '../../bundle/overview.ts'
import { listUnbuiltAreas } from '../../bundle/path-lookup.ts'
import { selectAlwaysOn } from '../../bundle/select.ts'
import { openTasks } from '../../bundle/task-bundle.ts'
import type { Bundle } from '../../bundle/types.ts'
import type { Artifact } from '../../model/artifact.ts'
import type { Project } from '../../workspace/project.ts'
import { characterCacheFor, renderCacheFor } from './live-rendering.ts'
import { readUserFacts } from './user-facts.ts'

interface OverviewOptions {
  user: boolean
  /** A limit besides that in tokens. */
  limit?: { size: number; sizeOf: (text: string) => number }
  /** Tells the artifacts that the reader already has, which are left out. */
  isKnown?: (artifact: Artifact) => boolean
  /** The bundles on disk are missing or out of date. */
  isUnbuilt?: boolean
}

function findRoutes({ emitted, graph, outputSummary }: Project, isUnbuilt: boolean): Routes {
  const open = openTasks(graph)
  if (isUnbuilt) return { tasks: new Map(open.map((task) => [task, ''])), areas: listUnbuiltAreas(emitted), isUnbuilt }
  const { tasks, areas } = outputSummary.get()
  return { tasks: new Map(open.filter(({ file }) => file in tasks).map((task) => [task, tasks[task.file]!])), areas }
}

/** `index.md` as of today. */
export function renderOverview(project: Project, { user, limit, isKnown, isUnbuilt = false }: OverviewOptions): Bundle {
  const { live, config } = project
  const routes = findRoutes(project, isUnbuilt)
  const choices = [
    ...(user ? readUserFacts() : []),
    ...selectAlwaysOn(live).filter(({ artifact }) => !isKnown?.(artifact)),
  ]
  const bundle = assembleOverview(live, routes, renderCacheFor(project, choices), choices)
  if (!limit || limit.sizeOf(textOf(bundle)) <= limit.size) return bundle
  const view = { ...live, config: { ...config, overviewMaxTokens: limit.size } }
  return assembleOverview(view, routes, characterCacheFor(project, limit.sizeOf), choices)
}
