// Adds search results to the live answer for a query. The strong hits are quoted, and the weaker ones only listed by
// name.
import type { BundlePlan } from '../../bundle/bundle.ts'
import { addSearchHits, isAllowed, type TitledHit } from '../../bundle/search-hits.ts'
import type { Choice, View } from '../../bundle/types.ts'
import type { ImplicitLink } from '../../graph/implicit-links.ts'
import type { Artifact, Span } from '../../model/artifact.ts'
import { ContextiaError } from '../../model/error.ts'
import { getOrCreate } from '../../model/maps.ts'
import { alternate } from '../../model/order.ts'
import { overlaps } from '../../model/spans.ts'
import { findDecision, isBackground } from '../../rank/decisions.ts'
import { readConventions } from '../../workspace/search/conventions.ts'
import type { Project } from '../../workspace/project.ts'
import type { Subject } from '../lookup/lookup.ts'
import { describeUnknownWords, searchSections, type SectionHit } from '../search/search.ts'

const ABOUT_GUESSES = 'What is marked as found by search is a guess from its words, and no declared link.\n\n'

/**
 * Limits for each kind of document. `quoted` is the lowest score, relative to the best hit, at which a section is
 * quoted, and `listed` the lowest at which it is listed. `documents` is how many documents are quoted. Measured on the
 * cases in bench/score/README.md.
 */
const LIMITS = {
  decision: { quoted: 0.5, listed: 0, documents: 3 },
  doc: { quoted: 0.8, listed: 0.5, documents: 2 },
  other: { quoted: 0.5, listed: 0, documents: Infinity },
}

/**
 * A longer section of plain Markdown is quoted only if it scores nearly as high as the best hit, since a wrong one
 * wastes the space of several rules. The values are guesses.
 */
const LONG_DOC_SECTION = { characters: 1200, quoted: 0.95 }

/** The lowest score at which a search hit confirms an implicit link, so that its section is quoted. A guess. */
const MIN_CONFIRMING_SCORE = 0.7

const lengthOf = ({ body }: Artifact, span: Span): number =>
  body
    .split('\n')
    .slice(...span)
    .join('\n').length

type Kind = keyof typeof LIMITS

/** Plain Markdown that the files are declared to follow counts as a spec (`other`), and not as a `doc`. */
function kindOf({ artifact }: SectionHit, declared: Choice[]): Kind {
  if (artifact.type === 'decision' || findDecision(artifact)) return 'decision'
  const isLinked = declared.some((choice) => choice.artifact === artifact && choice.reason !== 'mention')
  return artifact.type === 'doc' && !isLinked ? 'doc' : 'other'
}

/** The hits that are strong enough to quote, by `LIMITS`. `hits` are best first, and so is the result. */
function keepStrong(hits: SectionHit[], declared: Choice[]): SectionHit[] {
  const documents = new Map<Kind, Set<string>>()
  return hits.filter((hit) => {
    const kind = kindOf(hit, declared)
    const quoted = getOrCreate(documents, kind, () => new Set<string>())
    const isLong = kind === 'doc' && lengthOf(hit.artifact, hit.span) > LONG_DOC_SECTION.characters
    const isStrong =
      hit.score >= (isLong ? LONG_DOC_SECTION : LIMITS[kind]).quoted &&
      !(kind === 'decision' && isBackground(hit.title)) &&
      (quoted.has(hit.file) || quoted.size < LIMITS[kind].documents)
    if (isStrong) quoted.add(hit.file)
    return isStrong
  })
}

/** A request, and what search finds for it, best first. */
export interface Query {
  text: string
  hits: SectionHit[]
}

export function searchQuery(project: Project, subject: Subject, text: string): Query {
  if (!text.trim()) throw new ContextiaError('The query is empty. Say in a few words what you are going to change.')
  return { text, hits: searchSections(project, text, { files: 'files' in subject ? subject.files : [] }) }
}

/** In characters. Up to this length, the target of an implicit link costs little more than naming it. A guess. */
const SHORT_TARGET = 600

/**
 * Drops the implicit links that have little to do with a query: a link is about a whole file, but a query about one
 * part of it. A link is kept if its target is short, if a comment cites that very section, or if search finds the
 * section too. The others are returned in `listed`, to be listed and not quoted.
 */
export function narrowImplicitLinks(view: View, files: string[], { hits }: Query): { view: View; listed: TitledHit[] } {
  const listed: TitledHit[] = []
  function narrow(link: ImplicitLink): ImplicitLink[] {
    const { to: artifact, how } = link
    const section = link.section ?? findDecision(artifact)
    const span = section?.span ?? [0, artifact.body.split('\n').length]
    const isFound = hits.some(
      (hit) => hit.artifact === artifact && hit.score >= MIN_CONFIRMING_SCORE && overlaps(hit.span, span),
    )
    const isShort = lengthOf(artifact, span) <= SHORT_TARGET
    if (isShort || (section && (how === 'cited' || isFound))) return [{ ...link, section }]
    if (isAllowed(view, artifact))
      listed.push({ artifact, section: section?.name ?? '', title: section?.label || artifact.title, span, score: 0 })
    return []
  }
  const kept = new Map(files.map((file) => [file, (view.implicitLinks?.(file) ?? []).flatMap(narrow)]))
  return { view: { ...view, implicitLinks: (file) => kept.get(file) ?? [] }, listed }
}

/**
 * Adds a query's hits to `declared`, the plan made from links and scopes. `linked` are the implicitly linked sections
 * that are only to be listed.
 */
export function addQuery(
  project: Project,
  view: View,
  declared: BundlePlan,
  subject: Subject,
  query: Query,
  linked: TitledHit[],
): BundlePlan {
  const files = 'files' in subject ? subject.files : []
  // With files, conventions.ts has ranked the conventions in scope already. A hit in any other convention is only
  // listed.
  const conventions = new Set(files.length > 0 ? readConventions(project).documents : [])
  const ranked = new Set(declared.further?.map(({ artifact }) => artifact))
  const hits = query.hits.filter(({ artifact }) => isAllowed(view, artifact) && !ranked.has(artifact))
  const others = hits.filter(({ artifact }) => !conventions.has(artifact))
  const choices = addSearchHits(view, declared.choices, keepStrong(others, declared.choices))
  const listed = hits.filter((hit) => hit.score >= LIMITS[kindOf(hit, declared.choices)].listed)
  const plan = { ...declared, further: alternate(alternate<TitledHit>(listed, linked), declared.further ?? []) }
  const unknownWordsNote = files.length === 0 && !('task' in subject) && describeUnknownWords(project, query.text)
  if (choices.length === 0 && plan.further.length === 0) {
    const nothing = ['No section matches the query.', unknownWordsNote].filter(Boolean).join(' ')
    return { ...plan, opening: `${files.length > 0 ? plan.opening : ''}${nothing}\n` }
  }
  if (unknownWordsNote)
    return { ...plan, choices, opening: `# Weak guesses, found by search\n\n${unknownWordsNote}\n\n` }
  return { ...plan, choices, opening: openWithGuesses(choices, 'task' in subject ? plan.opening : undefined) }
}

/** The bundle's opening, followed by a sentence that explains "found by search" if any item is marked so. */
export function openWithGuesses(choices: Choice[], opening = '# What may govern this change\n\n'): string {
  const hasGuesses = choices.some(
    ({ reason, claims }) => reason === 'search' || claims.some(({ by }) => by === 'search'),
  )
  return opening + (hasGuesses ? ABOUT_GUESSES : '')
}
