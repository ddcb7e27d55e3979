// Fills the caches in a background process, when the hook has run out of time to do so.
import { runInBackground } from '../workspace/background.ts'
import { readConventions } from '../workspace/conventions.ts'
import { measureUnindexed } from '../workspace/corpus.ts'
import type { Project } from '../workspace/project.ts'

/**
 * Up to this many characters of Markdown are indexed at once, in this process. A million take about 0.7 s in the
 * benchmark.
 */
const QUICK_TO_INDEX = 1_000_000
/**
 * The least time between two warm-ups. Without it, a project that is too large for the hook even with warm caches would
 * start a process on every call. A guess.
 */
const PAUSE_MS = 60_000

/** What `contextia warm-caches` does once it has read the project. `file` is the one that the hook was asked about. */
export function warmCaches(project: Project, file: string | undefined): void {
  // This reads the whole search index too.
  readConventions(project).index()
  if (file) project.live.implicitLinks(file)
}

export function startWarmUp(root: string, file?: string, pauseMs = PAUSE_MS): void {
  runInBackground(root, { name: 'warm-up', command: ['warm-caches', ...(file ? [`--file=${file}`] : [])], pauseMs })
}

/** Returns whether a search would be quick now. If not, it starts building the index in the background. */
export function prepareSearch(project: Project): boolean {
  if (measureUnindexed(project) <= QUICK_TO_INDEX) return true
  startWarmUp(project.root, undefined, 0)
  return false
}
