// The weight of each document in search, from 0 to 1. Specs, decisions and norms count most. Plans and archived pages
// count little, since they do not describe today's code.
import { isPastPath, isWorkPath } from '../graph/document-paths.ts'
import type { Graph } from '../graph/graph.ts'
import { type Tag, TAGS } from '../model/annotation.ts'
import { type Artifact, type ArtifactType, KINDS } from '../model/artifact.ts'
import type { CorpusDocument } from './corpus.ts'
import { findDecision } from './decisions.ts'

/** The weight of plain Markdown, unless its path marks it as a plan, an archive or the like. */
export const DOCUMENT_WEIGHT = 0.6
/**
 * `secondary` is for plans, generated pages and instructions for tools; `past` for retired, archived and translated
 * documents. The values are guesses.
 */
const WEIGHTS = { governing: 1, document: DOCUMENT_WEIGHT, secondary: 0.25, past: 0.12 }

/** Paths such as `.claude/commands/review.md` or `SKILL.md`. */
const TOOL_INSTRUCTIONS = /(^|\/)((\.[^/]+|plugins\/[^/]+)\/(agents|skills|commands|prompts)\/|SKILL\.md$)/

const LANGUAGE =
  '(?:ar|bn|cs|da|de|el|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|no|pl|pt|ro|ru|sv|th|tr|uk|vi|zh|cn|tw)'
const LOCALE = `${LANGUAGE}(?:[-_][a-z]{2,4})?`
const LOCALE_IN_PATH = new RegExp(
  `(?<=^|/)(?:(?:i18n|locales?|translations?)/)?${LOCALE}/|[._-]${LOCALE}(?=\\.\\w+$)`,
  'i',
)

/**
 * Whether a file such as `docs/ja/setup.md` has its original in the project too. Documents that exist in only one
 * language count in full, whichever it is.
 */
function isTranslation(file: string, { documents }: Graph): boolean {
  const [locale] = LOCALE_IN_PATH.exec(file) ?? []
  if (!locale) return false
  const originals = ['', locale.endsWith('/') ? 'en/' : `${locale[0]}en`]
  return originals.some((original) => documents.has(file.replace(LOCALE_IN_PATH, original)))
}

export function weightOfArtifact(artifact: Artifact, graph: Graph): number {
  const { type, file } = artifact
  if (graph.isInactive(artifact)) return WEIGHTS.past
  if (KINDS[type].governs) return WEIGHTS.governing
  if (type === 'doc') return weightOfFile(file, graph)
  return type === 'identity' ? WEIGHTS.document : WEIGHTS.secondary
}

/** The weight of plain Markdown, judged by its path alone. */
export function weightOfFile(file: string, graph: Graph): number {
  if (isPastPath(file) || isTranslation(file, graph)) return WEIGHTS.past
  return isWorkPath(file) || TOOL_INSTRUCTIONS.test(file) ? WEIGHTS.secondary : WEIGHTS.document
}

/**
 * A "generated" notice in a comment, a quote, emphasis or capitals. The sentence "IDs are auto-generated" does not
 * match.
 */
const GENERATED_NOTICE = [
  /^\s*(<!--|\{\/\*|\[\/\/\]:|>|[*_]{1,2}\w).{0,80}?(auto(matically)?[- ]?generated|@generated|\bgenerated\b.*\bdo not (edit|modify))/im,
  /^\W*this (file|page|document(ation)?) (is|was|has been) (auto(matically)?[- ]?)?generated\b/im,
  /^\W*AUTO-?GENERATED\b/m,
]
/**
 * Only this many opening lines are searched. A notice further down, as above a table of contents, is about a part of
 * the page.
 */
const NOTICE_LINES = 3

/** Whether a page opens by saying that a tool wrote it, or has the title that such tools give. */
export function isGenerated({ type, title, body }: Artifact): boolean {
  if (type === 'doc' && /^(api|cli) reference$/i.test(title)) return true
  const opening = body.trimStart().slice(0, 1000).split(/\n+/, NOTICE_LINES).join('\n')
  return GENERATED_NOTICE.some((notice) => notice.test(opening)) && !/\b(doctoc|toc)\b/i.test(opening)
}

/** What a page is, judged by its text. `adjustWeight` uses it to correct the weight that its path and type gave. */
export type PageKind = 'generated' | 'decision' | 'other'

const RETIRED = /^\W*status\W+(superseded|deprecated|rejected)/im

export const kindOfPage = (artifact: Artifact): PageKind =>
  isGenerated(artifact) ? 'generated' : findDecision(artifact) && !RETIRED.test(artifact.body) ? 'decision' : 'other'

/**
 * Lowers a generated page, which matches code well only because it repeats its names. Raises a decision record that is
 * not in `sources` to the weight of one that is.
 */
export function adjustWeight(weight: number, kind: PageKind): number {
  if (kind === 'generated') return Math.min(weight, WEIGHTS.secondary)
  return kind === 'decision' && weight === WEIGHTS.document ? WEIGHTS.governing : weight
}

/**
 * A README, an instruction file, or anything in a top-level dot-folder. It may answer a question, but is seldom one
 * file's spec.
 */
const GENERAL = /(^|\/)(readme|agents|claude|gemini|contributing)\.\w+$|^\./i
/** Exceptions to `GENERAL`, such as `docs/billing/README.md` or `.design/specs/tax.md`, which have one subject. */
const ON_ONE_SUBJECT = /(^|\/)(docs?|specs?|adrs?|decisions)\/(?!readme\.)/i

/**
 * A document's weight as the target of a suggested link. 0 if no tag can link its type, or if it has the weight `past`.
 */
export function linkWeightOf({ type, file, weight }: CorpusDocument): number {
  if (weight <= WEIGHTS.past || !tagFor(type)) return 0
  return type === 'doc' && GENERAL.test(file) && !ON_ONE_SUBJECT.test(file) ? weight / 2 : weight
}

export const tagFor = (type: ArtifactType): Tag | undefined =>
  type === 'doc' ? 'spec' : (['spec', 'decision', 'norm'] as const).find((tag) => TAGS[tag].some((one) => one === type))
