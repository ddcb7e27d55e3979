// The hook holds an agent up, so it searches only if that is quick. A large index is made in another process.
import { isMarkdown } from '../model/artifact.ts'
import { digest } from '../model/digest.ts'
import { isRunning } from './atomic-write.ts'
import { runInBackground } from './background.ts'
import type { Project } from './project.ts'
import { openSearchCache } from './search-cache.ts'

/** Up to this many bytes of Markdown are indexed at once. A megabyte takes about a second and a half. */
const QUICK_BYTES = 1_000_000
/** After this long, a process with the indexer's ID is taken to be another. A guess. */
const MAX_INDEXING_MS = 10 * 60 * 1000

/** Stands for the state of the project's Markdown. Nothing if there is little of it. */
function digestDocuments({ files, layout }: Project): string | undefined {
  const infos = layout.files.filter(isMarkdown).map((file) => files.info(layout.actual.get(file) ?? file))
  const bytes = infos.reduce((sum, info) => sum + (info?.size ?? 0), 0)
  return bytes > QUICK_BYTES ? digest(JSON.stringify(infos)) : undefined
}

const openIndexed = ({ root }: Project) => openSearchCache<{ state: string; at: number }>(root, 'search-indexed')

/** Records that the stored index is that of the documents as they are. */
export function noteIndexed(project: Project): void {
  const state = digestDocuments(project)
  const indexed = openIndexed(project)
  if (!state || indexed.get('last')?.state === state) return
  indexed.set('last', { state, at: Date.now() })
  indexed.save()
}

/** Whether a search would be quick. If not, the index is being made when this returns. */
export function prepareSearch(project: Project): boolean {
  const { root } = project
  const state = digestDocuments(project)
  const indexed = state ? openIndexed(project).get('last') : undefined
  if (indexed?.state === state) return true

  const indexers = openSearchCache<{ pid: number; startedAt: number }>(root, 'search-indexer')
  const last = indexers.get('last')
  const isUnfinished = last && last.startedAt > Math.max(indexed?.at ?? 0, Date.now() - MAX_INDEXING_MS)
  if (isUnfinished && isRunning(last.pid)) return false
  const { pid } = runInBackground(root, ['find', '--sections', 'index'])
  if (pid) indexers.set('last', { pid, startedAt: Date.now() })
  indexers.save()
  return false
}
