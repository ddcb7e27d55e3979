// The caches of search. They are apart from the compiler's, which every command reads.
import { type Cache, openCache } from './cache.ts'
import { anyCacheFolder, localFolder } from './own-folders.ts'

/** How many unused entries each cache keeps. */
const SPARE = {
  'search-versions': 50,
  'search-outlines': 50,
  'search-passages': 200,
  'search-index': 0,
  'search-indexed': 0,
  'search-indexer': 0,
  'search-scopes': 50,
  'search-rules': 0,
  'search-history': 0,
}

/** Another clone of the same commit may have more or less of the history, and has no process of this one. */
const LOCAL = ['search-history', 'search-indexer']

/** Indexing takes seconds, and the hook searches at every read. So a project without a `package.json` gets these too. */
export const openSearchCache = <V>(root: string, name: keyof typeof SPARE): Cache<V> =>
  openCache<V>(root, name, SPARE[name], LOCAL.includes(name) ? localFolder(root) : anyCacheFolder(root))
