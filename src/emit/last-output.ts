// Where the latest build wrote. A bundler chooses that folder, so `status` and the hook can't know it from the config.
import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { INDEX_FILE } from '../model/output.ts'
import { fromRoot, readIfThere, statIfThere } from '../workspace/files/disk.ts'
import { localFolder } from '../workspace/caches/own-folders.ts'
import { makeFolder, writeOwnFile } from '../workspace/writing/ownership.ts'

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

/** File times come from a clock that ticks every few milliseconds, so they can lie a little before `Date.now()`. */
const CLOCK_SLACK_MS = 20

/** Whether any build has written to an output folder since a time, in milliseconds since the epoch. */
export const wasWrittenSince = (folder: string, since: number): boolean =>
  (statIfThere(join(folder, INDEX_FILE))?.ctimeMs ?? 0) > since - CLOCK_SLACK_MS

/** Root-relative. Nothing if no build is known, or its output is gone. */
export function lastOutputFolder(root: string): string | undefined {
  const note = locateNote(root)
  const folder = note && readIfThere(note)
  return folder && existsSync(resolve(root, folder, INDEX_FILE)) ? folder : undefined
}
