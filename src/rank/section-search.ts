// Ranks passages for a request. bench/score/README.md says what the weights were measured on.
import type { Corpus } from './corpus.ts'
import { countEach } from './counts.ts'
import { keyTerms, scorePassages, type TermWeights } from './section-index.ts'
import { countCodeTerms, isIdentifierTerm, wordsOf } from './terms.ts'

/** What each kind of evidence adds to the passage that has most of it. */
const WEIGHTS = { request: 1, firstLine: 0.25, paths: 0.3, contents: 0.9, history: 0.3 }
export const MAX_TERMS = { request: 120, paths: 40, file: 80 }
/** The part of a passage's score that comes from the best passage of its document. */
const DOCUMENT_SHARE = 0.25
/** For a passage that says nothing like "must" or "never". */
const WITHOUT_RULE = 0.75
/** A passage twice as long must score 11% more to come first. None gains by being shorter than `MIN_SIZE` characters. */
const SIZE_EXPONENT = 0.15
const MIN_SIZE = 300
/** A passage under this part of the best score is taken to be unrelated. */
const CUTOFF = 0.35

/** A request is about something else if this part of its terms is in no document. */
const FOREIGN_SHARE = 0.6
/** In fewer passages than this, even common words may be missing. */
const ENOUGH_PASSAGES = 200
const MAX_WEAK_HITS = 3

/** The words of a request that no document has, if those are most of it. */
export function findForeignWords({ index, reader }: Corpus, request: string): string[] {
  const isMostlyUnknown = (text: string) => {
    const terms = [...new Set(reader.termsOf(text))].filter((term) => !isIdentifierTerm(term))
    return terms.length > 0 && terms.filter((term) => !index.rarityOf(term)).length >= FOREIGN_SHARE * terms.length
  }
  return isMostlyUnknown(request) ? [...new Set(wordsOf(request))].filter(isMostlyUnknown) : []
}

interface SearchRequest {
  text: string
  /** The files that it is about, and the text of some of them. */
  files: string[]
  contents: string[]
  /** For each document, how much it has changed together with those files. */
  history: number[]
}

export interface RankedPassage {
  passage: number
  /** From 0 to 1. */
  score: number
}

/** Best first, and without those that are unrelated. The first has a score of 1. */
export function rankPassages(corpus: Corpus, request: SearchRequest): RankedPassage[] {
  const { index, reader, documents } = corpus
  const { passages } = index
  // Scores are relative to the best, so one stray word in common would otherwise fill a whole answer.
  const isForeign = request.files.length === 0 && findForeignWords(corpus, request.text).length > 0
  if (isForeign && passages.length >= ENOUGH_PASSAGES) return []
  const standing = passages.map(({ document, hasRule }) => documents[document]!.weight * (hasRule ? 1 : WITHOUT_RULE))
  const termsOf = (text: string, limit: number) => keyTerms(index, countEach(reader.termsOf(text)), limit)
  const words = termsOf(request.text, MAX_TERMS.request)
  const firstLine = termsOf(request.text.trim().split('\n', 1)[0]!, MAX_TERMS.request)
  const paths = termsOf(request.files.map((file) => file.replace(/\.\w+$/, '')).join(' '), MAX_TERMS.paths)
  const contents = request.contents.map((text) => keyTerms(index, countCodeTerms(text, reader), MAX_TERMS.file))
  index.load([words, firstLine, paths, ...contents].flatMap((query) => [...query.keys()]))

  /** Scales the evidence so that the best passage gains `weight`. */
  function add(totals: Float64Array, evidence: Float64Array, weight: number): void {
    let best = 0
    for (let at = 0; at < totals.length; at++) best = Math.max(best, evidence[at]! * standing[at]!)
    if (best > 0) for (let at = 0; at < totals.length; at++) totals[at]! += (weight * evidence[at]!) / best
  }
  const score = (query: TermWeights) => scorePassages(index, query)
  const blank = () => new Float64Array(passages.length)
  const [totals, byContents] = [blank(), blank()]
  for (const query of contents) add(byContents, score(query), 1)
  add(totals, score(words), WEIGHTS.request)
  add(totals, score(firstLine), WEIGHTS.firstLine)
  add(totals, score(paths), WEIGHTS.paths)
  add(totals, byContents, WEIGHTS.contents)
  // History speaks of whole documents, so it only helps a passage that has other evidence.
  const byHistory = totals.map((total, at) => (total > 0 ? (request.history[passages[at]!.document] ?? 0) : 0))
  add(totals, byHistory, WEIGHTS.history)

  const bestIn = new Float64Array(documents.length)
  passages.forEach(({ document }, at) => (bestIn[document] = Math.max(bestIn[document]!, totals[at]!)))
  const relevance = totals.map(
    (total, at) =>
      total && standing[at]! * ((1 - DOCUMENT_SHARE) * total + DOCUMENT_SHARE * bestIn[passages[at]!.document]!),
  )
  const floor = CUTOFF * relevance.reduce((best, value) => Math.max(best, value), 0)
  const ranked: RankedPassage[] = []
  relevance.forEach((value, passage) => {
    if (value > floor)
      ranked.push({ passage, score: value / Math.max(MIN_SIZE, passages[passage]!.size) ** SIZE_EXPONENT })
  })
  ranked.sort((a, b) => b.score - a.score)
  return ranked
    .slice(0, isForeign ? MAX_WEAK_HITS : undefined)
    .map(({ passage, score }) => ({ passage, score: score / ranked[0]!.score }))
}
