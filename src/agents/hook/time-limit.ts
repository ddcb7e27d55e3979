// Aims to answer each call of the hook within two seconds. What is not ready by then is left out, and a background
// process fills the caches for the next call.
import { startWarmUp } from '../../features/warm-up.ts'
import { getOrCreate } from '../../model/maps.ts'
import { createCompiler } from '../../workspace/compiler.ts'
import { tryBefore } from '../../workspace/deadline.ts'
import type { Project } from '../../workspace/project.ts'

/**
 * The rest of the two seconds is for starting Node, finishing the current step and writing the answer. The split is a
 * guess.
 */
const WORKING_MS = 1400

export interface TimeLimit {
  /** Runs `work`, and returns undefined if it was abandoned at the deadline. */
  inTime: <T>(work: () => T) => T | undefined
  /**
   * Loads the project and calls `answer` with it. Returns an empty text if it can't be loaded in time. With `onlyFile`,
   * only that file is scanned for annotations.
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
      // When late, the cache is not saved: that takes time too, and after a partial load it would drop the entries that
      // were not reached.
      if (isLate) startWarmUp(root, onlyFile)
      else compiler.saveCache()
      return text
    },
  }
}
