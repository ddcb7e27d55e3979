// The search index of a project's passages. MiniSearch builds it, and scores each term by BM25.
import type { AsPlainObject, Options } from 'minisearch'
import { miniSearch } from '../model/libraries.ts'
import { append, lazy } from '../model/maps.ts'
import type { DocumentText, Passage } from './passages.ts'

/** Passages and documents are known by their place in a list. */
type Indexed<P> = P & { document: number }

/** Plain JSON. Each term's entry is a string of its own, so that a search parses only those that it asks for. */
export interface StoredIndex<P = Passage> {
  passages: Indexed<P>[]
  mentions: [path: string, passages: number[]][]
  names: [term: string, documents: number[]][]
  engine: Omit<AsPlainObject, 'index'>
  terms: string[]
  frequencies: number[]
  entries: string[]
}

/** The passages that hold a term, best first, and what it scores in each. */
export interface TermMatches {
  passages: Int32Array
  scores: Float64Array
}

/** Terms, and how much each counts. */
export type TermWeights = Map<string, number>

export interface SectionIndex<P = Passage> {
  passages: Indexed<P>[]
  /** Near 0 for a term that every passage holds, and 0 for one that none does. */
  rarityOf(term: string): number
  /** That of a term which one passage holds. */
  maxRarity: number
  /** Gets terms ready for `matchesOf`. That has a fixed cost, so give many at once. */
  load(terms: string[]): void
  /** For a term that some passage holds. */
  matchesOf(term: string): TermMatches
  /** The passages in which a path is written. */
  mentionsOf(path: string): number[]
  /** The documents whose title or file name holds a term. */
  namedWith(term: string): number[]
}

const OPTIONS: Options<{ id: number; terms: string }> = {
  fields: ['terms'],
  tokenize: (terms) => terms.split(' '),
  processTerm: (term) => term,
  // Without `d`, merely holding a word earns a long passage nothing. A high `k` lets a word's repeats tell the subject.
  searchOptions: { bm25: { k: 2, b: 0.6, d: 0 } },
}

export function buildIndex<P extends Passage>(documents: DocumentText<P>[]): StoredIndex<P> {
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
    passages,
    mentions: [...mentions],
    names: [...names],
    engine: rest,
    terms: index.map(([term]) => term),
    frequencies: index.map(([, fields]) => Object.keys(fields[0]!).length),
    entries: index.map((entry) => JSON.stringify(entry)),
  }
}

export function openIndex<P>(stored: StoredIndex<P>): SectionIndex<P> {
  const { passages, frequencies, entries } = stored
  const places = new Map<string, number>()
  stored.terms.forEach((term, place) => places.set(term, place))
  // BM25's inverse document frequency, which MiniSearch applies but does not give.
  const toRarity = (frequency: number) => Math.log(1 + (passages.length - frequency + 0.5) / (frequency + 0.5))
  const rarities = frequencies.map(toRarity)
  const [mentions, names] = [lazy(() => new Map(stored.mentions)), lazy(() => new Map(stored.names))]
  const known = new Map<string, TermMatches>()
  const engineJson = JSON.stringify(stored.engine).slice(1)

  function load(wanted: string[]): void {
    const terms = [...new Set(wanted)].filter((term) => places.has(term) && !known.has(term))
    if (terms.length === 0) return
    const json = `{"index":[${terms.map((term) => entries[places.get(term)!]).join()}],${engineJson}`
    const engine = miniSearch().loadJSON(json, OPTIONS)
    // One term at a time: a search for several multiplies a score by how many matched, which favours long passages.
    for (const term of terms) {
      const results = engine.search(term)
      known.set(term, {
        passages: new Int32Array(results.map(({ id }) => id as number)),
        scores: new Float64Array(results.map(({ score }) => score)),
      })
    }
  }

  return {
    passages,
    rarityOf(term) {
      const place = places.get(term)
      return place === undefined ? 0 : rarities[place]!
    },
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

/** The `limit` terms that say most about a text: those that it repeats and few passages hold. */
export function keyTerms(index: SectionIndex, counts: Map<string, number>, limit: number): TermWeights {
  const terms: { term: string; weight: number; value: number }[] = []
  counts.forEach((count, term) => {
    const weight = weighCount(count)
    const value = weight * index.rarityOf(term)
    if (value > 0) terms.push({ term, weight, value })
  })
  const best = terms.sort((a, b) => b.value - a.value).slice(0, limit)
  return new Map(best.map(({ term, weight }) => [term, weight]))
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
