// Chooses what to tell an agent about a file that it reads or edits, leaving out what its conversation already has.
import { type Focus, selectForFiles } from '../../bundle/select.ts'
import type { Choice, View } from '../../bundle/types.ts'
import { governorsOf, isForAllFiles } from '../../graph/governors.ts'
import { addImplicitLinks, type ImplicitLinks } from '../../graph/implicit-links.ts'
import { isMarkdown, type Span } from '../../model/artifact.ts'
import { contains } from '../../model/spans.ts'
import { oneLine } from '../../model/wording.ts'
import type { Project } from '../../workspace/project.ts'
import { findFocus } from '../context/focus.ts'
import { describeLikely, findLikely } from '../context/likely.ts'
import { prepareSearch } from '../search/warm-up.ts'
import { linesGiven } from './given.ts'
import { type Answer, type Recipient, NO_ANSWER } from './recipient.ts'
import { renderMissingText, type Rules } from './missing-text.ts'

/** In a smaller answer, a bundle's heading and wrappers would leave no space for rules. A guess. */
export const MIN_ANSWER_SIZE = 1000

export interface FileQuestion {
  recipient: Recipient
  file: string
  /** The lines that are read or edited. Empty for the whole file. */
  spans: Span[]
  /** The answer's size limit, as measured by `recipient.sizeOf`. */
  maxSize: number
}

/** The key which records that the conversation has had an answer about a file. */
export const answeredKey = (file: string): string => `answered for ${file}`

/**
 * The sections linked at the lines being read or edited, which are served first. None for Markdown, since the agent
 * sees that text itself.
 */
const focusAt = (project: Project, { file, spans }: FileQuestion): Focus[] =>
  spans.length > 0 && !isMarkdown(file) ? findFocus(project, new Map([[file, spans]])).focus : []

/**
 * The project's live view. Finding the sections that name a file means reading every document, so if time runs out, its
 * implicit links are only the citations in its comments.
 */
function viewInTime(project: Project, { recipient, file }: FileQuestion): View & { implicitLinks: ImplicitLinks } {
  const { live, citationsIn } = project
  return recipient.inTime(() => live.implicitLinks(file)) ? live : { ...live, implicitLinks: citationsIn }
}

function renderRules(project: Project, { recipient, file, maxSize }: FileQuestion, choices: Choice[]): Rules {
  if (choices.length === 0 || maxSize < MIN_ANSWER_SIZE) return { ...NO_ANSWER, hasRules: false }
  const rules = renderMissingText(project, recipient, file, choices, maxSize)
  return { ...rules, keys: [...rules.keys, answeredKey(file)] }
}

/** Everything that governs the file. */
export const findRulesOfFile = (project: Project, question: FileQuestion): Rules =>
  renderRules(
    project,
    question,
    selectForFiles(viewInTime(project, question), [question.file], focusAt(project, question)),
  )

/** Only the sections that annotations at those lines link, and the sections that always come with them. */
export function findRulesOfLines(project: Project, question: FileQuestion): Rules {
  const focus = focusAt(project, question).filter(({ by }) => by === 'place')
  const choices = selectForFiles(project.live, [], focus).filter(({ reason }) => reason !== 'link')
  return renderRules(project, question, choices)
}

/**
 * The answer to a read: what governs the file. If that is nothing, or only guides for all files, it also lists the
 * documents that search finds likely.
 */
export function answerRead(project: Project, question: FileQuestion): Answer {
  const { recipient, file, maxSize } = question
  const view = viewInTime(project, question)
  // When the agent reads a guide for all files, the guide matches its own scope. It is not sent again.
  const choices = selectForFiles(view, [file], focusAt(project, question)).filter(
    ({ artifact }) => artifact.file !== file || !artifact.preset,
  )
  const governors = governorsOf(addImplicitLinks(project.graph, view.implicitLinks), file)
  const isUnlinked = project.isScanned(file) && (choices.length === 0 || governors.every(isForAllFiles))
  const shouldSearch = isUnlinked && !recipient.keys.has(answeredKey(file))
  const likely = (shouldSearch && recipient.inTime(() => listLikely(project, file, recipient.keys))) || NO_ANSWER
  const left = maxSize - recipient.sizeOf(likely.text && `${likely.text}\n`)
  const rules = renderRules(project, { ...question, maxSize: left }, choices)
  return { text: [rules.text, likely.text].filter(Boolean).join('\n'), keys: [...rules.keys, ...likely.keys] }
}

/**
 * Lists the documents that search finds for a file, except those that the conversation has been given or pointed to.
 */
function listLikely(project: Project, file: string, keys: Set<string>): Answer {
  if (!prepareSearch(project)) return NO_ANSWER
  const hits = findLikely(project, [file]).filter(
    ({ artifact, span, target }) =>
      !keys.has(`named ${target}`) &&
      !keys.has(`named ${artifact.id}`) &&
      !linesGiven(artifact, keys).some((given) => contains(given, span)),
  )
  const opening = oneLine(`No link says what governs ${file}. Search finds these documents likely:`)
  const lines = describeLikely(project, opening, hits)
  const named = hits.slice(0, lines.length).flatMap(({ artifact, target }) => [artifact.id, target])
  return {
    text: lines.length > 0 ? [opening, ...lines].join('\n') : '',
    keys: [answeredKey(file), ...named.map((name) => `named ${name}`)],
  }
}
