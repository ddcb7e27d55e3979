// What the hook says when a prompt is sent: where the project's documents speak of it. The prompt is never stored.
import { NO_ANSWER } from '../../features/conversation/listener.ts'
import { hasSubject, pointToSections } from '../../features/conversation/pointers.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { digest } from '../../model/digest.ts'
import type { Project } from '../../workspace/project.ts'
import type { Conversation } from './conversation.ts'
import type { Memory } from './memory.ts'

/** What a long prompt goes on with is mostly pasted logs and code. A guess. */
const MAX_PROMPT_CHARACTERS = 2000

const ownTextKey = (text: string): string => `said ${digest(text.trim())}`

/** OpenCode and Cursor send what the hook says at a stop back to it as a prompt. */
export function noteOwnText(memory: Memory, text: string): string {
  if (text) memory.add([ownTextKey(text)])
  return text
}

export function pointForPrompt(conversation: Conversation, prompt: string): string {
  const { keys } = conversation
  // Agents put notices, and what a hook has said, into the prompt within tags. A command's name is no request either.
  const request = prompt
    .slice(0, 20 * MAX_PROMPT_CHARACTERS)
    .replace(/^\s*(?:<([a-z]+[-_][a-z_-]+)>[^]*?<\/\1>\s*)*(?:\/[\w:-]+(?=\s|$))?/, '')
    .slice(0, MAX_PROMPT_CHARACTERS)
  if (!hasSubject(request) || keys.has(ownTextKey(prompt))) return ''

  function answer(project: Project): string {
    if (!project.config.hookPrompt) return ''
    const loaded = conversation.noteInstructions(project)
    return conversation.say(conversation.inTime(() => pointToSections(project, request, keys, loaded)) ?? NO_ANSWER)
  }
  // Search needs no annotations, so no code is scanned.
  return conversation.withProject(answer, { onlyFile: CONFIG_FILE })
}
