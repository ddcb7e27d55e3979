import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { digest } from '../model/digest.ts'
import type { Store } from '../model/maps.ts'
import { BUILD } from '../model/version.ts'
import { cacheFolder } from './own-folders.ts'
import { makeFolder, writeOwnFile } from './ownership.ts'

export interface Cache<V> extends Store<string, V> {
  /** Returns whether the entries are now on disk. */
  save(): boolean
}

/**
 * Opens a cache of JSON values by key, stored in one file. Saving keeps the entries that this run used, and up to
 * `spare` others, which another branch or command may need.
 */
export function openCache<V>(root: string, name: string, spare: number, folder = cacheFolder(root)): Cache<V> {
  const path = folder && join(folder, name)
  const used = new Map<string, V>()
  let stored: Map<string, V> | undefined
  let isDirty = false

  return {
    get(key) {
      const value = used.get(key) ?? (stored ??= new Map(path ? readEntries<V>(path) : [])).get(key)
      if (value !== undefined) used.set(key, value)
      return value
    },
    set(key, value) {
      used.set(key, value)
      isDirty = true
    },
    save() {
      if (!path) return false
      if (!isDirty) return true
      isDirty = false
      const unused = [...(stored ?? [])].filter(([key]) => !used.has(key)).slice(0, spare)
      return writeCacheFile(path, Buffer.from(JSON.stringify([...used, ...unused])))
    },
  }
}

const readEntries = <V>(path: string): [string, V][] =>
  JSON.parse(readCacheFile(path)?.toString() ?? '[]') as [string, V][]

const checksum = (body: Buffer): string => `${BUILD} ${digest(body)}`

/** Returns whether the file was written. A failure is no error, since a read-only checkout works without caches. */
export function writeCacheFile(path: string, body: Buffer): boolean {
  try {
    makeFolder(dirname(path))
    writeOwnFile(path, Buffer.concat([Buffer.from(`${checksum(body)}\n`), body]))
    return true
  } catch {
    return false
  }
}

/**
 * A cache file opens with a checksum of this tool's source and of the rest of the file. If that doesn't match, as after
 * an upgrade or an interrupted write, the file counts as missing.
 *
 * @spec SPEC-FRESH#on-disk
 */
export function readCacheFile(path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(path)
    const end = bytes.indexOf('\n')
    const body = bytes.subarray(end + 1)
    return bytes.toString('utf8', 0, end) === checksum(body) ? body : undefined
  } catch {
    return undefined
  }
}
