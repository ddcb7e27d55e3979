// Ranks the rules of the conventions that apply to some files. Most rules share no word with a request, so a rule
// scores just for being in scope. The weights were tuned on the cases under "Search: rules that a change needed" in
// bench/score/README.md.
import { groupBy } from '../model/maps.ts'
import { countEach } from './counts.ts'
import type { Rule } from './rules.ts'
import { keyTerms, scorePassages, type SectionIndex, type TermWeights } from './section-index.ts'
import { MAX_TERMS, type RankedPassage } from './section-search.ts'
import { countCodeTerms, type TermReader } from './terms.ts'

/**
 * Each kind of match is scaled so that the best rule for it gains this much. `inScope` is the most that a rule gains
 * without a match.
 */
const WEIGHTS = { code: 1, request: 0.5, paths: 0.3, inScope: 0.6 }
/** Scales the score of text that only describes, such as an overview or a list of commands. */
const NO_RULE_FACTOR = 0.25
/** A rule twice as long must score 19% more to rank the same. Rules under `MIN_SIZE` characters count as that long. */
const SIZE_EXPONENT = 0.25
const MIN_SIZE = 150

interface RuleRequest {
  text: string
  files: string[]
  /** The text of the files, or only of their changed lines. */
  contents: string[]
  /** The documents that apply to the files, by index, each with a factor from 0 to 1 for `WEIGHTS.inScope`. */
  scopes: Map<number, number>
}

/** Every rule in scope, best first, with a score relative to the first. */
export function rankRules(index: SectionIndex<Rule>, reader: TermReader, request: RuleRequest): RankedPassage[] {
  const { passages } = index
  const rules = [...passages.keys()].filter((at) => request.scopes.has(passages[at]!.document))
  const termsOf = (text: string, limit: number) => keyTerms(index, countEach(reader.termsOf(text)), limit)
  const words = termsOf(request.text, MAX_TERMS.request)
  const paths = termsOf(request.files.join(' '), MAX_TERMS.paths)
  const contents = request.contents.map((text) => keyTerms(index, countCodeTerms(text, reader), MAX_TERMS.file))
  index.load([words, paths, ...contents].flatMap((query) => [...query.keys()]))

  const totals = new Float64Array(passages.length)
  /** Scales a query's scores so that the best rule in scope gains `weight`. */
  function add(query: TermWeights, weight: number): void {
    const scores = scorePassages(index, query)
    const best = rules.reduce((most, at) => Math.max(most, scores[at]!), 0)
    if (best > 0) for (const at of rules) totals[at]! += (weight * scores[at]!) / best
  }
  add(words, WEIGHTS.request)
  add(paths, WEIGHTS.paths)
  for (const query of contents) add(query, WEIGHTS.code / contents.length)

  // A section's first paragraph usually states the rule, and the others give cases. So the first gets the section's
  // best score.
  for (const [first, ...others] of groupBy(
    rules,
    (at) => `${passages[at]!.document} ${passages[at]!.heading}`,
  ).values()) {
    for (const other of others) totals[first!] = Math.max(totals[first!]!, totals[other]!)
  }

  const ranked = rules.map((passage) => {
    const { document, hasRule, isProcess, size } = passages[passage]!
    const prior = isProcess ? 0 : WEIGHTS.inScope * request.scopes.get(document)!
    const relevance = (totals[passage]! + prior) * (hasRule ? 1 : NO_RULE_FACTOR)
    return { passage, score: relevance / Math.max(MIN_SIZE, size) ** SIZE_EXPONENT }
  })
  ranked.sort((a, b) => b.score - a.score)
  return ranked.map(({ passage, score }) => ({ passage, score: score && score / ranked[0]!.score }))
}
