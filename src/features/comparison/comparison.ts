// Compares a project with an earlier state of it, and matches the files, artifacts and sections of the two.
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
  /** Today's version of an earlier artifact, if it still exists. */
  track: (old: Artifact) => Artifact | undefined
  /** Pairs the sections of two versions of an artifact. */
  partsOf: (old: Artifact, now: Artifact) => PartPair[]
  /** The name of an earlier target, following any rename of its artifact or section. */
  nameToday: (old: Edge) => string
  /** How a source file has changed, by its current path. Undefined if it has not. */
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
