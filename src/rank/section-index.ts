// The search index of a project's passages. It is split into segments, so that an edit rebuilds only one. Each segment
// is a MiniSearch index of some documents, and MiniSearch scores each term by BM25.
//
// Joining segments relies on internals of MiniSearch 7.2: its JSON format and its formula for scores. The names cited
// below are in src/MiniSearch.ts of that package. section-index.test.ts fails if joined segments stop scoring like a
// single index.
import type { AsPlainObject, Options } from 'minisearch'
import { miniSearch } from '../model/libraries.ts'
import { append, lazy } from '../model/maps.ts'
import type { DocumentText, Passage } from './passages.ts'

/** A passage with the index of its document. Both passages and documents are identified by their index in a list. */
type Indexed<P> = P & { document: number }

/** The index of some documents, as plain JSON. Its passages and documents are numbered from 0. */
export interface Segment<P = Passage, Entries = Pick<string[], 'at'>> {
  documentCount: number
  passages: Indexed<P>[]
  mentions: [path: string, passages: number[]][]
  names: [term: string, documents: number[]][]
  /**
   * The result of MiniSearch's `toJSON`, without its `index` of terms. The type `AsPlainObject` is exported, but left
   * out of MiniSearch's documentation.
   */
  engine: Omit<AsPlainObject, 'index'>
  terms: string[]
  /** For each term, how many passages hold it. */
  frequencies: number[]
  /** For each term, MiniSearch's entry as a JSON string, so that a search parses only the terms that it asks for. */
  entries: Entries
}

/** The passages that hold a term, best first, and what it scores in each. */
export interface TermMatches {
  passages: Int32Array
  scores: Float64Array
}

/** A query: its terms, each with a weight. */
export type TermWeights = Map<string, number>

export interface SectionIndex<P = Passage> {
  passages: Indexed<P>[]
  /** How many passages hold a term. */
  frequencyOf(term: string): number
  /** A term's inverse document frequency. Near 0 if every passage holds it, and 0 if none does. */
  rarityOf(term: string): number
  /** The rarity of a term that only one passage holds. */
  maxRarity: number
  /** Loads terms for `matchesOf` ahead of time. Each call has a fixed cost, so pass many terms at once. */
  load(terms: string[]): void
  /** The term must occur in some passage. */
  matchesOf(term: string): TermMatches
  /** The passages that name a file path. */
  mentionsOf(path: string): number[]
  /** The documents whose title or file name holds a term. */
  namedWith(term: string): number[]
}

const OPTIONS: Options<{ id: number; terms: string }> = {
  fields: ['terms'],
  tokenize: (terms) => terms.split(' '),
  processTerm: (term) => term,
  // BM25+ adds `d` for any match, which favours long passages, so it is 0. A high `k` lets the repeats of a word count
  // for more. `k` and `b` are guesses.
  searchOptions: { bm25: { k: 2, b: 0.6, d: 0 } },
}

export function buildSegment<P extends Passage>(documents: DocumentText<P>[]): Segment<P, string[]> {
  const engine = new (miniSearch())(OPTIONS)
  const passages: Indexed<P>[] = []
  const mentions = new Map<string, number[]>()
  const names = new Map<string, number[]>()
  for (const [document, text] of documents.entries()) {
    for (const term of text.nameTerms) append(names, term, document)
    for (const { terms, paths, ...passage } of text.passages) {
      const id = passages.push({ ...(passage as unknown as P), document }) - 1
      engine.add({ id, terms })
      for (const path of paths) append(mentions, path, id)
    }
  }
  const { index, ...rest } = engine.toJSON()
  return {
    documentCount: documents.length,
    passages,
    mentions: [...mentions],
    names: [...names],
    engine: rest,
    terms: index.map(([term]) => term),
    frequencies: index.map(([, fields]) => Object.keys(fields[0]!).length),
    entries: index.map((entry) => JSON.stringify(entry)),
  }
}

/** Joins segments into one index. Its scores are those of a single segment with all of the documents. */
export function openIndex<P>(segments: Segment<P>[]): SectionIndex<P> {
  const passages: Indexed<P>[] = []
  const frequencies = new Map<string, number>()
  let [documentCount, totalLength] = [0, 0]
  const numbered = segments.map((segment) => {
    const first = { passage: passages.length, document: documentCount }
    for (const passage of segment.passages) passages.push({ ...passage, document: first.document + passage.document })
    segment.terms.forEach((term, at) => frequencies.set(term, (frequencies.get(term) ?? 0) + segment.frequencies[at]!))
    documentCount += segment.documentCount
    totalLength += (segment.engine.averageFieldLength[0] ?? 0) * segment.passages.length
    return { ...segment, first }
  })
  const totals = { documentCount: passages.length, averageFieldLength: [totalLength / passages.length] }
  // BM25's inverse document frequency, as in MiniSearch's `calcBM25Score`, which is not exported.
  const toRarity = (frequency: number) => Math.log(1 + (passages.length - frequency + 0.5) / (frequency + 0.5))
  const frequencyOf = (term: string) => frequencies.get(term) ?? 0
  const known = new Map<string, TermMatches>()

  function load(terms: string[]): void {
    const wanted = new Set(terms.filter((term) => frequencies.has(term) && !known.has(term)))
    if (wanted.size === 0) return
    const found = new Map<string, { passage: number; score: number }[]>()
    for (const segment of numbered) {
      const termIndexes: number[] = []
      segment.terms.forEach((term, termIndex) => wanted.has(term) && termIndexes.push(termIndex))
      if (termIndexes.length === 0) continue
      const entries = termIndexes.map((termIndex) => segment.entries.at(termIndex)).join()
      const rest = JSON.stringify({ ...segment.engine, ...totals }).slice(1)
      // Loads only the wanted terms, with the passage count and average length of the whole corpus.
      const engine = miniSearch().loadJSON(`{"index":[${entries}],${rest}`, OPTIONS)
      // One term at a time: MiniSearch's `search` multiplies a score by the number of terms that matched (`quality`),
      // which favours long passages.
      for (const term of termIndexes.map((termIndex) => segment.terms[termIndex]!)) {
        const results = engine.search(term)
        // MiniSearch counts only this segment's passages with the term, and so takes it for rarer than it is.
        const correction = toRarity(frequencyOf(term)) / toRarity(results.length)
        for (const { id, score } of results) {
          // Rounded, so that equal passages in different segments still tie.
          append(found, term, {
            passage: segment.first.passage + (id as number),
            score: Math.fround(score * correction),
          })
        }
      }
    }
    for (const [term, matches] of found) {
      matches.sort((a, b) => b.score - a.score)
      known.set(term, {
        passages: new Int32Array(matches.map(({ passage }) => passage)),
        scores: new Float64Array(matches.map(({ score }) => score)),
      })
    }
  }

  function join(field: 'mentions' | 'names', unit: 'passage' | 'document'): Map<string, number[]> {
    const lists = new Map<string, number[]>()
    for (const segment of numbered) {
      for (const [key, numbers] of segment[field])
        for (const one of numbers) append(lists, key, segment.first[unit] + one)
    }
    return lists
  }
  const [mentions, names] = [lazy(() => join('mentions', 'passage')), lazy(() => join('names', 'document'))]

  return {
    passages,
    frequencyOf,
    rarityOf: (term) => (frequencies.has(term) ? toRarity(frequencyOf(term)) : 0),
    maxRarity: toRarity(1),
    load,
    matchesOf(term) {
      if (!known.has(term)) load([term])
      return known.get(term)!
    },
    mentionsOf: (path) => mentions().get(path) ?? [],
    namedWith: (term) => names().get(term) ?? [],
  }
}

/** How much a term counts in a query that holds it this many times. */
export const weighCount = (count: number): number => 1 + Math.log(count)

/**
 * A search takes time for each passage that holds one of its terms: about 2 ms for a thousand, in the benchmark. Past
 * this many matches, a query's weakest terms are dropped. It takes megabytes of Markdown to get there.
 */
const MAX_MATCHES = 100_000

/**
 * Up to `limit` terms that best describe a text, by TF-IDF: those that it repeats and few passages hold. `counts` are
 * the text's term counts.
 */
export function keyTerms(index: SectionIndex, counts: Map<string, number>, limit: number): TermWeights {
  const terms: { term: string; weight: number; value: number }[] = []
  counts.forEach((count, term) => {
    const weight = weighCount(count)
    const value = weight * index.rarityOf(term)
    if (value > 0) terms.push({ term, weight, value })
  })
  const best = terms.sort((a, b) => b.value - a.value).slice(0, limit)
  const kept: TermWeights = new Map()
  let matches = 0
  for (const { term, weight } of best) {
    if (matches > MAX_MATCHES) break
    matches += index.frequencyOf(term)
    kept.set(term, weight)
  }
  return kept
}

/** Each passage's score for a query. */
export function scorePassages(index: SectionIndex, query: TermWeights): Float64Array {
  const totals = new Float64Array(index.passages.length)
  for (const [term, weight] of query) {
    const { passages, scores } = index.matchesOf(term)
    for (let at = 0; at < passages.length; at++) totals[passages[at]!]! += weight * scores[at]!
  }
  return totals
}
