// Writes what an agent's session leaves behind: a handoff, as a log, or a lesson, as a pattern.
import { randomInt } from 'node:crypto'
import { isExpired } from '../../graph/lifetimes.ts'
import { type Artifact, CONTEXTIA_FOLDER } from '../../model/artifact.ts'
import { ContextiaError } from '../../model/error.ts'
import { WINDOWS_DEVICE_NAME } from '../../model/paths.ts'
import { createTermReader } from '../../rank/terms.ts'
import type { Project } from '../../workspace/project.ts'
import { findTarget } from '../lookup.ts'
import { nextIds, createArtifact, type Created, writeNew } from './new-artifact.ts'

/** The letters for a log's random suffix. Without vowels, they cannot spell a word. */
const CONSONANTS = 'bcdfghjklmnpqrstvwxz'

export interface Handoff {
  situation: string
  background?: string | undefined
  assessment: string
  recommendation: string
}

export function writeLog(
  project: Project,
  task: Artifact,
  { situation, background, assessment, recommendation }: Handoff,
): Created {
  if (![situation, assessment, recommendation].every((part) => part.trim())) {
    throw new ContextiaError('A log needs a situation, an assessment and a recommendation.')
  }
  const parts = Object.entries({
    Situation: situation,
    Background: background,
    Assessment: assessment,
    Recommendation: recommendation,
  })
  const body = parts.flatMap(([heading, text]) => (text?.trim() ? `## ${heading}\n\n${text.trim()}` : [])).join('\n\n')
  // In UTC, so that the logs of a team sort in the order in which they were written.
  const date = new Date().toISOString().replace(/\.\d+/, '')
  const name = task.id.replace(/[^\p{L}\p{N}_.-]|^\.|\.$/gu, '-').replace(WINDOWS_DEVICE_NAME, '$&-')
  const fields = { title: `Handoff of ${date.slice(0, 10)}`, task: name === task.id ? undefined : task.id, date }
  // The number orders the logs of one second. The random letters keep two branches from writing the same file.
  const taken = project.graph.artifacts.map(({ id }) => id.replace(/-[a-z]{6}$/, ''))
  const numbered = nextIds(taken, `LOG-${name}-`).next().value
  for (;;) {
    const letters = Array.from({ length: 6 }, () => CONSONANTS[randomInt(CONSONANTS.length)]).join('')
    const created = writeNew(
      project.root,
      `${CONTEXTIA_FOLDER}/work/active/${name}/logs`,
      `${numbered}-${letters}`,
      fields,
      body,
    )
    if (created) return created
  }
}

export interface Lesson {
  title?: string | undefined
  text: string
  paths: string[]
  supersedes?: string | undefined
  ttl?: string | undefined
}

const MAX_TITLE = 80

/** Two lessons count as duplicates if at least this share of their terms is common to both (Jaccard index). A guess. */
const DUPLICATE_SHARE = 0.7

function findDuplicate({ graph, live }: Project, text: string, replaced: Artifact | undefined): Artifact | undefined {
  const { termsOf } = createTermReader()
  const terms = new Set(termsOf(text))
  return graph.artifacts.find((pattern) => {
    const isLive = pattern.type === 'pattern' && !graph.isInactive(pattern) && !isExpired(pattern, live.date)
    if (!isLive || pattern === replaced) return false
    const others = new Set(termsOf(pattern.body))
    const shared = [...terms].filter((term) => others.has(term)).length
    return shared / (terms.size + others.size - shared) >= DUPLICATE_SHARE
  })
}

export function writePattern(project: Project, { title, text, paths, supersedes, ttl }: Lesson): Created {
  const older = supersedes && findTarget(project, supersedes).artifact
  if (older && older.type !== 'pattern')
    throw new ContextiaError(`${older.id} is of type ${older.type}: a pattern replaces only a pattern.`)
  const duplicate = findDuplicate(project, text, older || undefined)
  if (duplicate) {
    throw new ContextiaError(
      `${duplicate.id} (${duplicate.file}) has nearly the same words: "${duplicate.title}". If this lesson corrects it or has other paths, call again with supersedes: ${duplicate.id}.`,
    )
  }
  const sentence = text.trim().split(/\.(?:\s|$)|\n/, 1)[0]!
  const opening = sentence.length > MAX_TITLE ? `${sentence.slice(0, MAX_TITLE).replace(/\s\S*$/, '')}…` : sentence
  return createArtifact(project, {
    type: 'pattern',
    title: title ?? opening,
    paths,
    body: text,
    fields: { ttl, supersedes: older && older.id },
  })
}
