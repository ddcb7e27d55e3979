// The caches of search. They are apart from the compiler's, which every command reads.
import { type Cache, openCache } from './cache.ts'
import { cacheFolder, localFolder } from './own-folders.ts'

/** How many unused entries each cache keeps. */
const SPARE = { 'search-versions': 50, 'search-scopes': 50, 'search-rules': 0, 'search-history': 0 }

/** The history stays with the checkout, since another clone of the same commit may have more or less of it. */
export const openSearchCache = <V>(root: string, name: keyof typeof SPARE): Cache<V> =>
  openCache<V>(root, name, SPARE[name], name === 'search-history' ? localFolder(root) : cacheFolder(root))
