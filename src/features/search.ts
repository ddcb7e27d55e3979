// Full-text search over the sections of all documents. Its results are guesses, so they go only into live answers,
// never into emitted files.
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
import { findUnknownWords, type RankedPassage, rankPassages } from '../rank/section-search.ts'
import { findSnippet } from '../rank/snippet.ts'
import { profileFile, termsIn } from '../rank/file-profile.ts'
import { readCorpus } from '../workspace/corpus.ts'
import { readHistory } from '../workspace/git/history.ts'
import { type Project, readProjectFile } from '../workspace/project.ts'
import type { Places } from './places.ts'

export interface SectionHit {
  /** For Markdown that nothing links, this is a `doc` that is not in the graph. */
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

/** These two are in characters. They and the two counts after them are guesses. */
const MAX_QUERY = 10_000
const MAX_FILE_TEXT = 50_000
const MAX_HITS = 100
const MAX_LIKELY = 8
/**
 * The lowest scores at which a document is listed as likely. If the top document is under `best`, none is listed.
 * Otherwise a spec, decision or norm needs `governing`, and any other document `other`. Measured on the cases in
 * bench/score/README.md.
 */
const MIN_LIKELY_SCORE = { best: 0.05, other: 0.1, governing: 0.005 }
const MAX_WORDS_SHOWN = 5
const MAX_SHOWN_WORD_LENGTH = 12
/** At most this many of a request's files are read, evenly spread over the list. A guess. */
const MAX_FILES_READ = 30

/** In characters. If a "Decision" section is longer, a hit within it returns only the matching sub-section. A guess. */
const MAX_DECISION_SIZE = 4000

interface SearchOptions {
  /** The files that the request is about. They need not exist. */
  files?: string[] | undefined
  /**
   * Returns the section that matched. By default, a hit anywhere in a decision record returns its "Decision" section.
   */
  isExact?: boolean
  /** Does not ask git which documents have changed together with the files. */
  withoutHistory?: boolean
}

/** The sections that match a query, best first. Weak matches are dropped. */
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

/** A sentence that lists a query's unknown words, if most of its words occur in no document. */
export function describeUnknownWords(project: Project, query: string): string | undefined {
  const words = findUnknownWords(readCorpus(project), query).map((word) => word.slice(0, MAX_SHOWN_WORD_LENGTH))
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

/** The text of up to `MAX_FILES_READ` of the files. For a file that is in `places`, only those lines. */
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

/** For each document, how strongly it has changed together with the files in git. */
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

/** Turns ranked passages into hits. If several have the same text, only the first is kept. */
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
    const isInLongDecision =
      decision &&
      contains(decision.span, found.span) &&
      body.slice(...decision.span).join('\n').length > MAX_DECISION_SIZE
    const { span, name } = decision && !isInLongDecision ? decision : found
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
      // A getter, since most callers print the whole section and need no snippet.
      get snippet() {
        return findSnippet(lines, (word) => reader.termsOfWord(word).filter((term) => terms.has(term)))
      },
    }
  })
}
