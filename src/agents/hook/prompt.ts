// The hook's answer to a prompt: a list of the sections that search finds for it. The prompt is never stored.
import { NO_ANSWER } from '../../features/conversation/recipient.ts'
import { hasSubject, pointToSections } from '../../features/conversation/pointers.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { digest } from '../../model/digest.ts'
import type { Project } from '../../workspace/project.ts'
import type { Conversation } from './conversation.ts'
import type { Memory } from './memory.ts'

/** Only this much of a prompt is searched for, since the rest is mostly pasted logs and code. A guess. */
const MAX_PROMPT_CHARACTERS = 2000

const blockingTextKey = (text: string): string => `said ${digest(text.trim())}`

/**
 * Records a text with which the hook blocks the agent, and returns it. OpenCode 1.19 and Cursor send the text of a
 * blocked stop back as a prompt, which must not be searched for.
 */
export function noteBlockingText(memory: Memory, text: string): string {
  if (text) memory.add([blockingTextKey(text)])
  return text
}

export function answerPrompt(conversation: Conversation, prompt: string): string {
  const { keys } = conversation
  // Strips what is not the user's request from the start: blocks such as `<system-reminder>…</system-reminder>`, which
  // agents add, and the name of a slash command.
  const request = prompt
    .slice(0, 20 * MAX_PROMPT_CHARACTERS)
    .replace(/^\s*(?:<([a-z]+[-_][a-z_-]+)>[^]*?<\/\1>\s*)*(?:\/[\w:-]+(?=\s|$))?/, '')
    .slice(0, MAX_PROMPT_CHARACTERS)
  if (!hasSubject(request) || keys.has(blockingTextKey(prompt))) return ''

  function answer(project: Project): string {
    if (!project.config.hookPrompt) return ''
    const loaded = conversation.noteInstructions(project)
    return conversation.answerOnce(
      () => conversation.inTime(() => pointToSections(project, request, keys, loaded)) ?? NO_ANSWER,
    )
  }
  // Search needs no annotations. Naming the config as the only file keeps all code from being scanned.
  return conversation.withProject(answer, { onlyFile: CONFIG_FILE })
}
