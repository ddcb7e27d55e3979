// Each call of the hook is a new process, so what it must remember of a conversation is kept in a file, one key a line.
import { appendFileSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { digest } from '../../model/digest.ts'
import { readIfThere, statIfThere } from '../../workspace/files/disk.ts'
import { localFolder } from '../../workspace/caches/own-folders.ts'
import { giveToFolderOwner, makeFolder } from '../../workspace/writing/ownership.ts'

/** What one conversation has been told, and has done: IDs, paths and digests, never text. */
export interface Memory {
  keys: Set<string>
  /**
   * Returns whether the keys were stored. If not, the caller may still add text, which is harmless to repeat, but must
   * not block the agent.
   */
  add(keys: string[]): boolean
  /** Reads the keys that other calls of the hook have added meanwhile, and returns whether there were any. */
  refresh(): boolean
  /**
   * Removes every key that `isKept` rejects. Also deletes the files of conversations that have been idle for 30 days.
   */
  clear(isKept?: (key: string) => boolean): void
}

const MAX_IDLE_MS = 30 * 24 * 60 * 60 * 1000

/** `add` only appends, since an agent's parallel tool calls run several hooks at once. */
export function openMemory(root: string, conversation: string): Memory {
  const cache = localFolder(root)
  if (!cache) return { keys: new Set(), add: () => false, refresh: () => false, clear: () => undefined }
  const folder = join(cache, 'conversations')
  const path = join(folder, digest(`${root} ${conversation}`))
  const readKeys = () => readIfThere(path)?.split('\n').filter(Boolean) ?? []
  const memory: Memory = {
    keys: new Set(readKeys()),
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
    refresh() {
      const { size } = memory.keys
      for (const key of readKeys()) memory.keys.add(key)
      return memory.keys.size > size
    },
    clear(isKept = () => false) {
      const all = statIfThere(folder)?.isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : []
      const isToDelete = (other: string) =>
        other === path || (statIfThere(other)?.mtimeMs ?? 0) < Date.now() - MAX_IDLE_MS
      for (const other of all.filter(isToDelete)) rmSync(other, { force: true })
      const kept = [...memory.keys].filter(isKept)
      memory.keys.clear()
      memory.add(kept)
    },
  }
  return memory
}
