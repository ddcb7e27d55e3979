export interface Store<K, V> {
  get(key: K): V | undefined
  set(key: K, value: V): unknown
}

export function getOrCreate<K, V>(store: Store<K, V>, key: K, create: () => V): V {
  let value = store.get(key)
  if (value === undefined) store.set(key, (value = create()))
  return value
}

/** Adds to the list kept under a key. */
export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>()
  for (const value of values) append(groups, keyOf(value), value)
  return groups
}

export interface PrunableMap<K, V> extends Store<K, V> {
  /** Drops the entries that were not used since the last call. */
  prune(): void
}

/** A map for caches that live as long as a watch, and must not grow with every edit. */
export function createPrunableMap<K, V>(): PrunableMap<K, V> {
  let used = new Map<K, V>()
  let earlier = new Map<K, V>()
  return {
    get(key) {
      const value = used.get(key) ?? earlier.get(key)
      if (value !== undefined) used.set(key, value)
      return value
    },
    set: (key, value) => used.set(key, value),
    prune() {
      if (used.size === 0) return
      earlier = used
      used = new Map()
    },
  }
}

/** Computes a value at the first call, and gives the same one from then on. */
export function lazy<T>(create: () => T): () => T {
  let value: T | undefined
  return () => (value ??= create())
}

/** Computes a value once for each distinct argument. */
export function memoize<K, V>(create: (key: K) => V): (key: K) => V {
  const values = new Map<K, V>()
  return (key) => getOrCreate(values, key, () => create(key))
}

/** The same for each object, for as long as that is in use. The object must not change. */
export function memoizeWeakly<K extends object, V>(create: (key: K) => V): (key: K) => V {
  const values = new WeakMap<K, V>()
  return (key) => getOrCreate(values, key, () => create(key))
}

/** The same set each time for the same array, such as a project's list of files. */
export const toSet = memoizeWeakly((values: string[]): ReadonlySet<string> => new Set(values))
