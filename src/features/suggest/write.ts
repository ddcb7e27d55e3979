// Turns suggestions into links: as a comment where that is known to be safe, and else in the config.
import { describeError, errorCode } from '../../model/error.ts'
import { groupBy } from '../../model/maps.ts'
import type { LinkEntry } from '../../workspace/config-editor.ts'
import { applyChange, ConcurrentChange, EditRefusal, type FileChange } from '../../workspace/edits.ts'
import type { Project } from '../../workspace/project.ts'
import { planComments } from './comments.ts'
import { foldLinks, isPlainPath, planConfigLinks } from './config-links.ts'
import type { Suggestion } from './suggest.ts'
import { findUntouchable } from './untouchable.ts'

export interface WriteResult {
  inComments: Suggestion[]
  inConfig: Suggestion[]
  /** The files whose links could not be written as asked. They may have been written to the config instead. */
  skipped: { file: string; reason: string }[]
  /** What the config gains. */
  links?: LinkEntry[]
}

export function writeComments(project: Project, suggestions: Suggestion[], isDryRun: boolean): WriteResult {
  const byFile = groupBy(suggestions, ({ file }) => file)
  const findReason = findUntouchable(project, [...byFile.keys()])
  const reasons = new Map<string, string>()
  function attempt(file: string, action: () => void): void {
    try {
      action()
    } catch (error) {
      if (error instanceof EditRefusal || error instanceof ConcurrentChange) reasons.set(file, error.reason)
      else if (errorCode(error)) reasons.set(file, `It cannot be changed: ${describeError(error)}.`)
      else throw error
    }
  }

  const changes = new Map<string, FileChange>()
  for (const [file, forFile] of byFile)
    attempt(file, () => changes.set(file, planComments(project, file, forFile, findReason)))
  // The config is written first, so that if it can't be edited, the command stops before it has changed any file.
  const refused = suggestions.filter(({ file }) => reasons.has(file))
  const { inConfig, skipped, links } = writeConfig(project, refused, isDryRun)
  for (const { file, reason } of skipped) reasons.set(file, `${reasons.get(file)} ${reason}`)
  if (!isDryRun) for (const [file, change] of changes) attempt(file, () => applyChange(project.root, change))

  return {
    inComments: suggestions.filter(({ file }) => !reasons.has(file)),
    inConfig,
    skipped: Array.from(reasons, ([file, reason]) => ({ file, reason })),
    ...(inConfig.length > 0 && { links }),
  }
}

export function writeConfig(project: Project, suggestions: Suggestion[], isDryRun: boolean): Required<WriteResult> {
  const inConfig = suggestions.filter(({ file }) => isPlainPath(file))
  const others = new Set(suggestions.map(({ file }) => file).filter((file) => !isPlainPath(file)))
  const links = foldLinks(project, inConfig)
  const change = links.length > 0 && planConfigLinks(project.root, links)
  if (change && !isDryRun) applyChange(project.root, change)
  return {
    inComments: [],
    inConfig,
    skipped: [...others].map((file) => ({ file, reason: 'In the config, its name would be read as a pattern.' })),
    links,
  }
}
