// Proposes links for the files that have none.
import type { Artifact } from '../../model/artifact.ts'
import { groupBy } from '../../model/maps.ts'
import { byCodeUnit } from '../../model/order.ts'
import { parentOf } from '../../model/paths.ts'
import { type Candidate, createCandidateFinder } from '../../rank/link-evidence.ts'
import { type Scored, scoreFolder, WRITE_SCORE } from '../../rank/link-scores.ts'
import { createSectionChooser } from '../../rank/link-sections.ts'
import type { Corpus } from '../../rank/corpus.ts'
import { type FileProfile, profileFile, termsIn } from '../../rank/file-profile.ts'
import { readCorpus } from '../../workspace/corpus.ts'
import { readHistory } from '../../workspace/git/history.ts'
import type { Progress, Project } from '../../workspace/project.ts'
import { readSource } from '../search.ts'
import { createExplainer } from './reasons.ts'
import { onlyReExports, sourceFilesOf } from './source-files.ts'

export interface Suggestion {
  file: string
  target: string
  /**
   * From 0 to 1: roughly how likely it is that the document is the right one. The section is the best guess within it.
   */
  score: number
  reasons: string[]
  artifact: Artifact
}

interface SuggestOptions {
  /** Project files. By default, all source files. */
  files?: string[] | undefined
  limit: number
  minScore?: number | undefined
  onProgress?: Progress | undefined
}

/**
 * Without `minScore`: a file is listed if its best score reaches `best`, and then with every document that reaches
 * `other`, since a file may have several links. Both are guesses.
 */
const MIN_LISTED_SCORE = { best: 0.01, other: 0.001 }
const BATCH_SIZE = 500

/** By file, and best first for each. */
export function suggestLinks(project: Project, options: SuggestOptions): Suggestion[] {
  const { graph } = project
  const { limit, minScore, onProgress } = options
  // An annotation that names other code, as `@test` may, does not count as a link to a document.
  const hasLink = (file: string) => graph.annotationsIn(file).some(({ to }) => !to.opaque)
  const sources = sourceFilesOf(project)
  const wanted = new Set(
    (options.files ?? sources).filter((file) => !hasLink(file) && !onlyReExports(readSource(project, file))),
  )
  if (wanted.size === 0) return []

  // The other files in the same folders are scored too, since a file's neighbours affect its score.
  const folders = new Set([...wanted].map(parentOf))
  const files = [...new Set([...sources.filter((file) => folders.has(parentOf(file))), ...wanted])]
  const corpus = readCorpus(project)
  const unlinked = files.filter((file) => !hasLink(file))
  const found = findCandidates(project, corpus, unlinked, onProgress)

  const places = new Map(corpus.documents.map(({ file }, place) => [file, place]))
  const linksOf = (file: string) => [
    ...new Set(graph.annotationsIn(file).flatMap(({ to }) => places.get(to.file) ?? [])),
  ]
  const alwaysOn = new Set(graph.alwaysOn)
  function select(file: string, scored: Scored<Candidate>[], least: number): Scored<Candidate>[] {
    const isNew = (artifact: Artifact) => !alwaysOn.has(artifact) && !graph.scopes.covers(artifact, file)
    if (!wanted.has(file)) return []
    return scored
      .filter(({ score, candidate }) => score >= least && isNew(corpus.documents[candidate.document]!.read()))
      .slice(0, limit)
  }
  const accept = (file: string, scored: Scored<Candidate>[]) =>
    select(file, scored, minScore ?? WRITE_SCORE).map(({ candidate }) => candidate.document)

  const [chooseSection, explain] = [createSectionChooser(corpus), createExplainer(corpus)]
  const suggestions = [...groupBy(files, parentOf).values()].flatMap((inFolder) => {
    const linked = inFolder.filter(hasLink).map(linksOf)
    const open = new Map(inFolder.filter((file) => !hasLink(file)).map((file) => [file, found.get(file)!.candidates]))
    const scores = scoreFolder({ unlinked: open, linked }, accept)
    const linkers = groupBy(linked.flat(), (document) => document)
    const firsts = groupBy(scores.keys(), (file) => scores.get(file)![0]?.candidate.document)
    return [...scores].flatMap(([file, scored]) =>
      select(file, scored, minScore ?? leastListed(scored)).map(({ candidate, score }): Suggestion => {
        const { profile } = found.get(file)!
        const { document } = candidate
        const passage = chooseSection(profile, candidate)
        const [artifact, { name }] = [corpus.documents[document]!.read(), corpus.index.passages[passage]!]
        const neighbours = {
          linking: linkers.get(document)?.length ?? 0,
          matching: (firsts.get(document)?.length ?? 0) - Number(scored[0]!.candidate === candidate),
        }
        const reasons = explain({ profile, candidate, passage, neighbours })
        return { file, target: name ? `${artifact.id}#${name}` : artifact.id, score, reasons, artifact }
      }),
    )
  })
  return suggestions.sort((a, b) => byCodeUnit(a.file, b.file))
}

const leastListed = ([best]: Scored<Candidate>[]): number =>
  best && best.score >= MIN_LISTED_SCORE.best ? MIN_LISTED_SCORE.other : Infinity

function findCandidates(
  project: Project,
  corpus: Corpus,
  files: string[],
  onProgress: Progress | undefined,
): Map<string, { profile: FileProfile; candidates: Candidate[] }> {
  const candidatesOf = createCandidateFinder(corpus, project.graph.files, readHistory(project))
  const found = new Map<string, { profile: FileProfile; candidates: Candidate[] }>()
  // The index is loaded for a batch of files at a time, since each load has a fixed cost.
  for (let start = 0; start < files.length; start += BATCH_SIZE) {
    const profiles = files
      .slice(start, start + BATCH_SIZE)
      .map((file) => profileFile(corpus, file, readSource(project, file)))
    corpus.index.load(profiles.flatMap(termsIn))
    for (const profile of profiles) {
      found.set(profile.file, { profile, candidates: candidatesOf(profile) })
      onProgress?.(found.size, files.length)
    }
  }
  return found
}
