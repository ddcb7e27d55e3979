// The first thing that the hook tells a conversation: `index.md`, without what the instruction files hold.
import { textOf } from '../../bundle/bundle.ts'
import { keyOf, WHOLE } from '../../features/conversation/given.ts'
import { renderOverview } from '../../features/context/overview.ts'
import { findOutputFolder } from '../../features/coverage/status.ts'
import { isUserFacts } from '../../features/context/user-facts.ts'
import { prepareSearch } from '../../features/search/warm-up.ts'
import { readIndex } from '../../workspace/listing/output-files.ts'
import type { Project } from '../../workspace/project.ts'
import { askForLessons, CAPTURE_KEYS } from './capture.ts'
import { COMPACTED, type Conversation } from './conversation.ts'
import { HOOK_CHARACTERS } from './dialect.ts'
import type { Memory } from './memory.ts'
import { isDriftKey } from './own-drift.ts'

const [STARTED, HAS_OVERVIEW] = ['session started', 'has overview']

/** What a conversation has done is still done after a compaction. */
const outlastsCompaction = (key: string): boolean => key === STARTED || CAPTURE_KEYS.includes(key) || isDriftKey(key)

/** Forgets what the conversation was given. A compaction that has a name counts only once. */
export function noteCompaction(memory: Memory, name = ''): void {
  if (name && memory.keys.has(COMPACTED + name)) return
  memory.clear(outlastsCompaction)
  memory.add([COMPACTED + name])
}

/**
 * Gives the overview with a later event: if there was no time for it at the start, and after a compaction in Gemini CLI,
 * Copilot CLI and Cursor, which start no new session then.
 */
export function repeatOverview(conversation: Conversation): string {
  const { memory } = conversation
  const isDue = () => memory.keys.has(STARTED) && !memory.keys.has(HAS_OVERVIEW)
  if (!isDue()) return ''
  return conversation.withProject((project) => {
    // Another call may have given it while the project was loading.
    memory.refresh()
    return isDue() ? giveOverview(conversation, project) : ''
  })
}

export function startSession(conversation: Conversation, cause: string | undefined): string {
  const { memory } = conversation
  // After a clear or a compaction, the conversation no longer holds what it was given.
  if (cause !== 'resume') memory.clear(cause === 'compact' ? outlastsCompaction : undefined)
  try {
    return conversation.withProject((project) => giveOverview(conversation, project, cause === 'compact'))
  } finally {
    // Not sooner: Copilot CLI 1.0 runs the first prompt's hook at the same time, and that would repeat the overview.
    memory.add([STARTED])
  }
}

function giveOverview(conversation: Conversation, project: Project, isAfterCompaction = false): string {
  const { memory, sizeOf } = conversation
  memory.add([HAS_OVERVIEW])
  if (project.config.hookPrompt) conversation.inTime(() => prepareSearch(project))
  const request = isAfterCompaction ? askForLessons(project, memory) : ''
  if (project.graph.artifacts.length === 0) return request
  conversation.noteInstructions(project)
  const folder = findOutputFolder(project)
  const index = readIndex(project.files, `${folder}/`)
  const isCurrent = index !== undefined && project.outputSummary.isCurrent(index.inputs)
  const where = isCurrent ? `This is ${folder}/index.md.\n\n` : ''
  const overview = renderOverview(project, {
    user: true,
    isUnbuilt: !isCurrent,
    limit: { size: HOOK_CHARACTERS - sizeOf(where + request), sizeOf },
    isKnown: (artifact) => memory.keys.has(keyOf(artifact, WHOLE)),
  })
  const whole = overview.items.filter((item) => item.rendering.depth === 'full' && !isUserFacts(item))
  memory.add(whole.map(({ artifact }) => keyOf(artifact, WHOLE)))
  return where + textOf(overview) + request
}
