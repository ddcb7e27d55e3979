// Finds whole artifacts by words, type, status, tag or governed files. search.ts ranks sections instead.
import { governorsOfAll } from '../graph/governors.ts'
import type { Artifact, ArtifactType } from '../model/artifact.ts'
import type { Project } from '../workspace/project.ts'

export interface Query {
  text?: string | undefined
  type?: ArtifactType | undefined
  status?: string | undefined
  tag?: string | undefined
  /** The artifact must govern one of these. */
  files?: string[] | undefined
}

export interface Match {
  id: string
  type: ArtifactType
  title: string
  status: string | null
  file: string
}

export const toMatch = ({ id, type, title, status, file }: Artifact): Match => ({
  id,
  type,
  title,
  status: status ?? null,
  file,
})

/** Drops case and accents: "Café" gives "cafe". */
const fold = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()

/**
 * The artifacts that contain every word of `text` and pass the filters, best first. A word in the ID or title counts
 * most, and inactive artifacts come last.
 */
export function findArtifacts({ graph }: Project, { text = '', type, status, tag, files }: Query): Match[] {
  const words = fold(text).split(/\s+/).filter(Boolean)
  const governors = files && new Set(governorsOfAll(graph, files).map(({ to }) => to))
  const passes = (artifact: Artifact) =>
    (!type || artifact.type === type) &&
    (!status || artifact.status === status.toLowerCase()) &&
    (!tag || artifact.tags.some((own) => fold(own) === fold(tag))) &&
    (!governors || governors.has(artifact))

  function score({ id, title, summary = '', tags, triggers, body }: Artifact): number {
    const fields = words.length > 0 ? [body, [summary, ...tags, ...triggers].join(' '), `${id} ${title}`].map(fold) : []
    const ranks = words.map((word) => fields.findLastIndex((field) => field.includes(word)))
    return ranks.includes(-1) ? -1 : ranks.reduce((sum, rank) => sum + rank, 0)
  }
  return graph.artifacts
    .filter(passes)
    .map((artifact) => ({ artifact, score: score(artifact), isInactive: Number(graph.isInactive(artifact)) }))
    .filter((entry) => entry.score >= 0)
    .sort((a, b) => a.isInactive - b.isInactive || b.score - a.score)
    .map(({ artifact }) => toMatch(artifact))
}
