import { rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { MANIFEST_FILE } from '../model/output.ts'
import { fromRoot, removeEmptyFolders } from '../workspace/files/disk.ts'
import { diskFiles } from '../workspace/files/files.ts'
import { listOwnFiles } from '../workspace/listing/output-files.ts'

/** Removes what a build wrote to a folder, and the folders below the root that this leaves empty. Tells whether there was any. */
export function removeOutput(root: string, outDir: string): boolean {
  const folder = resolve(root, outDir)
  const own = listOwnFiles(diskFiles(folder))
  // The manifest goes last, so that an interrupted removal can be finished.
  for (const name of own.filter((other) => other !== MANIFEST_FILE)) {
    rmSync(join(folder, name), { force: true })
    removeEmptyFolders(folder, name)
  }
  if (own.length === 0) return false
  rmSync(join(folder, MANIFEST_FILE), { force: true })
  removeEmptyFolders(root, fromRoot(root, join(folder, MANIFEST_FILE)))
  return true
}
