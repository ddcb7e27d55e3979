// Where the latest build wrote. A bundler chooses that folder, so `status` and the hook can't know it from the config.
import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { INDEX_FILE } from '../model/output.ts'
import { fromRoot, readIfThere } from '../workspace/disk.ts'
import { localFolder } from '../workspace/own-folders.ts'
import { makeFolder, writeOwnFile } from '../workspace/ownership.ts'

function locateNote(root: string): string | undefined {
  const folder = localFolder(root)
  return folder && join(folder, 'output-folder')
}

export function noteOutputFolder(root: string, folder: string): void {
  const note = locateNote(root)
  if (!note) return
  try {
    makeFolder(dirname(note))
    writeOwnFile(note, fromRoot(root, folder))
  } catch {
    // The default folder then stands in.
  }
}

/** Root-relative. Nothing if no build is known, or its output is gone. */
export function lastOutputFolder(root: string): string | undefined {
  const note = locateNote(root)
  const folder = note && readIfThere(note)
  return folder && existsSync(resolve(root, folder, INDEX_FILE)) ? folder : undefined
}
