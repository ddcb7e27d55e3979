// One call of the hook takes at most two seconds. What is not ready by then is left out, and is made in the background.
import { startWarmUp } from '../../features/warm-up.ts'
import { getOrCreate } from '../../model/maps.ts'
import { createCompiler } from '../../workspace/compiler.ts'
import { tryBefore } from '../../workspace/deadline.ts'
import type { Project } from '../../workspace/project.ts'

/** The rest of the two seconds is for starting Node, for a step that is under way, and for writing the answer. */
const WORKING_MS = 1400

export interface TimeLimit {
  /** Gives `undefined` for work that can't be done in time. */
  inTime: <T>(work: () => T) => T | undefined
  /**
   * Answers from the project as it is now, or says nothing if that can't be read in time. With `onlyFile`, no other code
   * is scanned for annotations.
   */
  withProject(answer: (project: Project) => string, options?: { root?: string; onlyFile?: string }): string
}

export function startTimeLimit(defaultRoot: string): TimeLimit {
  const deadline = performance.now() + WORKING_MS
  let isLate = false
  function inTime<T>(work: () => T): T | undefined {
    const finished = tryBefore(deadline, () => ({ result: work() }))
    isLate ||= !finished
    return finished?.result
  }
  function open(root: string, onlyFile: string | undefined) {
    const compiler = createCompiler(root, onlyFile ? { onlyFile } : {})
    return { compiler, project: inTime(() => compiler.load()) }
  }
  const opened = new Map<string, ReturnType<typeof open>>()
  return {
    inTime,
    withProject(answer, { root = defaultRoot, onlyFile } = {}) {
      const { compiler, project } = getOrCreate(opened, `${root} ${onlyFile}`, () => open(root, onlyFile))
      const text = project ? answer(project) : ''
      // Saving takes time too, and after half a load it would drop the entries that were not reached.
      if (isLate) startWarmUp(root, onlyFile)
      else compiler.saveCache()
      return text
    },
  }
}
