// What the hook says when the agent reads a file, is about to edit one, or has. It states facts and gives no orders.
import { join } from 'node:path'
import { type Focus, selectForFiles } from '../../bundle/select.ts'
import type { Choice } from '../../bundle/types.ts'
import { findFocus } from '../../features/focus.ts'
import { describeLikely, findLikely } from '../../features/likely.ts'
import { governorsOf, isForAllFiles } from '../../graph/governors.ts'
import { TAGGED } from '../../model/annotation.ts'
import { CONTEXTIA_FOLDER, isMarkdown, type Span } from '../../model/artifact.ts'
import { type Diagnostic, formatPlace } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { contains } from '../../model/spans.ts'
import { oneLine, plural } from '../../model/wording.ts'
import { readIfThere, statIfThere } from '../../workspace/disk.ts'
import { type Project, withImplicitLinks } from '../../workspace/project.ts'
import { prepareSearch } from '../../workspace/search-readiness.ts'
import { findBrokenByEdit } from './broken-links.ts'
import { type Conversation, withProject } from './conversation.ts'
import { linesGiven } from './given.ts'
import { type HookInput, linesEdited, linesRead, linesToEdit, textBefore } from './input.ts'
import type { Memory } from './memory.ts'
import { composeNews } from './news.ts'

export const MIN_NEWS_CHARACTERS = 1000
const MAX_PROBLEMS = 15
const MAX_PROBLEM_CHARACTERS = 600
const NOT_YET_MADE =
  'This edit has not been made yet, since rules apply to it that this conversation lacked. Text that is marked as left out applies too. The same edit will now go through.\n\n'

/** A tool call about one file, and how many characters are left for the answer. */
export interface FileEvent {
  conversation: Conversation
  input: HookInput
  root: string
  file: string
  room: number
}

const answeredKey = (file: string): string => `answered for ${file}`

/** The agent has a document's own text before it, so only a place in code has a focus. */
const focusAt = (project: Project, file: string, spans: Span[]): Focus[] =>
  spans.length > 0 && !isMarkdown(file) ? findFocus(project, new Map([[file, spans]])).focus : []

/** Only the sections that are annotated at a place, and those that come with them. */
function selectAtPlace(project: Project, file: string, spans: Span[]): Choice[] {
  const focus = focusAt(project, file, spans).filter(({ by }) => by === 'place')
  return selectForFiles(project.live, [], focus).filter(({ reason }) => reason !== 'link')
}

function tell(project: Project, { conversation, file }: FileEvent, choices: Choice[], room: number): string {
  const { text, keys } = composeNews(project, conversation, file, choices, room)
  conversation.memory.add([...keys, answeredKey(file)])
  return text
}

export function afterRead(event: FileEvent): string {
  const { conversation, input, root, file, room } = event
  function answer(project: Project): string {
    if (!project.graph.documents.has(file)) return ''
    const choices = selectForFiles(project.live, [file], focusAt(project, file, linesRead(input)))
    if (choices.length === 0) return project.isScanned(file) ? hint(project, file, conversation.memory) : ''
    conversation.noteInstructions(project, file, input.tool_name)
    // A guide for all files governs itself too, and says nothing of what this file must do.
    const others = choices.filter(({ artifact }) => artifact.file !== file || !artifact.preset)
    const isUnlinked =
      project.isScanned(file) && governorsOf(withImplicitLinks(project).graph, file).every(isForAllFiles)
    const likely = isUnlinked ? hint(project, file, conversation.memory) : ''
    const left = room - conversation.sizeOf(likely && `${likely}\n`)
    return [left < MIN_NEWS_CHARACTERS ? '' : tell(project, event, others, left), likely].filter(Boolean).join('\n')
  }
  return statIfThere(join(root, file))?.isFile() ? withProject(root, answer, { onlyFile: file }) : ''
}

/** Names the likely documents of a file that nothing governs, but for those that the conversation has heard of. */
function hint(project: Project, file: string, memory: Memory): string {
  if (memory.keys.has(answeredKey(file)) || !prepareSearch(project)) return ''
  const hits = findLikely(project, [file]).filter(
    ({ artifact, span, target }) =>
      !memory.keys.has(`named ${target}`) &&
      !memory.keys.has(`named ${artifact.id}`) &&
      !linesGiven(artifact, memory.keys).some((given) => contains(given, span)),
  )
  const opening = oneLine(`No link says what governs ${file}. Search finds these documents likely:`)
  const lines = describeLikely(project, opening, hits)
  const named = hits.slice(0, lines.length).flatMap(({ artifact, target }) => [artifact.id, target])
  memory.add([answeredKey(file), ...named.map((name) => `named ${name}`)])
  return lines.length > 0 ? [opening, ...lines].join('\n') : ''
}

/**
 * What a hook adds arrives with the tool's result, when the edit is made. So an edit whose rules the conversation lacks
 * is turned down, with those rules as the reason. That happens once for a file: later rules come after their edit.
 */
export function beforeEdit({ conversation, input, root, file, room }: FileEvent): string {
  const { memory } = conversation
  const text = readIfThere(join(root, file)) ?? ''
  const isAnswered = memory.keys.has(answeredKey(file))
  const heldKey = `held ${file}`
  if (memory.keys.has(heldKey) || (isAnswered && !TAGGED.test(text))) return ''
  function answer(project: Project): string {
    const { documents } = project.graph
    if (!documents.has(file) && documents.whyAbsent(file) !== 'missing') return ''
    const spans = linesToEdit(text, input)
    const choices = isAnswered
      ? selectAtPlace(project, file, spans)
      : selectForFiles(project.live, [file], focusAt(project, file, spans))
    if (choices.length === 0) return ''
    conversation.noteInstructions(project)
    const news = composeNews(project, conversation, file, choices, room - NOT_YET_MADE.length)
    // No edit is held for what is only named or is out of date, nor if the holding can't be recorded.
    return news.hasRules && memory.add([...news.keys, answeredKey(file), heldKey]) ? NOT_YET_MADE + news.text : ''
  }
  return withProject(root, answer, { onlyFile: file })
}

function describeErrors(diagnostics: Diagnostic[]): string {
  const lines = diagnostics.slice(0, MAX_PROBLEMS).map((diagnostic) => {
    const { message, suggestion = '' } = diagnostic
    return oneLine(`- ${formatPlace(diagnostic)}: ${message}. ${suggestion}`)
      .trim()
      .slice(0, MAX_PROBLEM_CHARACTERS)
  })
  return lines.length > 0
    ? `This edit left ${plural(diagnostics.length, 'error')}, which will fail the build:\n${lines.join('\n')}`
    : ''
}

/** The errors that an edit left, and then the rules of its place that the conversation lacks. */
export function afterEdit(event: FileEvent): string {
  const { conversation, input, root, file, room } = event
  const text = readIfThere(join(root, file)) ?? ''
  if (!isMarkdown(file) && !file.startsWith(`${CONTEXTIA_FOLDER}/`) && !TAGGED.test(text)) return ''
  try {
    return withProject(root, (project) => {
      const errors = describeErrors(findBrokenByEdit(project, file, textBefore(text, input))).slice(0, room)
      const choices = selectAtPlace(project, file, linesEdited(text, input))
      const left = room - conversation.sizeOf(`${errors}\n\n`)
      if (choices.length === 0 || left < MIN_NEWS_CHARACTERS) return errors
      conversation.noteInstructions(project)
      return [errors, tell(project, event, choices, left)].filter(Boolean).join('\n\n')
    })
  } catch (error) {
    if (error instanceof ContextiaError && error.place?.file === file)
      return `This edit left a file that Contextia can't use: ${error.message}`.slice(0, room)
    throw error
  }
}
