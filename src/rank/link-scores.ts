// Turns the evidence for a link into a score from 0 to 1: a logistic function of its weighted sum. A file's candidates
// do not compete, so a file that implements several documents can get several links.
import { countEach } from './counts.ts'

/**
 * The weight of each kind of evidence. Each comment says what the evidence is. The weights were fitted to the `@spec`
 * links in public repositories; see "suggest" in bench/score/README.md.
 */
const WEIGHTS = {
  /** 1 for a spec, decision or norm. */
  governs: 1,
  /** Below 0 for a document that counts less than others, such as a plan. */
  lowWeight: 9,
  /** How well the words of the whole file match the document. 1 for the document that matches best. */
  whole: 5,
  /**
   * The share of the key terms in the file's opening that the document's best passage holds. Unlike `whole`, it is low
   * for all documents if none is related.
   */
  opening: 6,
  /**
   * The logarithm of how many of the file's identifiers the document holds. It finds the further subjects of a large
   * file.
   */
  identifiers: 1,
  /** The logarithm of the number of documents. The more there are, the more of them match by chance. */
  documentCount: -0.5,
  /**
   * The logarithm of how many times longer the document is than `USUAL_SIZE` in link-evidence.ts. 0 if it is shorter.
   */
  excessSize: -1,
  /** The words that the document's title and file name share with the file's path. */
  name: 2,
  /** The document names the file. Less if other documents do too. */
  mention: 1,
  /** The two changed in the same commits. */
  coChange: 1,
  /** The two were added at about the same time. */
  coAddition: 3,
}
/**
 * Files in one folder tend to link the same documents. `likely` weighs the share of the folder's files that link a
 * document or probably would. `linked` weighs the share of its already linked files that do.
 */
const NEIGHBOURS = { likely: 3, linked: 2 }
/** The weighted sum of evidence that gives a score of 0.5. */
const SUM_FOR_HALF_SCORE = 8

/**
 * The lowest score at which `suggest --write` adds a link, by default. bench/score/README.md says how often those are
 * right.
 */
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
    .map(({ candidate, weight }) => ({
      candidate,
      score: Number((1 / (1 + Math.exp(SUM_FOR_HALF_SCORE - weight))).toFixed(3)),
    }))
}

/** One file's score for each candidate document, from 0 to 1. */
type Votes = Map<number, number>

interface Folder<C> {
  /** For each file without a link, its candidates. */
  unlinked: Map<string, C[]>
  /** For each file with links, the documents that it links. */
  linked: number[][]
}

/**
 * Scores the files of one folder, with a bonus for the documents that their neighbours link. `accept` returns the
 * documents that `--write` would link a file to. Those then count as links, and the other files are scored again, until
 * no more are accepted. Otherwise a second run of `--write` would add more links.
 */
export function scoreFolder<C extends Weighable>(
  { unlinked, linked }: Folder<C>,
  accept: (file: string, scored: Scored<C>[]) => number[],
): Map<string, Scored<C>[]> {
  const pending = new Map<string, Votes>()
  for (const [file, candidates] of unlinked) {
    pending.set(file, new Map(scoreCandidates(candidates).map(({ candidate, score }) => [candidate.document, score])))
  }
  const links = [...linked]
  const size = pending.size + links.length
  const results = new Map<string, Scored<C>[]>()
  for (let pendingBefore = Infinity; pending.size < pendingBefore;) {
    pendingBefore = pending.size
    const linkCounts = countEach(links.flat())
    const totals: Votes = new Map(linkCounts)
    for (const votes of pending.values())
      votes.forEach((vote, document) => totals.set(document, (totals.get(document) ?? 0) + vote))
    for (const [file, own] of pending) {
      const bonusOf = (document: number) =>
        (NEIGHBOURS.likely * (totals.get(document)! - own.get(document)!)) / size +
        (NEIGHBOURS.linked * (linkCounts.get(document) ?? 0)) / (links.length + 1)
      results.set(file, scoreCandidates(unlinked.get(file)!, bonusOf))
    }
    for (const file of pending.keys()) {
      const documents = accept(file, results.get(file)!)
      if (documents.length > 0 && pending.delete(file)) links.push(documents)
    }
  }
  return results
}
