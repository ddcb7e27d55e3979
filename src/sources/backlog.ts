// Backlog.md's tasks.
import posix from 'node:path/posix'
import type { Artifact } from '../model/artifact.ts'
import type { Source } from '../model/config.ts'
import { getOrCreate } from '../model/maps.ts'
import { foldersAbove, isOutside, parentOf } from '../model/paths.ts'
import { readLinks } from '../parse/fields.ts'
import { asTexts } from '../parse/values.ts'
import { ParseError } from '../parse/yaml-node.ts'
import { readYaml } from '../parse/yaml.ts'
import { definePreset, normalizeStatus, pathInSource, type PresetFile, type ReadSettings } from './preset.ts'

const [IN_PROGRESS, DONE] = ['In Progress', 'Done']
/** Backlog.md's optional config at its project's root, which may move the tasks out of the usual folders. */
const ROOT_CONFIG = 'backlog.config.yml'

export const backlogPreset = definePreset(
  {
    usualPaths: ['backlog', '.backlog'],
    locate,
    relate(places, read) {
      const bySource = new Map<Source, string[]>()
      return places.map((place) => ({
        ...place,
        statuses: getOrCreate(bySource, place.source, () => readStatuses(place.source, read)),
      }))
    },
    taskStatuses({ statuses = [] }) {
      const find = (usual: string) => statuses.find((status) => status.toLowerCase() === usual.toLowerCase())
      return {
        start: find(IN_PROGRESS) ?? statuses.slice(1, -1)[0] ?? IN_PROGRESS,
        // "Done" is preferred, because the last status may be one such as "Cancelled".
        complete: find(DONE) ?? statuses.at(-1) ?? DONE,
      }
    },
    // Drafts and archived tasks are named like the others: `task-7 - Title.md`.
    reservedId: (path) => /^(?:drafts|archive\/(?:tasks|drafts))\/([a-z]+-\d+(?:\.\d+)*)\b/i.exec(path)?.[1],
  },
  {
    files: /^(?:tasks|completed)\/(?!(?:.*\/)?readme\.md$).*\.md$/i,
    type: 'task',
    fields: { dependencies: (artifact, field) => readLinks(artifact, field, 'depends_on') },
    ignoresHeading: true,
    finish,
  },
)

function locate(files: string[], read: (file: string) => string): string[] {
  function readFolders(file: string): string[] {
    try {
      return readYaml(read(file), 1, ['backlog_directory']).fields.flatMap(asTexts)
    } catch (error) {
      if (error instanceof ParseError) return []
      throw error
    }
  }
  return files
    .filter((file) => posix.basename(file) === ROOT_CONFIG)
    .flatMap((file) => readFolders(file).map((folder) => posix.join(parentOf(file), folder.replaceAll('\\', '/'), '.')))
    .filter((folder) => folder !== '.' && !isOutside(folder) && !posix.isAbsolute(folder))
}

function readStatuses({ path }: Source, read: ReadSettings): string[] {
  const parse = (text: string) => readYaml(text, 1, ['statuses']).fields.flatMap(asTexts)
  const files = [
    ...['config.yml', 'config.yaml'].map((name) => posix.join(path, name)),
    ...['', ...foldersAbove(path)].reverse().map((folder) => posix.join(folder, ROOT_CONFIG)),
  ]
  return files.map((file) => read(file, parse)).find((statuses) => statuses?.length) ?? []
}

function finish(task: Artifact, _text: string, { source, file, statuses = [] }: PresetFile): void {
  // Listing the ID as an alias lets links spell it with any zero padding.
  task.aliases = [task.id]
  const hasLastStatus = statuses.length > 0 && task.status === normalizeStatus(statuses.at(-1)!)
  if (hasLastStatus || /^completed\//i.test(pathInSource(source, file))) task.closed = true
}
