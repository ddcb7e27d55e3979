// The files that `suggest` would link to the specs that no code names.
import { sourceFilesOf } from '../../features/suggest/source-files.ts'
import { suggestLinks } from '../../features/suggest/suggest.ts'
import { type Artifact, isMarkdown } from '../../model/artifact.ts'
import { groupBy } from '../../model/maps.ts'
import { parentOf, stemOf } from '../../model/paths.ts'
import { countEach } from '../../rank/counts.ts'
import type { Progress, Project } from '../../workspace/project.ts'
import type { Locate, PageCandidate, PageData } from './data.ts'

// Limits for a dev server, which makes the report for each request: `suggest` reads each file that it is given, and
// indexes all Markdown. Both are guesses.
const MAX_FILES = 300
const MAX_MARKDOWN_BYTES = 3_000_000
/** As `suggest` does without `--limit`. */
const TARGETS_PER_FILE = 3
const FILES_PER_DOCUMENT = 5
/**
 * From this score, a suggestion is more likely right than wrong. A file's scores sum to at most 1, so it is also its
 * best.
 */
const MIN_SCORE = 0.5

export interface CandidateOptions {
  /** Searches every file of a project of any size, which may take seconds. */
  searchAll?: boolean
  onProgress?: Progress | undefined
}

export type CandidatesOf = (document: Artifact) => PageCandidate[] | undefined

export function findCandidates(
  project: Project,
  documents: Artifact[],
  locate: Locate,
  { searchAll = false, onProgress }: CandidateOptions,
): { candidatesOf: CandidatesOf; searched: PageData['searched'] } {
  const hasNoLink = (file: string) => project.graph.annotationsIn(file).every(({ to }) => to.opaque)
  const open = documents.length > 0 ? sourceFilesOf(project).filter(hasNoLink) : []
  const files = searchAll || open.length === 0 ? open : chooseWithinLimits(project, open, documents)
  const suggestions = suggestLinks(project, { files, limit: TARGETS_PER_FILE, onProgress })
    .filter(({ score }) => score >= MIN_SCORE)
    .sort((a, b) => b.score - a.score)
  const byDocument = groupBy(suggestions, ({ artifact }) => artifact.file)
  const unlinked = new Set(documents)
  return {
    searched: { files: files.length, of: open.length },
    candidatesOf: (document) =>
      unlinked.has(document)
        ? (byDocument.get(document.file) ?? [])
            .slice(0, FILES_PER_DOCUMENT)
            .map(({ file, target, score, reasons }) => ({ file: locate(file), target, score, reasons }))
        : undefined,
  }
}

const chooseWithinLimits = (project: Project, files: string[], documents: Artifact[]): string[] =>
  sizeOfMarkdown(project) <= MAX_MARKDOWN_BYTES ? chooseFolders(files, documents) : []

const sizeOfMarkdown = ({ graph, files, layout }: Project): number =>
  graph.files
    .filter(isMarkdown)
    .reduce((sum, file) => sum + (files.info(layout.actual.get(file) ?? file)?.size ?? 0), 0)

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}{3,}/gu) ?? []

/**
 * Chooses up to `MAX_FILES` files, from the folders whose paths share the rarest words with the documents' names. A
 * file's score depends on the rest of its folder, so a folder is taken whole or not at all.
 */
function chooseFolders(files: string[], documents: Artifact[]): string[] {
  const wanted = new Set(documents.flatMap(({ file, title }) => wordsOf(`${stemOf(file)} ${title}`)))
  const folders = [...groupBy(files, parentOf).values()].map((inFolder) => ({
    inFolder,
    words: [...new Set(wordsOf(inFolder.join(' ')))].filter((word) => wanted.has(word)),
  }))
  const counts = countEach(folders.flatMap(({ words }) => words))
  const ranked = folders
    .map(({ inFolder, words }) => ({ inFolder, score: words.reduce((sum, word) => sum + 1 / counts.get(word)!, 0) }))
    .sort((a, b) => b.score - a.score)
  const chosen: string[] = []
  for (const { inFolder } of ranked) if (chosen.length + inFolder.length <= MAX_FILES) chosen.push(...inFolder)
  return chosen
}
