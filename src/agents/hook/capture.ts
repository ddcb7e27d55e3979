// Asks the agent, once in a conversation, to record lessons and handoffs. The agent's own model writes them.
import { isUnderWay } from '../../graph/lifetimes.ts'
import { listSome, oneLine } from '../../model/wording.ts'
import type { Project } from '../../workspace/project.ts'
import type { Memory } from './memory.ts'

export const EDITED = 'edited'
const ASKED = 'asked for lessons'
/** The memory keys of this feature, which are kept when the conversation is compacted. */
export const CAPTURE_KEYS = [EDITED, ASKED]

export const isCaptureDue = ({ keys }: Memory): boolean => keys.has(EDITED) && !keys.has(ASKED)

/**
 * The request's text. Empty if `capture` is off, if no request is due, or if the request could not be recorded, since
 * it would then be repeated.
 */
export function askForLessons({ config, graph }: Project, memory: Memory): string {
  if (!config.capture || !isCaptureDue(memory) || !memory.add([ASKED])) return ''
  const tasks = graph.artifacts.filter((task) => task.type === 'task' && !graph.isInactive(task) && isUnderWay(task))
  const ids = oneLine(listSome(tasks.map(({ id }) => id)))
  return [
    `This project keeps lessons${tasks.length > 0 ? ' and handoffs' : ''}, and asks for them once in a conversation that has edited files. Use contextia's tools:`,
    '- For each correction that the user made and that will matter again, call `remember` with the lesson in your own words and the paths that it applies to. Leave out what was about this change alone.',
    ...(tasks.length > 0 ? [`- If you worked on an active task (${ids}), call \`write_log\` with its handoff.`] : []),
    'If there is nothing to keep, call nothing.',
  ].join('\n')
}
