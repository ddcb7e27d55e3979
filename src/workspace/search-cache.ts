// The caches of search. They are separate from the compiler's, so that commands which do not search need not read them.
import { type Cache, openCache } from './cache.ts'
import { cacheFolder, localFolder } from './own-folders.ts'

/** How many unused entries each cache keeps. Guesses. */
const SPARE = { 'search-versions': 50, 'search-scopes': 50, 'search-rules': 0, 'search-history': 0 }

/**
 * `cache_dir` does not move the cache of git history, since another clone of the same commit may have more or less
 * history.
 */
export const openSearchCache = <V>(root: string, name: keyof typeof SPARE): Cache<V> =>
  openCache<V>(root, name, SPARE[name], name === 'search-history' ? localFolder(root) : cacheFolder(root))
