import { textOf } from '../bundle/bundle.ts'
import { assembleOverview } from '../bundle/overview.ts'
import { selectAlwaysOn } from '../bundle/select.ts'
import type { Bundle } from '../bundle/types.ts'
import type { Artifact } from '../model/artifact.ts'
import type { Project } from '../workspace/project.ts'
import { characterCacheFor, renderCacheFor } from './live-rendering.ts'
import { readUserFacts } from './user-facts.ts'

interface OverviewOptions {
  user: boolean
  /** A limit besides that in tokens. */
  limit?: { size: number; sizeOf: (text: string) => number }
  /** What the reader has already is left out. */
  isKnown?: (artifact: Artifact) => boolean
  /** The bundles on disk are missing or out of date. */
  isUnbuilt?: boolean
}

/** `index.md` as of today. */
export function renderOverview(project: Project, { user, limit, isKnown, isUnbuilt = false }: OverviewOptions): Bundle {
  const { live, config } = project
  const routes = { ...project.render().routes, isUnbuilt }
  const choices = [
    ...(user ? readUserFacts() : []),
    ...selectAlwaysOn(live).filter(({ artifact }) => !isKnown?.(artifact)),
  ]
  const bundle = assembleOverview(live, routes, renderCacheFor(project, choices), choices)
  if (!limit || limit.sizeOf(textOf(bundle)) <= limit.size) return bundle
  const view = { ...live, config: { ...config, overviewMaxTokens: limit.size } }
  return assembleOverview(view, routes, characterCacheFor(project, limit.sizeOf), choices)
}
