// The one comparison of two states of a project: today beside its past, and what in one is what in the other.
import { type Edge, targetName } from '../../graph/graph.ts'
import type { Artifact, Section } from '../../model/artifact.ts'
import { getOrCreate } from '../../model/maps.ts'
import type { Past } from '../../workspace/past.ts'
import type { Project } from '../../workspace/project.ts'
import { createArtifactTracker } from '../losses.ts'
import { compareSource, type SourceChange } from './declarations.ts'
import { pairParts, type PartPair } from './parts.ts'

export interface Comparison {
  now: Project
  past: Past
  newName: (oldFile: string) => string
  oldName: (file: string) => string
  /** What an artifact of the past is today, if it is still there. */
  track: (old: Artifact) => Artifact | undefined
  partsOf: (old: Artifact, now: Artifact) => PartPair[]
  /** A target of the past by today's names, as far as it is still there. */
  nameToday: (old: Edge) => string
  /** By today's name. Nothing for a file that the branch has left alone. */
  changeOf: (file: string) => SourceChange | undefined
}

export function compare(now: Project, past: Past): Comparison {
  const origins = new Map([...past.moves].map(([from, to]) => [to, from]))
  const oldName = (file: string) => origins.get(file) ?? file
  const track = createArtifactTracker(now.graph, past)
  const pairs = new Map<Artifact, PartPair[]>()
  const partsOf = (old: Artifact, artifact: Artifact) => getOrCreate(pairs, old, () => pairParts(old, artifact))
  const sources = new Map<string, SourceChange>()

  function trackSection(old: Artifact, artifact: Artifact, section: Section): Section {
    const isSame = section.kind !== 'heading' || old.body === artifact.body
    return (!isSame && partsOf(old, artifact).find(([part]) => part?.section === section)?.[1]?.section) || section
  }
  return {
    ...{ now, past, oldName, track, partsOf },
    newName: (file) => past.moves.get(file) ?? file,
    nameToday({ to, section }) {
      const artifact = track(to)
      return targetName({
        to: artifact ?? to,
        section: artifact && section ? trackSection(to, artifact, section) : section,
      })
    },
    changeOf: (file) =>
      past.changed.has(file)
        ? getOrCreate(sources, file, () => compareSource(past.project, oldName(file), now, file))
        : undefined,
  }
}
