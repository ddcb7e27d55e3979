// Ranks link targets by how well they fit the code below the cursor.
import { governorsOf } from '../../graph/governors.ts'
import { type Edge, targetName } from '../../graph/graph.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { groupBy } from '../../model/maps.ts'
import { parentOf } from '../../model/paths.ts'
import { contains } from '../../model/spans.ts'
import { createTermReader } from '../../rank/terms.ts'
import type { Project } from '../../workspace/project.ts'
import { searchSections } from '../search.ts'
import type { Typing } from './link-position.ts'

/** How many lines above the cursor, and characters on each side, are searched with. Both are guesses. */
const [COMMENT_LINES, SUBJECT_CHARACTERS] = [8, 1200]
/**
 * Added to a section's search score, which is from 0 to 1: for a target that this file or another in its folder already
 * links, and for words of its name in the code. All are guesses.
 */
const WEIGHTS = { artifactInFile: 0.5, artifactInFolder: 0.25, sectionInFile: 0.6, sectionInFolder: 0.2, name: 0.3 }
/** Search ranks only headings. A row or an item gets this share of the score of the heading above it. A guess. */
const PART_SHARE = 0.5

export interface Ranking {
  scoreOf: (edge: Edge) => number
  /** The sections that search found, or that this file or its folder links, best first. */
  likely: Edge[]
}

export function rankTargets(project: Project, { file, before, after }: Typing): Ranking {
  const { graph } = project
  // The comment that a link stands in starts after the last blank line.
  const above = `${before.split('\n').slice(-COMMENT_LINES, -1).join('\n')}\n`.split(/\n\s*\n/).at(-1)!
  const subject = file === CONFIG_FILE ? '' : above.slice(-SUBJECT_CHARACTERS) + after.slice(0, SUBJECT_CHARACTERS)
  const hits = subject.trim() ? searchSections(project, subject, { files: [file], isExact: true }) : []
  const hitsByFile = groupBy(hits, (hit) => hit.file)
  const { termsOf } = createTermReader()
  const terms = new Set(termsOf(subject))

  const inFile: Edge[] = governorsOf(graph, file)
  const inFolder = graph.files.flatMap((other) =>
    parentOf(other) === parentOf(file) ? graph.annotationsIn(other) : [],
  )
  const namesOf = (edges: Edge[]) => new Set(edges.flatMap((edge) => [edge.to.id, targetName(edge)]))
  const [ofFile, ofFolder] = [namesOf(inFile), namesOf(inFolder)]
  const weighUse = (name: string, own: number, near: number) => (ofFile.has(name) ? own : ofFolder.has(name) ? near : 0)

  function scoreOf({ to, section }: Edge): number {
    const found = hitsByFile.get(to.file) ?? []
    const ofArtifact = weighUse(to.id, WEIGHTS.artifactInFile, WEIGHTS.artifactInFolder)
    if (!section) return ofArtifact + (found[0]?.score ?? 0)
    const own = found.find(({ span }) => span[0] === section.span[0])
    const around = section.kind === 'heading' ? undefined : found.find(({ span }) => contains(span, section.span))
    const words = termsOf(section.label)
    const nameShare = words.filter((word) => terms.has(word)).length / (words.length + 1)
    const ofSection = weighUse(targetName({ to, section }), WEIGHTS.sectionInFile, WEIGHTS.sectionInFolder)
    return ofArtifact + ofSection + (own?.score ?? PART_SHARE * (around?.score ?? 0)) + WEIGHTS.name * nameShare
  }

  const searched = hits.map(({ artifact, section }) => ({
    to: artifact,
    section: artifact.outline.sections.find(({ name }) => name === section),
  }))
  const sections = new Map(
    [...inFolder, ...inFile, ...searched].flatMap((edge) => (edge.section ? [[targetName(edge), edge] as const] : [])),
  )
  const scored = Array.from(sections.values(), (edge) => ({ edge, score: scoreOf(edge) }))
  return { scoreOf, likely: scored.sort((a, b) => b.score - a.score).map(({ edge }) => edge) }
}
