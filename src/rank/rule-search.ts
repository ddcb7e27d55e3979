// Ranks the conventions that are in scope. Most share no word with a request, so a rule needs no match to be given.
// bench/score/README.md says what the weights were measured on.
import { groupBy } from '../model/maps.ts'
import { countEach } from './counts.ts'
import type { Rule } from './rules.ts'
import { keyTerms, scorePassages, type SectionIndex, type TermWeights } from './section-index.ts'
import { MAX_TERMS, type RankedPassage } from './section-search.ts'
import { countCodeTerms, type TermReader } from './terms.ts'

/** What each kind of evidence adds to the rule that has most of it, and what a rule gets for being in scope. */
const WEIGHTS = { code: 1, request: 0.5, paths: 0.3, inScope: 0.6 }
/** For text that only describes, such as an overview or a list of commands. */
const WITHOUT_RULE = 0.25
/** A rule twice as long must score 19% more to come first. None gains by being shorter than `MIN_SIZE` characters. */
const SIZE_EXPONENT = 0.25
const MIN_SIZE = 150

interface RuleRequest {
  text: string
  files: string[]
  /** The code that is to be changed, or the lines that have been. */
  contents: string[]
  /** The documents in scope, each with how much that says for its rules, from 0 to 1. */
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

  // A section's first paragraph states its rule, and the rest gives cases. So it ranks as high as any of those.
  for (const [first, ...others] of groupBy(
    rules,
    (at) => `${passages[at]!.document} ${passages[at]!.heading}`,
  ).values()) {
    for (const other of others) totals[first!] = Math.max(totals[first!]!, totals[other]!)
  }

  const ranked = rules.map((passage) => {
    const { document, hasRule, isProcess, size } = passages[passage]!
    const prior = isProcess ? 0 : WEIGHTS.inScope * request.scopes.get(document)!
    const relevance = (totals[passage]! + prior) * (hasRule ? 1 : WITHOUT_RULE)
    return { passage, score: relevance / Math.max(MIN_SIZE, size) ** SIZE_EXPONENT }
  })
  ranked.sort((a, b) => b.score - a.score)
  return ranked.map(({ passage, score }) => ({ passage, score: score && score / ranked[0]!.score }))
}
