// Ranks passages for a request. The weights were tuned on the cases under "Search" in bench/score/README.md.
import type { Corpus } from './corpus.ts'
import { countEach } from './counts.ts'
import { keyTerms, scorePassages, type TermWeights } from './section-index.ts'
import { countCodeTerms, isIdentifierTerm, wordsOf } from './terms.ts'

/** Each kind of evidence is scaled so that the best passage for it gains this much. */
const WEIGHTS = { request: 1, firstLine: 0.25, paths: 0.3, contents: 0.9, history: 0.3 }
export const MAX_TERMS = { request: 120, paths: 40, file: 80 }
/** The share of a passage's score that comes from the best passage of its document. */
const DOCUMENT_SHARE = 0.25
/** Scales the score of a passage that has no word like "must" or "never". */
const NO_RULE_FACTOR = 0.75
/**
 * A passage twice as long must score 11% more to rank the same. Passages under `MIN_SIZE` characters count as that
 * long.
 */
const SIZE_EXPONENT = 0.15
const MIN_SIZE = 300
/** A passage under this share of the best score is dropped as unrelated. */
const CUTOFF = 0.35

/** A request is off topic if at least this share of its terms occurs in no document. A guess. */
const OFF_TOPIC_SHARE = 0.6
/**
 * With this many passages, an off-topic request gets no hits. A smaller corpus may lack even common words, so there it
 * gets up to `MAX_OFF_TOPIC_HITS`. Both are guesses.
 */
const ENOUGH_PASSAGES = 200
const MAX_OFF_TOPIC_HITS = 3

/** The words of a request that occur in no document. Empty unless there are enough of them to make it off topic. */
export function findUnknownWords({ index, reader }: Corpus, request: string): string[] {
  const isMostlyUnknown = (text: string) => {
    const terms = [...new Set(reader.termsOf(text))].filter((term) => !isIdentifierTerm(term))
    return terms.length > 0 && terms.filter((term) => !index.rarityOf(term)).length >= OFF_TOPIC_SHARE * terms.length
  }
  return isMostlyUnknown(request) ? [...new Set(wordsOf(request))].filter(isMostlyUnknown) : []
}

interface SearchRequest {
  text: string
  /** The files that the request is about. */
  files: string[]
  /** The text of some of those files. */
  contents: string[]
  /** For each document, how strongly it has changed together with those files in git. */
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
  const isOffTopic = request.files.length === 0 && findUnknownWords(corpus, request.text).length > 0
  if (isOffTopic && passages.length >= ENOUGH_PASSAGES) return []
  const passageWeights = passages.map(
    ({ document, hasRule }) => documents[document]!.weight * (hasRule ? 1 : NO_RULE_FACTOR),
  )
  const termsOf = (text: string, limit: number) => keyTerms(index, countEach(reader.termsOf(text)), limit)
  const words = termsOf(request.text, MAX_TERMS.request)
  const firstLine = termsOf(request.text.trim().split('\n', 1)[0]!, MAX_TERMS.request)
  const paths = termsOf(request.files.map((file) => file.replace(/\.\w+$/, '')).join(' '), MAX_TERMS.paths)
  const contents = request.contents.map((text) => keyTerms(index, countCodeTerms(text, reader), MAX_TERMS.file))
  index.load([words, firstLine, paths, ...contents].flatMap((query) => [...query.keys()]))

  /** Scales the evidence so that the best passage gains `weight`. */
  function add(totals: Float64Array, evidence: Float64Array, weight: number): void {
    let best = 0
    for (let at = 0; at < totals.length; at++) best = Math.max(best, evidence[at]! * passageWeights[at]!)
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
  // History is evidence for a whole document, so it only helps the passages that have other evidence.
  const byHistory = totals.map((total, at) => (total > 0 ? (request.history[passages[at]!.document] ?? 0) : 0))
  add(totals, byHistory, WEIGHTS.history)

  const bestIn = new Float64Array(documents.length)
  passages.forEach(({ document }, at) => (bestIn[document] = Math.max(bestIn[document]!, totals[at]!)))
  const relevance = totals.map(
    (total, at) =>
      total && passageWeights[at]! * ((1 - DOCUMENT_SHARE) * total + DOCUMENT_SHARE * bestIn[passages[at]!.document]!),
  )
  const floor = CUTOFF * relevance.reduce((best, value) => Math.max(best, value), 0)
  const ranked: RankedPassage[] = []
  relevance.forEach((value, passage) => {
    if (value > floor)
      ranked.push({ passage, score: value / Math.max(MIN_SIZE, passages[passage]!.size) ** SIZE_EXPONENT })
  })
  ranked.sort((a, b) => b.score - a.score)
  return ranked
    .slice(0, isOffTopic ? MAX_OFF_TOPIC_HITS : undefined)
    .map(({ passage, score }) => ({ passage, score: score / ranked[0]!.score }))
}
