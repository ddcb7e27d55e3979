// Finds sections by their words. What it finds is a guess, and is never emitted.
import type { Artifact, Span } from '../model/artifact.ts'
import { ContextiaError } from '../model/error.ts'
import { getOrCreate } from '../model/maps.ts'
import { contains } from '../model/spans.ts'
import { listSome, plural } from '../model/wording.ts'
import { indexCoChanges } from '../rank/co-change.ts'
import type { Corpus } from '../rank/corpus.ts'
import { findDecision } from '../rank/decisions.ts'
import { createCandidateFinder } from '../rank/link-evidence.ts'
import { scoreCandidates } from '../rank/link-scores.ts'
import { createSectionChooser } from '../rank/link-sections.ts'
import { findForeignWords, type RankedPassage, rankPassages } from '../rank/section-search.ts'
import { findSnippet } from '../rank/snippet.ts'
import { profileFile, termsIn } from '../rank/file-profile.ts'
import { readCorpus } from '../workspace/corpus.ts'
import { readHistory } from '../workspace/git/history.ts'
import { type Project, readProjectFile } from '../workspace/project.ts'
import type { Places } from './places.ts'

export interface SectionHit {
  /** A `doc` that is not in the graph, if nothing links the file. */
  artifact: Artifact
  /** Lines of the artifact's body. A section holds its sub-sections, which may be hits too. */
  span: Span
  /** Empty for the text that opens a document. */
  section: string
  target: string
  /** The section's heading, or else the document's title. */
  title: string
  file: string
  line: number
  /** From 0 to 1. */
  score: number
  snippet: string
}

/** In characters. */
const MAX_QUERY = 10_000
const MAX_FILE_TEXT = 50_000
const MAX_HITS = 100
const MAX_LIKELY = 8
/**
 * The least scores at which a document is named as likely: for the best, without which none is; for any other; and for
 * a spec or a decision, which is worth naming on less. Measured on the cases in bench/score/README.md.
 */
const MIN_LIKELY_SCORE = { best: 0.05, other: 0.1, governing: 0.005 }
const [MAX_WORDS_SHOWN, MAX_WORD_SHOWN] = [5, 12]
/** Of more files than this, only some are read. */
const MAX_FILES_READ = 30

/** In characters. A longer decision is given by the sub-sections that match. */
const MAX_DECISION_SIZE = 4000

interface SearchOptions {
  /** Those that the request is about. They need not exist. */
  files?: string[] | undefined
  /** Gives the very section that matches in a decision record, and not its decision. */
  isExact?: boolean
  /** Does not ask git which documents have changed together with the files. */
  withoutHistory?: boolean
}

/** Best first, without what is unrelated. */
export function searchSections(project: Project, query: string, options: SearchOptions = {}): SectionHit[] {
  if (query.length > MAX_QUERY) {
    throw new ContextiaError(
      `The query has ${plural(query.length, 'character')}, and may have ${plural(MAX_QUERY, 'character')}. Say in a few sentences what you need.`,
    )
  }
  const { files = [], isExact, withoutHistory } = options
  const corpus = readCorpus(project)
  const contents = readSources(project, files)
  const history = withoutHistory ? [] : weighHistory(project, corpus, files)
  const ranked = rankPassages(corpus, { text: query, files, contents, history })
  return toHits(corpus, ranked.slice(0, MAX_HITS), query, isExact)
}

/** A sentence for the reader, if most words of a query are in no document. */
export function mentionForeignWords(project: Project, query: string): string | undefined {
  const words = findForeignWords(readCorpus(project), query).map((word) => word.slice(0, MAX_WORD_SHOWN))
  return words.length > 0 ? `No document has the words: ${listSome(words, MAX_WORDS_SHOWN)}.` : undefined
}

/** One section of each document that may govern a file, and none if none is likely. */
export function likelySections(project: Project, file: string): SectionHit[] {
  const corpus = readCorpus(project)
  const profile = profileFile(corpus, file, readSource(project, file))
  corpus.index.load(termsIn(profile))
  const candidates = createCandidateFinder(corpus, project.graph.files, [])(profile)
  const chooseSection = createSectionChooser(corpus)
  const scored = scoreCandidates(candidates)
  if (!scored[0] || scored[0].score < MIN_LIKELY_SCORE.best) return []
  const ranked = scored
    .filter(({ score, candidate }) => score >= MIN_LIKELY_SCORE[candidate.evidence.governs ? 'governing' : 'other'])
    .map(({ candidate, score }) => ({ passage: chooseSection(profile, candidate), score }))
  return toHits(corpus, ranked.slice(0, MAX_LIKELY), file)
}

/** The start of a project file. Empty for one that is ignored, missing or not text. */
export const readSource = (project: Project, file: string): string =>
  (project.graph.documents.has(file) && readProjectFile(project, file)?.slice(0, MAX_FILE_TEXT)) || ''

/** The text of some of the files. Of one that has `places`, only those lines. */
export function readSources(project: Project, files: string[], places?: Places): string[] {
  const step = Math.ceil(files.length / MAX_FILES_READ)
  function read(file: string): string {
    const spans = places?.get(file)
    if (!spans || !project.graph.documents.has(file)) return readSource(project, file)
    const lines = readProjectFile(project, file)?.split('\n') ?? []
    return spans
      .flatMap((span) => lines.slice(...span))
      .join('\n')
      .slice(0, MAX_FILE_TEXT)
  }
  return files.flatMap((file, at) => (at % step === 0 && read(file)) || [])
}

function weighHistory(project: Project, { documents }: Corpus, files: string[]): number[] {
  if (files.length === 0) return []
  const coChangesOf = indexCoChanges(
    readHistory(project),
    documents.map(({ file }) => file),
  )
  const totals = documents.map(() => 0)
  for (const file of files) for (const [document, { strength }] of coChangesOf(file)) totals[document]! += strength
  return totals
}

/** Of several copies of one text, only the first is kept. */
function toHits(
  { index, documents, reader }: Corpus,
  ranked: RankedPassage[],
  query: string,
  isExact = false,
): SectionHit[] {
  const terms = new Set(reader.termsOf(query))
  const seen = new Set<string>()
  const bodies = new Map<Artifact, string[]>()
  return ranked.flatMap(({ passage, score }) => {
    const found = index.passages[passage]!
    const artifact = documents[found.document]!.read()
    const body = getOrCreate(bodies, artifact, () => artifact.body.split('\n'))
    const decision = isExact ? undefined : findDecision(artifact)
    const isPartOfLong =
      decision &&
      contains(decision.span, found.span) &&
      body.slice(...decision.span).join('\n').length > MAX_DECISION_SIZE
    const { span, name } = decision && !isPartOfLong ? decision : found
    const lines = body.slice(...span)
    const text = lines.join('\n').trim()
    if (seen.has(text)) return []
    seen.add(text)
    const heading = name ? artifact.outline.headings.find((other) => other.span[0] === span[0]) : undefined
    return {
      artifact,
      span,
      section: name,
      target: name ? `${artifact.id}#${name}` : artifact.id,
      title: heading?.text ?? artifact.title,
      file: artifact.file,
      line: artifact.bodyLine + span[0],
      score: Number(score.toFixed(3)),
      // Most callers print the whole section, and never ask.
      get snippet() {
        return findSnippet(lines, (word) => reader.termsOfWord(word).filter((term) => terms.has(term)))
      },
    }
  })
}
