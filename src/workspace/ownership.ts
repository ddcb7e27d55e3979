// When running as the root user, as in a container, gives new files and folders to the owner of the folder around them,
// so that the user can still change and delete them.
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

/** Creates a folder and its missing parents. `mode` applies only to the innermost. */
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
