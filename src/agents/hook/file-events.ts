// The hook's answers after a read, before an edit and after an edit. They are worded as facts, not as orders.
import { join } from 'node:path'
import { findBrokenByEdit } from '../../features/conversation/edit-errors.ts'
import { answeredKey, answerRead, findRulesOfFile, findRulesOfLines } from '../../features/conversation/file-answers.ts'
import { TAGGED } from '../../model/annotation.ts'
import { CONTEXTIA_FOLDER, isMarkdown } from '../../model/artifact.ts'
import { type Diagnostic, formatPlace } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { oneLine, plural } from '../../model/wording.ts'
import { readIfThere, statIfThere } from '../../workspace/files/disk.ts'
import type { Project } from '../../workspace/project.ts'
import type { Conversation } from './conversation.ts'
import { type HookInput, linesEdited, linesRead, linesToEdit, textBefore } from './input.ts'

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
  maxSize: number
}

export function afterRead({ conversation, input, root, file, maxSize }: FileEvent): string {
  function answer(project: Project): string {
    if (!project.graph.documents.has(file)) return ''
    conversation.noteInstructions(project, file, input.tool_name)
    return conversation.answerOnce(() =>
      answerRead(project, { recipient: conversation, file, spans: linesRead(input), maxSize }),
    )
  }
  return statIfThere(join(root, file))?.isFile() ? conversation.withProject(answer, { root, onlyFile: file }) : ''
}

/**
 * Blocks an edit if rules apply to it that the conversation has not been given, with those rules as the reason. Added
 * context would come too late: it arrives with the tool's result, after the edit. A file is blocked only once, and any
 * later rules come after their edit.
 */
export function beforeEdit({ conversation, input, root, file, maxSize }: FileEvent): string {
  const { memory } = conversation
  const text = readIfThere(join(root, file)) ?? ''
  const isAnswered = memory.keys.has(answeredKey(file))
  const blockedKey = `held ${file}`
  if (memory.keys.has(blockedKey) || (isAnswered && !TAGGED.test(text))) return ''
  function answer(project: Project): string {
    const { documents } = project.graph
    if (!documents.has(file) && documents.whyAbsent(file) !== 'missing') return ''
    conversation.noteInstructions(project)
    const spans = linesToEdit(text, input)
    const question = { recipient: conversation, file, spans, maxSize: maxSize - NOT_YET_MADE.length }
    const rules = isAnswered ? findRulesOfLines(project, question) : findRulesOfFile(project, question)
    // No edit is blocked for text that is only listed or is out of date. Nor is it if the block can't be recorded,
    // since every retry would then be blocked too.
    return rules.hasRules && memory.add([...rules.keys, blockedKey]) ? NOT_YET_MADE + rules.text : ''
  }
  return conversation.withProject(answer, { root, onlyFile: file })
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

/**
 * Reports the errors that an edit caused, and then any rules for the edited lines that the conversation has not been
 * given.
 */
export function afterEdit({ conversation, input, root, file, maxSize }: FileEvent): string {
  const text = readIfThere(join(root, file)) ?? ''
  if (!isMarkdown(file) && !file.startsWith(`${CONTEXTIA_FOLDER}/`) && !TAGGED.test(text)) return ''
  function answer(project: Project): string {
    const broken = conversation.inTime(() => findBrokenByEdit(project, file, textBefore(text, input)))
    const errors = describeErrors(broken ?? []).slice(0, maxSize)
    conversation.noteInstructions(project)
    const left = maxSize - conversation.sizeOf(`${errors}\n\n`)
    const question = {
      recipient: conversation,
      file,
      spans: linesEdited(text, input),
      maxSize: left,
    }
    return [errors, conversation.answerOnce(() => findRulesOfLines(project, question))].filter(Boolean).join('\n\n')
  }
  try {
    return conversation.withProject(answer, { root })
  } catch (error) {
    if (error instanceof ContextiaError && error.place?.file === file)
      return `This edit left a file that Contextia can't use: ${error.message}`.slice(0, maxSize)
    throw error
  }
}
