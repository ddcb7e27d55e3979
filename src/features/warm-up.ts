// Fills the caches in another process, when the hook has had no time to.
import { runInBackground } from '../workspace/background.ts'
import { readConventions } from '../workspace/conventions.ts'
import { measureUnindexed } from '../workspace/corpus.ts'
import type { Project } from '../workspace/project.ts'

/** Up to this many characters of Markdown are indexed on the spot. A million take about 0.7 s in the benchmark. */
const QUICK_TO_INDEX = 1_000_000
/** In a project that is too large for the hook even with warm caches, every call would start a process. A guess. */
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

/** Whether a search would be quick. If not, the index is being made when this returns. */
export function prepareSearch(project: Project): boolean {
  if (measureUnindexed(project) <= QUICK_TO_INDEX) return true
  startWarmUp(project.root, undefined, 0)
  return false
}
