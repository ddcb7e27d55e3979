// Writes links into the config's `links`, and keeps every character that is there.
import { CONFIG_FILE } from '../../model/config.ts'
import { append, groupBy } from '../../model/maps.ts'
import { foldersAbove } from '../../model/paths.ts'
import { countEach } from '../../rank/counts.ts'
import { addToConfig, type LinkEntry, printLink } from '../../workspace/config-editor.ts'
import { EditRefusal, type FileChange, planChange } from '../../workspace/edits.ts'
import type { Project } from '../../workspace/project.ts'
import { encodeTarget } from './comments.ts'
import { sourceFilesOf } from './source-files.ts'
import type { Suggestion } from './suggest.ts'

/** The most paths in one entry, which is one line that someone has to review. */
const MAX_PATHS = 4

/** Whether a path in `links` would mean just that file, and not be read as a pattern or a list. */
export const isPlainPath = (file: string): boolean => !/[*?\\,\p{Cc}]|^[!\s]|\s$/u.test(file)

/**
 * Groups suggestions into entries of `links`. A folder replaces its files if it has at least two source files and all
 * get the target.
 */
export function foldLinks(project: Project, suggestions: Suggestion[]): LinkEntry[] {
  const sources = new Set([...sourceFilesOf(project), ...suggestions.map(({ file }) => file)])
  const sizes = countEach([...sources].flatMap(foldersAbove))
  const specsByPaths = new Map<string, string[]>()
  for (const [target, group] of groupBy(suggestions, encodeTarget)) {
    const files = group.map(({ file }) => file)
    const counts = countEach(files.flatMap(foldersAbove))
    const isFull = (folder: string) => counts.get(folder)! > 1 && counts.get(folder) === sizes.get(folder)
    // Of nested folders with the same files, the innermost is used, since it will match the fewest future files.
    function fold(file: string): string {
      const full = foldersAbove(file).filter(isFull)
      const folder = full.findLast((one) => counts.get(one) === counts.get(full[0]!))
      return folder ? `${folder}/` : file
    }
    append(specsByPaths, JSON.stringify([...new Set(files.map(fold))]), target)
  }
  return [...specsByPaths].flatMap(([json, specs]) => {
    const paths = JSON.parse(json) as string[]
    return paths.flatMap((_, at) => (at % MAX_PATHS === 0 ? { paths: paths.slice(at, at + MAX_PATHS), specs } : []))
  })
}

/** Throws an `EditRefusal` if the entries can't be added safely. */
export function planConfigLinks(root: string, entries: LinkEntry[]): FileChange {
  return planChange(root, CONFIG_FILE, (text = '') => {
    const edited = addToConfig(text, { links: entries })
    if (edited !== undefined) return edited
    const rows = entries.map((entry) => `  - ${printLink(entry)}`).join('\n')
    throw new EditRefusal(
      `The layout of ${CONFIG_FILE} is not one that suggest can add to. Merge this in:\nlinks:\n${rows}`,
    )
  })
}
