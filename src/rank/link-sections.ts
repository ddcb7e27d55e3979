// Chooses the section of a document that a file should link.
import { getOrCreate, groupBy } from '../model/maps.ts'
import type { Candidate } from './link-evidence.ts'
import type { TermMatches } from './section-index.ts'
import type { Corpus } from './corpus.ts'
import type { FileProfile } from './file-profile.ts'

/**
 * Each kind of evidence is scaled so that the document's best passage for it gains this much. Guesses; "Section first"
 * in bench/score/README.md measures the result.
 */
const WEIGHTS = { whole: 1, opening: 0.5, path: 0.5, mention: 0.3 }

/**
 * Returns a function that picks the passage of a candidate document which best matches a file. The document must have a
 * passage.
 */
export function createSectionChooser({ index }: Corpus): (profile: FileProfile, candidate: Candidate) => number {
  // A document's passages have consecutive numbers.
  const passagesOf = groupBy(index.passages.keys(), (passage) => index.passages[passage]!.document)
  const sorted = new Map<string, TermMatches>()
  const inOrder = (term: string) =>
    sorted.get(term) ?? getOrCreate(sorted, term, () => sortByPassage(index.matchesOf(term)))

  return (profile, { document, mentions }) => {
    const { 0: first = 0, length } = passagesOf.get(document)!
    const totals = new Float64Array(length)
    for (const passage of mentions) totals[passage - first] = WEIGHTS.mention
    for (const part of ['whole', 'opening', 'path'] as const) {
      const sums = new Float64Array(length)
      profile[part].forEach((weight, term) => {
        const { passages, scores } = inOrder(term)
        for (let at = findFirst(passages, first); at < passages.length && passages[at]! < first + length; at++) {
          sums[passages[at]! - first]! += weight * scores[at]!
        }
      })
      const best = maxOf(sums)
      if (best > 0) sums.forEach((sum, at) => (totals[at]! += (WEIGHTS[part] * sum) / best))
    }
    return first + totals.indexOf(maxOf(totals))
  }
}

const maxOf = (values: Float64Array): number => values.reduce((a, b) => Math.max(a, b))

function sortByPassage({ passages, scores }: TermMatches): TermMatches {
  const sorted = { passages: passages.toSorted(), scores: new Float64Array(scores.length) }
  passages.forEach((passage, at) => (sorted.scores[findFirst(sorted.passages, passage)] = scores[at]!))
  return sorted
}

/** Binary search: the index of the first value that is at least `least`. */
function findFirst(values: Int32Array, least: number): number {
  let low = 0
  for (let high = values.length; low < high;) {
    const middle = (low + high) >> 1
    if (values[middle]! < least) low = middle + 1
    else high = middle
  }
  return low
}
