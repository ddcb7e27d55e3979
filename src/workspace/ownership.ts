// What root makes in a user's project, as from a container, must stay the user's to change and to delete.
import { lchownSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { statIfThere } from './disk.ts'

export function giveToFolderOwner(path: string): void {
  if (process.getuid?.() !== 0) return
  const { uid, gid } = statSync(dirname(path))
  try {
    if (uid !== 0) lchownSync(path, uid, gid)
  } catch {
    // Some mounts, such as a network share, have no owners to set.
  }
}

/** Makes the folders above it too. `mode` is only for the innermost. */
export function makeFolder(path: string, mode?: number): void {
  if (statIfThere(path)?.isDirectory()) return
  if (!statIfThere(dirname(path)) && dirname(path) !== path) makeFolder(dirname(path))
  mkdirSync(path, { recursive: true, mode })
  giveToFolderOwner(path)
}

/** For this tool's own files, which need no atomic write. The folder must exist. */
export function writeOwnFile(path: string, content: string | Buffer): void {
  writeFileSync(path, content)
  giveToFolderOwner(path)
}
