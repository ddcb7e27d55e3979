import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { digest } from '../model/digest.ts'
import type { Store } from '../model/maps.ts'
import { BUILD } from '../model/version.ts'
import { cacheFolder } from './own-folders.ts'
import { makeFolder, writeOwnFile } from './ownership.ts'

export interface Cache<V> extends Store<string, V> {
  save(): void
}

/**
 * JSON values by key, in one file. That opens with a checksum of this tool's source and the rest of the file; if it
 * doesn't match, as after an upgrade or a torn write, the cache starts empty. Up to `spare` entries that this run
 * didn't use are kept, for another branch or command.
 *
 * @spec SPEC-FRESH#on-disk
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
      if (!path || !isDirty) return
      isDirty = false
      const unused = [...(stored ?? [])].filter(([key]) => !used.has(key)).slice(0, spare)
      const body = Buffer.from(JSON.stringify([...used, ...unused]))
      try {
        makeFolder(dirname(path))
        writeOwnFile(path, Buffer.concat([Buffer.from(`${checksum(body)}\n`), body]))
      } catch {
        // A read-only checkout builds as well without.
      }
    },
  }
}

const checksum = (body: Buffer): string => `${BUILD} ${digest(body)}`

function readEntries<V>(path: string): [string, V][] {
  try {
    const bytes = readFileSync(path)
    const end = bytes.indexOf('\n')
    const body = bytes.subarray(end + 1)
    return bytes.toString('utf8', 0, end) === checksum(body) ? (JSON.parse(body.toString()) as [string, V][]) : []
  } catch {
    return []
  }
}
