// Names the documents that may govern a file which has no link.
import type { BundlePlan } from '../../bundle/bundle.ts'
import { describeHit, type RuleHit } from '../../bundle/search-hits.ts'
import type { Choice } from '../../bundle/types.ts'
import { type Artifact, isMarkdown } from '../../model/artifact.ts'
import { alternate } from '../../model/order.ts'
import { oneLine } from '../../model/wording.ts'
import { holdsConventions, readConventions } from '../../workspace/search/conventions.ts'
import type { Project } from '../../workspace/project.ts'
import { MIN_RULE_SCORE } from './conventions.ts'
import { likelySections, type SectionHit } from '../search/search.ts'

/**
 * The most tokens for the list and its heading. Nobody asked for it, so it must cost little. This limit and those below
 * are guesses.
 */
const MAX_TOKENS = 150
/** Search runs for at most this many files, to keep the answer quick. */
const MAX_FILES_SEARCHED = 10
/** Only this many entries name a section. The others give just a path, so that more of them fit. */
const MAX_SECTIONS = 2
const MAX_CONVENTIONS = 5
const HEADING = 'Likely documents, found by search'

/**
 * Whether no choice is specific to the files: each is a convention, or is there only because another artifact links it.
 * Also true of an empty list.
 */
export const hasOnlyConventions = (choices: Choice[]): boolean =>
  choices.every(({ artifact, reason }) => reason === 'link' || holdsConventions(artifact))

/** The likeliest section of each likely document for some source files, best first. */
export function findLikely(project: Project, files: string[]): SectionHit[] {
  const sources = files.filter((file) => !isMarkdown(file))
  const step = Math.ceil(sources.length / MAX_FILES_SEARCHED)
  const hits = sources.flatMap((file, index) => (index % step === 0 ? likelySections(project, file) : []))
  // Conventions are left out: they are chosen by scope, and the agent may have loaded them by itself.
  const conventions = new Set(hits.length > 0 ? readConventions(project).documents : [])
  return hits
    .sort((a, b) => b.score - a.score)
    .filter(
      ({ artifact }, index) =>
        !conventions.has(artifact) && hits.findIndex((other) => other.artifact === artifact) === index,
    )
}

/** One line for each of the first documents, as many as fit in `MAX_TOKENS` below `opening`. */
export function describeLikely(project: Project, opening: string, likely: (SectionHit | Artifact)[]): string[] {
  const lines = likely.map((one, index) =>
    'span' in one && index < MAX_SECTIONS ? describeHit(one) : oneLine(`- ${one.file}`),
  )
  // A token is at least a byte, so a short text needs no tokenizer.
  const fits = (text: string) => Buffer.byteLength(text) <= MAX_TOKENS || project.renderCache.count(text) <= MAX_TOKENS
  const end = lines.findIndex((_, last) => !fits(`${opening}\n\n${lines.slice(0, last + 1).join('\n')}\n\n`))
  return end === -1 ? lines : lines.slice(0, end)
}

/**
 * Adds a list of likely documents to a plan. It takes turns among search hits, `linked` (the documents that the files
 * link implicitly), and the documents of `rules` (rules in scope that the plan may not quote). The last two are best
 * first.
 */
export function addLikely(
  project: Project,
  plan: BundlePlan,
  files: string[],
  rules: RuleHit[],
  linked: Artifact[],
): BundlePlan {
  const strong = rules.filter(({ score }) => score >= MIN_RULE_SCORE.quoted)
  const conventions = [...new Set(strong.map(({ artifact }) => artifact))].slice(0, MAX_CONVENTIONS)
  const hits = findLikely(project, files)
  const others = linked.filter((artifact) => !hits.some((hit) => hit.artifact.file === artifact.file))
  const likely = alternate(alternate<SectionHit | Artifact>(hits, others), conventions)
  const entries = describeLikely(project, `## ${HEADING}`, likely)
  if (entries.length === 0) return plan
  return {
    ...plan,
    opening: `${plan.opening.trimEnd()}\n\n`,
    listings: [...(plan.listings ?? []), { heading: HEADING, entries }],
    listingShare: Math.max(plan.listingShare ?? 0, Math.min(0.5, MAX_TOKENS / plan.budget)),
  }
}
