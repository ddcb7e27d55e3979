// Picks the rules of the team's conventions that matter most for a change, so that a bundle need not hold whole guides.
import type { BundlePlan } from '../../bundle/bundle.ts'
import { addSearchHits, isAllowed, type RuleHit } from '../../bundle/search-hits.ts'
import type { Choice, View } from '../../bundle/types.ts'
import type { Artifact, Scope } from '../../model/artifact.ts'
import { groupBy } from '../../model/maps.ts'
import { parentOf } from '../../model/paths.ts'
import { rankRules } from '../../rank/rule-search.ts'
import { readConventions } from '../../workspace/search/conventions.ts'
import { readCorpus } from '../../workspace/search/corpus.ts'
import type { Project } from '../../workspace/project.ts'
import type { FileSubject } from '../lookup/lookup.ts'
import { readSources } from '../search/search.ts'

/**
 * The lowest scores, relative to the best rule, at which a rule is quoted (`quoted`) and at which its section is listed
 * (`listed`). Guesses; bench/score/README.md measures the result.
 */
export const MIN_RULE_SCORE = { quoted: 0.4, listed: 0.1 }

const matchesAll = ({ globs }: Scope): boolean => globs.some((glob) => /^\*\*(\/\*+)?$/.test(glob))

/**
 * How much being in scope counts for each document, from 0 to 1. It counts less where a sub-folder holds many guides
 * for all files, since each of those has a subject of its own.
 */
function weighScopes(documents: Artifact[], matches: [document: number, scope: Scope][]): Map<number, number> {
  const weights = new Map(matches.map(([document]) => [document, 1]))
  const general = new Set(matches.flatMap(([document, scope]) => (matchesAll(scope) ? document : [])))
  for (const [folder, guides] of groupBy(general, (document) => parentOf(documents[document]!.file))) {
    if (folder) for (const document of guides) weights.set(document, 1 / Math.sqrt(guides.length))
  }
  return weights
}

/**
 * The rules that apply to the files, best first. With `places`, such as the lines that a branch has changed, rules are
 * matched against only those lines.
 */
export function searchRules(project: Project, { files, places }: FileSubject, query = ''): RuleHit[] {
  const conventions = readConventions(project)
  const { documents } = conventions
  const scopes = weighScopes(documents, files.flatMap(conventions.scopesOf))
  if (scopes.size === 0) return []

  const index = conventions.index()
  const request = { text: query, files, contents: readSources(project, files, places), scopes }
  const hits = rankRules(index, readCorpus(project).reader, request).map(({ passage, score }): RuleHit => {
    const { document, name, span, parts, heading: headingIndex } = index.passages[passage]!
    const artifact = documents[document]!
    const { headings } = artifact.outline
    const heading = headings[headingIndex]
    const end = headings.find((other) => other.span[0] > span[0])?.span[0] ?? artifact.body.split('\n').length
    return {
      artifact,
      section: name,
      title: heading?.text ?? artifact.title,
      span: [heading?.span[0] ?? 0, end],
      parts,
      score,
    }
  })
  return hits.filter(({ artifact }) => isAllowed(project.live, artifact))
}

/**
 * Changes a plan so that a convention which is there only by its scope is cut down to its best `rules`. The next best
 * are listed by name.
 */
export function addRules(view: View, plan: BundlePlan, files: string[], rules: RuleHit[]): BundlePlan {
  const ranked = new Set(rules.map(({ artifact }) => artifact))
  const links = files.flatMap((file) => view.graph.annotationsIn(file))
  // An implicit link counts only if it leads to a section: "see CLAUDE.md" in a comment does not say which rule it
  // means.
  const implicit = files.flatMap((file) => view.implicitLinks?.(file) ?? []).flatMap(({ section }) => section ?? [])
  const linked = new Set([...links.map(({ to, section }) => section ?? to), ...implicit])
  // A document is not cut down to rules if it is pinned or linked as a whole, or if the config's default depth is not
  // `full`.
  for (const { artifact, pin } of plan.choices) {
    if (pin || linked.has(artifact) || view.config.defaultDepth !== 'full') ranked.delete(artifact)
  }
  function narrow(choice: Choice): Choice {
    const claims = choice.claims.filter(({ by, section }) => section && (by !== 'link' || linked.has(section)))
    const sections = choice.sections.filter((section) => claims.some((claim) => claim.section === section))
    return { ...choice, asked: 'sections', isBare: true, sections, claims, guideOrder: undefined }
  }
  const declared = plan.choices.map((choice) => (ranked.has(choice.artifact) ? narrow(choice) : choice))
  const scoringAtLeast = (least: number) =>
    rules.filter(({ artifact, score }) => score >= least && ranked.has(artifact))
  return {
    ...plan,
    choices: addSearchHits(view, declared, scoringAtLeast(MIN_RULE_SCORE.quoted)),
    further: scoringAtLeast(MIN_RULE_SCORE.listed),
  }
}
