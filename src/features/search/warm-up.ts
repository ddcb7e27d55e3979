// Fills the caches in a background process, when the hook has run out of time to do so.
import { runInBackground } from '../../workspace/caches/background.ts'
import { readConventions } from '../../workspace/search/conventions.ts'
import { measureUnindexed } from '../../workspace/search/corpus.ts'
import type { Project } from '../../workspace/project.ts'

/**
 * Up to this many characters of Markdown are indexed at once, in this process. A million take about 0.7 s in the
 * benchmark.
 */
const QUICK_TO_INDEX = 1_000_000
/**
 * The least time between the starts of two warm-ups. Without it, a project that is too large for the hook even with warm
 * caches would start a process on every call. It must be short, since the hook may have no answer until the next one
 * runs, as after a switch of branches. The first warm-up of babel/babel takes about 7 s.
 */
const PAUSE_MS = 10_000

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
