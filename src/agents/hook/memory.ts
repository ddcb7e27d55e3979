import { appendFileSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { digest } from '../../model/digest.ts'
import { readIfThere, statIfThere } from '../../workspace/disk.ts'
import { localFolder } from '../../workspace/own-folders.ts'
import { giveToFolderOwner, makeFolder } from '../../workspace/ownership.ts'

/** What one conversation has been told, and has done: IDs, paths and digests, never text. */
export interface Memory {
  keys: Set<string>
  /**
   * Tells whether they could be stored. Saying a thing twice is better than not at all, but holding back twice is not.
   */
  add(keys: string[]): boolean
  /** Forgets all but the keys that are kept. Also drops the records of conversations that ended long ago. */
  clear(isKept?: (key: string) => boolean): void
}

const KEPT_MS = 30 * 24 * 60 * 60 * 1000

/** Lines are only ever appended, since an agent reads several files at once. */
export function openMemory(root: string, conversation: string): Memory {
  const cache = localFolder(root)
  if (!cache) return { keys: new Set(), add: () => false, clear: () => undefined }
  const folder = join(cache, 'conversations')
  const path = join(folder, digest(`${root} ${conversation}`))
  const memory: Memory = {
    keys: new Set(readIfThere(path)?.split('\n')),
    add(keys) {
      const added = keys.filter((key) => !memory.keys.has(key))
      for (const key of added) memory.keys.add(key)
      try {
        makeFolder(folder, 0o700)
        if (added.length > 0) appendFileSync(path, added.map((key) => `${key}\n`).join(''))
        giveToFolderOwner(path)
        return true
      } catch {
        return false
      }
    },
    clear(isKept = () => false) {
      const all = statIfThere(folder)?.isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : []
      const isOver = (other: string) => other === path || (statIfThere(other)?.mtimeMs ?? 0) < Date.now() - KEPT_MS
      for (const other of all.filter(isOver)) rmSync(other, { force: true })
      const held = [...memory.keys].filter(isKept)
      memory.keys.clear()
      memory.add(held)
    },
  }
  return memory
}
