// Scores every document by the terms that it shares with a source file.
import { getOrCreate } from '../model/maps.ts'
import type { FileProfile } from './file-profile.ts'
import type { SectionIndex, TermMatches } from './section-index.ts'

/** Only a term's best passages are looked at, to limit the work for one file. A guess. */
const MAX_PASSAGES_PER_TERM = 150

/** The three score arrays are indexed by document. They are reused, so the next match overwrites them. */
interface TextMatch {
  /** The documents that share a term with the file. */
  documents: number[]
  /** The sum over the file's key terms, each scored in one passage: the document's best for that term. */
  whole: Float64Array
  /** The score of the document's best passage for the file's opening. */
  opening: Float64Array
  /** How many of the file's identifiers the document holds. One that three documents hold counts a third for each. */
  identifiers: Float64Array
}

/** `weights` say how much each document counts. One of weight 0 is never matched. */
export function createTextMatcher(index: SectionIndex, weights: number[]): (profile: FileProfile) => TextMatch {
  const documentOf = new Int32Array(index.passages.map(({ document }) => document))
  // The arrays are allocated once. Between files, only the entries that were set are cleared.
  const byDocument = () => new Float64Array(weights.length)
  const match: TextMatch = { documents: [], whole: byDocument(), opening: byDocument(), identifiers: byDocument() }
  const { whole, opening, identifiers } = match
  const byPassage = new Float64Array(documentOf.length)
  const lastTermIn = byDocument()
  let termNumber = 0

  function findStrongest(term: string): TermMatches {
    const { passages, scores } = index.matchesOf(term)
    const values = scores.map((score, at) => score * weights[documentOf[passages[at]!]!]!)
    const least = Math.max(Number.MIN_VALUE, values.toSorted().at(-MAX_PASSAGES_PER_TERM) ?? 0)
    let kept = 0
    const places = [...values.keys()].filter((at) => values[at]! >= least && kept++ < MAX_PASSAGES_PER_TERM)
    return {
      passages: new Int32Array(places.map((at) => passages[at]!)),
      scores: new Float64Array(places.map((at) => scores[at]!)),
    }
  }
  const strongest = new Map<string, TermMatches>()
  const strongestOf = (term: string) => getOrCreate(strongest, term, () => findStrongest(term))
  const holders = new Map<string, number[]>()
  const holdersOf = (term: string) =>
    getOrCreate(holders, term, () => [...new Set(strongestOf(term).passages.map((passage) => documentOf[passage]!))])

  return (profile) => {
    for (const document of match.documents) whole[document] = opening[document] = identifiers[document] = 0
    const found: number[] = (match.documents = [])
    for (const [term, weight] of profile.whole) {
      const { passages, scores } = strongestOf(term)
      termNumber++
      for (let at = 0; at < passages.length; at++) {
        const document = documentOf[passages[at]!]!
        if (lastTermIn[document] === termNumber) continue
        lastTermIn[document] = termNumber
        if (whole[document] === 0) found.push(document)
        whole[document]! += weight * scores[at]!
      }
    }
    const touched: number[] = []
    for (const [term, weight] of profile.opening) {
      const { passages, scores } = strongestOf(term)
      for (let at = 0; at < passages.length; at++) {
        if (byPassage[passages[at]!] === 0) touched.push(passages[at]!)
        byPassage[passages[at]!]! += weight * scores[at]!
      }
    }
    for (const passage of touched) {
      const document = documentOf[passage]!
      if (whole[document] === 0 && opening[document] === 0) found.push(document)
      opening[document] = Math.max(opening[document]!, byPassage[passage]!)
      byPassage[passage] = 0
    }
    for (const term of profile.identifiers) {
      const holders = holdersOf(term)
      for (const document of holders) {
        if (whole[document] === 0 && opening[document] === 0 && identifiers[document] === 0) found.push(document)
        identifiers[document]! += 1 / holders.length
      }
    }
    return match
  }
}
