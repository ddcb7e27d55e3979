// Finds files that have lost a governing artifact. When a file moves out of a glob, or its annotations are deleted, no
// link breaks, so only a comparison with the past shows it.
import { governorsOf } from '../graph/governors.ts'
import type { Graph } from '../graph/graph.ts'
import { idKey } from '../graph/targets.ts'
import type { Artifact } from '../model/artifact.ts'
import { getOrCreate } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import type { Change } from '../model/paths.ts'
import { loadPast, type Past } from '../workspace/past.ts'
import type { Project } from '../workspace/project.ts'

export interface Loss extends Change {
  /** The IDs, as they are today, of what governed the file and no longer does. */
  lost: string[]
}

/**
 * Returns a function that finds today's version of an earlier artifact: by its ID, or else by its file, following a
 * move.
 */
export function createArtifactTracker(now: Graph, { moves }: Past): (old: Artifact) => Artifact | undefined {
  const byId = new Map(now.artifacts.map((artifact) => [idKey(artifact.id), artifact]))
  const known = new Map<Artifact, [Artifact | undefined]>()
  function track({ id, type, file }: Artifact): Artifact | undefined {
    const found = now.resolve(`./${moves.get(file) ?? file}`, '')
    const inFile = found.kind === 'artifact' && found.label === undefined ? found.artifact : undefined
    return type === 'doc' ? inFile : (byId.get(idKey(id)) ?? inFile)
  }
  return (old) => getOrCreate(known, old, (): [Artifact | undefined] => [track(old)])[0]
}

/**
 * What each file has lost. `files` gives each by its old and new path, which may be equal. `isLoss` filters the lost
 * artifacts, and is passed undefined for one that was deleted.
 */
export function compareGovernors(
  now: Graph,
  past: Past,
  files: Change[],
  isLoss: (artifact: Artifact | undefined) => boolean = () => true,
): Loss[] {
  const track = createArtifactTracker(now, past)
  return files
    .map(({ from, to }) => {
      const kept = new Set(governorsOf(now, to).map((governor) => governor.to))
      const lost = governorsOf(past.project.graph, from).flatMap(({ to: old }) => {
        const artifact = track(old)
        const isKept = artifact && [artifact, ...now.successorsOf(artifact)].some((successor) => kept.has(successor))
        return !isKept && isLoss(artifact) ? (artifact ?? old).id : []
      })
      return { from, to, lost: [...new Set(lost)].sort(byCodeUnit) }
    })
    .filter(({ lost }) => lost.length > 0)
    .sort((a, b) => byCodeUnit(a.to, b.to))
}

/** What the files that have moved since `ref` lost by moving. Deleted and retired artifacts don't count. */
export function findLosses(project: Project, ref: string): Loss[] {
  const { graph } = project
  const past = loadPast(project, ref)
  const moves = Array.from(past.moves, ([from, to]) => ({ from, to }))
  return compareGovernors(graph, past, moves, (artifact) => artifact !== undefined && !graph.isRetired(artifact))
}
