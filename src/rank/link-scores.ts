// Turns evidence into scores. Each link is scored by itself, so a file that implements several documents can have several.
import { countEach } from './counts.ts'

/** Fitted to the links that people wrote in several repositories; see bench/score/README.md. */
const WEIGHTS = {
  /** 1 for a spec, decision or norm. */
  governs: 1,
  /** Below 0 for a document that counts less than others, such as a plan. */
  standing: 9,
  /** How well the words of the whole file match, against the document that matches best. */
  whole: 5,
  /** The part of the opening's key terms that one section holds. It is low for all documents if none is related. */
  opening: 6,
  /** The logarithm of how many of the file's identifiers it holds. A large file has them for each of its subjects. */
  identifiers: 1,
  /** The logarithm of the number of documents. The more there are, the more of them match by chance. */
  documentCount: -0.5,
  /** The logarithm of how many times the document is longer than most. */
  excessSize: -1,
  name: 2,
  mention: 1,
  coChange: 1,
  coAddition: 3,
}
/** For the part of a folder's files that link the document or likely would, and the part of its linked files that do. */
const NEIGHBOURS = { likely: 3, linked: 2 }
/** What a document's weighted evidence must come to, for a score of 0.5. */
const EVEN_ODDS = 8

/** The least score of a link that is written, unless the user gives another. */
export const WRITE_SCORE = 0.9

export type Evidence = Record<keyof typeof WEIGHTS, number>
const KINDS = Object.keys(WEIGHTS) as (keyof Evidence)[]

interface Weighable {
  document: number
  evidence: Evidence
}

export interface Scored<C> {
  candidate: C
  /** From 0 to 1. */
  score: number
}

export const weigh = (evidence: Evidence): number =>
  KINDS.reduce((sum, kind) => sum + WEIGHTS[kind] * evidence[kind], 0)

/** Best first. */
export function scoreCandidates<C extends Weighable>(
  candidates: C[],
  bonusOf: (document: number) => number = () => 0,
): Scored<C>[] {
  return candidates
    .map((candidate) => ({ candidate, weight: weigh(candidate.evidence) + bonusOf(candidate.document) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ candidate, weight }) => ({ candidate, score: Number((1 / (1 + Math.exp(EVEN_ODDS - weight))).toFixed(3)) }))
}

/** How much a file speaks for each document, from 0 to 1. */
type Votes = Map<number, number>

interface Folder<C> {
  /** The candidates of each file that has no link, and the documents of each that has. */
  unlinked: Map<string, C[]>
  linked: number[][]
}

/**
 * Scores the files of one folder, each with the help of the others. `accept` gives the documents that `--write` would
 * link a file to. Those count as links at once, until no more are accepted: otherwise a second run would find more.
 */
export function scoreFolder<C extends Weighable>(
  { unlinked, linked }: Folder<C>,
  accept: (file: string, scored: Scored<C>[]) => number[],
): Map<string, Scored<C>[]> {
  const open = new Map<string, Votes>()
  for (const [file, candidates] of unlinked) {
    open.set(file, new Map(scoreCandidates(candidates).map(({ candidate, score }) => [candidate.document, score])))
  }
  const links = [...linked]
  const size = open.size + links.length
  const results = new Map<string, Scored<C>[]>()
  for (let openBefore = Infinity; open.size < openBefore;) {
    openBefore = open.size
    const linkCounts = countEach(links.flat())
    const totals: Votes = new Map(linkCounts)
    for (const votes of open.values())
      votes.forEach((vote, document) => totals.set(document, (totals.get(document) ?? 0) + vote))
    for (const [file, own] of open) {
      const bonusOf = (document: number) =>
        (NEIGHBOURS.likely * (totals.get(document)! - own.get(document)!)) / size +
        (NEIGHBOURS.linked * (linkCounts.get(document) ?? 0)) / (links.length + 1)
      results.set(file, scoreCandidates(unlinked.get(file)!, bonusOf))
    }
    for (const file of open.keys()) {
      const documents = accept(file, results.get(file)!)
      if (documents.length > 0 && open.delete(file)) links.push(documents)
    }
  }
  return results
}
