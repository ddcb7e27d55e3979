import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { digest } from '../model/digest.ts'
import type { Store } from '../model/maps.ts'
import { BUILD } from '../model/version.ts'

export interface Cache<V> extends Store<string, V> {
  save(): void
}

/** Nothing for a project without a `package.json`, which should not gain a `node_modules`. */
export const cacheFolder = (root: string): string | undefined =>
  existsSync(join(root, 'package.json')) ? join(root, 'node_modules/.cache/contextia') : undefined

/** For what takes seconds to work out, which is worth keeping for any project. */
export const anyCacheFolder = (root: string): string | undefined => cacheFolder(root) ?? temporaryCacheFolder(root)

/** For a project without a `cacheFolder`. Nothing if another user could read or write there. */
function temporaryCacheFolder(root: string): string | undefined {
  // Windows has no user IDs, and gives each user a temporary folder of their own.
  const user = process.getuid?.()
  const folder = join(tmpdir(), `contextia-cache-${user ?? 'user'}`)
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const stats = lstatSync(folder)
    const isPrivate = user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0)
    return stats.isDirectory() && isPrivate ? join(folder, digest(root)) : undefined
  } catch {
    return undefined
  }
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
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(path, Buffer.concat([Buffer.from(`${checksum(body)}\n`), body]))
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
