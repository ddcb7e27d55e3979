// The first thing that the hook tells a conversation: `index.md`, without what the instruction files hold.
import { textOf } from '../../bundle/bundle.ts'
import { renderOverview } from '../../features/overview.ts'
import { findOutputFolder } from '../../features/status.ts'
import { isUserFacts } from '../../features/user-facts.ts'
import { readIndex } from '../../workspace/output-files.ts'
import { askForLessons, CAPTURE_KEYS } from './capture.ts'
import { type Conversation, withProject } from './conversation.ts'
import { keyOf, WHOLE } from './given.ts'
import { HOOK_CHARACTERS } from './news.ts'
import { isDriftKey } from './own-drift.ts'

/** What a conversation has done is still done after a compaction. */
export const outlastsCompaction = (key: string): boolean => CAPTURE_KEYS.includes(key) || isDriftKey(key)

export function startSession(conversation: Conversation, cause: string | undefined): string {
  const { root, memory, sizeOf } = conversation
  // After a clear or a compaction, the conversation no longer holds what it was given.
  if (cause !== 'resume') memory.clear(cause === 'compact' ? outlastsCompaction : undefined)
  return withProject(root, (project) => {
    const request = cause === 'compact' ? askForLessons(project, memory) : ''
    if (project.graph.artifacts.length === 0) return request
    conversation.noteInstructions(project)
    const folder = findOutputFolder(project)
    const isCurrent = readIndex(project.files, `${folder}/`)?.inputs === project.render().inputs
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
  })
}
