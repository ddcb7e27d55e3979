// The hook's entry point: picks the handler for an event, such as a prompt, a read, an edit or a stop.
import { MIN_ANSWER_SIZE } from '../../features/conversation/file-answers.ts'
import { findGivenIn } from '../../features/conversation/given.ts'
import { refreshDrift } from '../../features/drift/refresh.ts'
import { askForLessons, EDITED, isCaptureDue } from './capture.ts'
import { type Conversation, openConversation } from './conversation.ts'
import { HOOK_CHARACTERS, type HookAnswer, type HookDialect } from './dialect.ts'
import { afterEdit, afterRead, beforeEdit, type FileEvent } from './file-events.ts'
import { type HookInput, textIn } from './input.ts'
import { describeBackgroundDrift, describeOwnDrift, noteTouched } from './own-drift.ts'
import { noteBlockingText, answerPrompt } from './prompt.ts'
import { noteCompaction, repeatOverview, startSession } from './session-start.ts'
import { findShellFiles } from './shell-reads.ts'

const EDIT_TOOL = /^(Edit|MultiEdit|Write)$/
/**
 * At most this many files of one tool call get an answer. Each costs a compile, and a patch or a `cat` may name
 * hundreds. A guess.
 */
const MAX_FILES = 12

/** The answer's text is empty if there is nothing to say. `rawEvent` is in the agent's own format. */
export function answerHook(rawEvent: HookInput, dialect: HookDialect, namedRoot?: string): HookAnswer {
  const calls = dialect.translate(rawEvent)
  const [input = rawEvent] = calls
  const conversation = openConversation(input, dialect, namedRoot)
  const { root, memory } = conversation
  const inform = (text: string) => ({ text, holdsBack: false })
  const holdBack = (text: string) => ({ text: noteBlockingText(memory, text), holdsBack: true })
  const compaction = dialect.findCompaction?.(input)
  if (compaction) noteCompaction(memory, compaction)

  switch (input.hook_event_name) {
    case 'SessionStart':
      refreshDrift(root)
      return inform(startSession(conversation, input.source))
    case 'UserPromptSubmit':
      return inform(
        describeBackgroundDrift(conversation) ||
          answerPrompt(conversation, textIn(input.prompt)) ||
          repeatOverview(conversation),
      )
    case 'PostCompact':
      noteCompaction(memory)
      return inform('')
    case 'PreToolUse':
      // An edit is blocked only once. Without a session ID that can't be recorded, so the retry would be blocked too.
      return holdBack(input.session_id ? answerEach(conversation, calls.filter(isEdit), beforeEdit) : '')
    case 'PostToolUse': {
      const command = commandOf(input)
      const { reads, changed } = findShellFiles(input, command ?? '', dialect.isCwdAfterCommand)
      const edited = calls.filter(isEdit).flatMap(({ tool_input }) => tool_input?.file_path ?? [])
      noteTouched(conversation, rawEvent, [...edited, ...changed], command)
      return inform(afterTool(conversation, input, command ? reads : calls) || repeatOverview(conversation))
    }
    case 'Stop':
      return holdBack(input.stop_hook_active ? '' : beforeStop(conversation))
    default:
      return inform('')
  }
}

function beforeStop(conversation: Conversation): string {
  const { memory } = conversation
  const drift = describeOwnDrift(conversation)
  const lessons = isCaptureDue(memory) ? conversation.withProject((project) => askForLessons(project, memory)) : ''
  return [drift, lessons].filter(Boolean).join('\n\n')
}

const isEdit = ({ tool_name: tool = '' }: HookInput): boolean => EDIT_TOOL.test(tool)

const commandOf = ({ tool_name, tool_input }: HookInput): string | undefined =>
  tool_name === 'Bash' ? textIn(tool_input?.command) : undefined

/** Answers a finished tool call. For a shell command, `calls` has one read for each file that it printed. */
function afterTool(conversation: Conversation, input: HookInput, calls: HookInput[]): string {
  if (input.tool_name === 'Read') return answerEach(conversation, calls, afterRead)
  if (isEdit(input)) {
    const isInProject = calls.some(({ tool_input }) => conversation.locate(tool_input?.file_path ?? '..'))
    if (isInProject) conversation.mainMemory().add([EDITED])
    return answerEach(conversation, calls, afterEdit)
  }
  const command = commandOf(input)
  // If the agent has run `contextia context` or `show`, by shell or MCP, record what it got, so that it is not sent
  // again.
  const isContextiaCall = /contextia.*(context|show)/.test(command ?? input.tool_name ?? '')
  if (isContextiaCall) {
    const text = textIn(input.tool_response)
    conversation.withProject(({ graph }) =>
      conversation.answerOnce(() => ({ text: '', keys: findGivenIn(graph, text) })),
    )
  }
  return command ? answerEach(conversation, calls, afterRead) : ''
}

/**
 * Joins the answers for the files of one tool call, within the size limit. A file that does not fit is answered the
 * next time that the agent uses it.
 */
function answerEach(conversation: Conversation, calls: HookInput[], answer: (event: FileEvent) => string): string {
  let text = ''
  for (const input of calls.slice(0, MAX_FILES)) {
    const place = input.tool_input?.file_path && conversation.locate(input.tool_input.file_path)
    const gap = text && '\n\n'
    const maxSize = HOOK_CHARACTERS - conversation.sizeOf(text + gap)
    const more = place && maxSize >= MIN_ANSWER_SIZE && answer({ conversation, input, maxSize, ...place })
    if (more) text += gap + more
  }
  return text
}
