// Vite deletes its output folder in every build, and most bundles are then written again as they were. Deleting and
// writing a thousand files takes several times as long as comparing them. So the folders of bundles are moved out of
// Vite's way, and the next write starts from them.
import { lstatSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { digest } from '../model/digest.ts'
import { errorCode } from '../model/error.ts'
import type { Content } from '../model/output.ts'
import { foldersAbove } from '../model/paths.ts'
import { realPath } from '../workspace/files/disk.ts'
import { findSharedFolder } from '../workspace/caches/own-folders.ts'

const BUNDLE_FOLDERS = ['paths', 'tasks']

/** Where a folder of bundles, such as `dist/context/paths`, waits for the next write. */
function locateKept(root: string, folder: string): string | undefined {
  const shared = findSharedFolder(root)
  return shared && join(shared, `kept-${digest(realPath(dirname(folder)))}-${basename(folder)}`)
}

/** Returns false if there is no such folder, or it can't be moved there, as when the two lie on different disks. */
function tryToMove(from: string, to: string): boolean {
  try {
    if (!lstatSync(from, { throwIfNoEntry: false })?.isDirectory()) return false
    rmSync(to, { recursive: true, force: true })
    renameSync(from, to)
    return true
  } catch (error) {
    if (!errorCode(error)) throw error
    return false
  }
}

/** Only for an output folder that is about to be deleted with all that it holds. The caller holds its lock. */
export function keepBundles(root: string, outputFolder: string): void {
  for (const folder of BUNDLE_FOLDERS.map((name) => join(outputFolder, name))) {
    const kept = locateKept(root, folder)
    if (kept) tryToMove(folder, kept)
  }
}

/**
 * Moves what was kept of a folder of bundles to `staging`, and removes from it all but the files that already have
 * their new text. Returns the names of those.
 */
export function reuseBundles(
  root: string,
  folder: string,
  staging: string,
  contents: Map<string, Content>,
): Set<string> {
  const current = new Set<string>()
  const kept = locateKept(root, folder)
  if (!kept || !tryToMove(kept, staging)) return current

  const needed = new Set([...contents.keys()].flatMap(foldersAbove))
  const pending = ['']
  for (const inner of pending) {
    for (const entry of readdirSync(join(staging, inner), { withFileTypes: true })) {
      const name = inner + entry.name
      const path = join(staging, name)
      const content = entry.isFile() ? contents.get(name) : undefined
      if (entry.isDirectory() && needed.has(name)) pending.push(`${name}/`)
      else if (content && readFileSync(path).equals(Buffer.from(content.join('')))) current.add(name)
      else rmSync(path, { recursive: true, force: true })
    }
  }
  return current
}
