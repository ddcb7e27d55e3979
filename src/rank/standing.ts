// How much a document counts in a search. One that tells of the past or of work to come governs no code.
import { isPastPath, isWorkPath } from '../graph/document-paths.ts'
import type { Graph } from '../graph/graph.ts'
import { type Tag, TAGS } from '../model/annotation.ts'
import { type Artifact, type ArtifactType, KINDS } from '../model/artifact.ts'
import type { CorpusDocument } from './corpus.ts'
import { findDecision } from './decisions.ts'

/** Of Markdown that is no artifact, where its name says nothing against it. */
export const DOCUMENT_WEIGHT = 0.6
const WEIGHTS = { governing: 1, document: DOCUMENT_WEIGHT, aside: 0.25, past: 0.12 }

/** Instructions for a tool. */
const FOR_A_TOOL = /(^|\/)((\.[^/]+|plugins\/[^/]+)\/(agents|skills|commands|prompts)\/|SKILL\.md$)/

const LANGUAGE =
  '(?:ar|bn|cs|da|de|el|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|no|pl|pt|ro|ru|sv|th|tr|uk|vi|zh|cn|tw)'
const LOCALE = `${LANGUAGE}(?:[-_][a-z]{2,4})?`
const LOCALE_IN_PATH = new RegExp(
  `(?<=^|/)(?:(?:i18n|locales?|translations?)/)?${LOCALE}/|[._-]${LOCALE}(?=\\.\\w+$)`,
  'i',
)

/** Only where the original is there too: a project's one set of documents counts in full, in any language. */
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
  return type === 'identity' ? WEIGHTS.document : WEIGHTS.aside
}

/** For plain Markdown, of which only the path tells what it is. */
export function weightOfFile(file: string, graph: Graph): number {
  if (isPastPath(file) || isTranslation(file, graph)) return WEIGHTS.past
  return isWorkPath(file) || FOR_A_TOOL.test(file) ? WEIGHTS.aside : WEIGHTS.document
}

/** A notice in a comment, a quote or emphasis, or in capitals. "IDs are auto-generated" in a sentence is none. */
const GENERATED_NOTICE = [
  /^\s*(<!--|\{\/\*|\[\/\/\]:|>|[*_]{1,2}\w).{0,80}?(auto(matically)?[- ]?generated|@generated|\bgenerated\b.*\bdo not (edit|modify))/im,
  /^\W*this (file|page|document(ation)?) (is|was|has been) (auto(matically)?[- ]?)?generated\b/im,
  /^\W*AUTO-?GENERATED\b/m,
]
/** A notice further down, as above a table of contents, is about a part of the page. */
const NOTICE_LINES = 3

/** Whether a page opens by saying that a tool wrote it, or has the title that such tools give. */
export function isGenerated({ type, title, body }: Artifact): boolean {
  if (type === 'doc' && /^(api|cli) reference$/i.test(title)) return true
  const opening = body.trimStart().slice(0, 1000).split(/\n+/, NOTICE_LINES).join('\n')
  return GENERATED_NOTICE.some((notice) => notice.test(opening)) && !/\b(doctoc|toc)\b/i.test(opening)
}

/** What a page's text tells of its weight, where its path and its type don't. */
export type PageKind = 'generated' | 'decision' | 'other'

const RETIRED = /^\W*status\W+(superseded|deprecated|rejected)/im

export const kindOfPage = (artifact: Artifact): PageKind =>
  isGenerated(artifact) ? 'generated' : findDecision(artifact) && !RETIRED.test(artifact.body) ? 'decision' : 'other'

/** A generated page repeats the names in the code, and so matches it well, but it decides nothing. */
export function adjustWeight(weight: number, kind: PageKind): number {
  if (kind === 'generated') return Math.min(weight, WEIGHTS.aside)
  return kind === 'decision' && weight === WEIGHTS.document ? WEIGHTS.governing : weight
}

/** About the whole project, or written for a tool. It may well answer a question, but is seldom a file's spec. */
const GENERAL = /(^|\/)(readme|agents|claude|gemini|contributing)\.\w+$|^\./i
/** Such as `docs/billing/README.md` or `.design/specs/tax.md`, which are about one subject after all. */
const ON_ONE_SUBJECT = /(^|\/)(docs?|specs?|adrs?|decisions)\/(?!readme\.)/i

/** The same for a document as the target of a link. 0 if no tag can name it, or none should. */
export function linkWeightOf({ type, file, weight }: CorpusDocument): number {
  if (weight <= WEIGHTS.past || !tagFor(type)) return 0
  return type === 'doc' && GENERAL.test(file) && !ON_ONE_SUBJECT.test(file) ? weight / 2 : weight
}

export const tagFor = (type: ArtifactType): Tag | undefined =>
  type === 'doc' ? 'spec' : (['spec', 'decision', 'norm'] as const).find((tag) => TAGS[tag].some((one) => one === type))
