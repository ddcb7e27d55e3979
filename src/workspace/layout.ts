// Which files there are, and what each is read as.
import { emptySourcePaths } from '../checks/paths.ts'
import type { Absence } from '../graph/targets.ts'
import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import type { Config } from '../model/config.ts'
import { digest } from '../model/digest.ts'
import { getOrCreate, type Store } from '../model/maps.ts'
import { isOutside, isWithin } from '../model/paths.ts'
import { createScanner } from '../parse/annotations.ts'
import { compilePatterns } from '../parse/glob-matching.ts'
import type { PresetFile } from '../sources/preset.ts'
import { checkDeadline } from './deadline.ts'
import { type FileList, listProject } from './file-list.ts'
import type { Files, FolderEntry } from './files.ts'
import { listPresetFiles } from './preset-files.ts'

export interface Layout extends FileList {
  presetFiles: PresetFile[]
  /** The files in which annotations are looked for. */
  codeFiles: string[]
  /** Every path that was looked at to make this, with its `stateOf` then. */
  states: Map<string, string | null>
}

type Stored = Omit<Layout, 'actual' | 'states'> & { actual: [string, string][]; states: [string, string | null][] }

/** A folder's entries, or a file's version. `null` if that can't be told. */
function stateOf(files: Files, path: string): string | null {
  checkDeadline()
  try {
    if (path === '' || path.endsWith('/')) return describeEntries(path, files.list(path))
  } catch {
    return null
  }
  const info = files.info(path)
  // Only where git's top level lies matters, and nothing that git keeps there.
  if (info && /(^|\/)\.git$/.test(path)) return 'present'
  return info ? (info.version ?? null) : 'missing'
}

/** Leaves out what a build itself adds to the root. */
const describeEntries = (folder: string, entries: FolderEntry[]): string =>
  digest(
    entries
      .map((entry) => entry.name + (entry.isDirectory() ? '/' : entry.isFile() ? '' : '@'))
      .filter((name) => folder !== '' || (name !== 'dist/' && name !== 'node_modules/'))
      .join('\0'),
  )

/**
 * Gives the function that lays out a project. Applying the ignore rules to every file is most of that work, so the last
 * layout, of this process or another, stands until a folder's entries or a file such as `.gitignore` change.
 */
export function createLayoutReader(files: Files, cache: Store<string, unknown>): (config: Config) => Layout {
  let last: { key: string; layout: Layout } | undefined
  const isCurrent = ({ states }: Layout) =>
    [...states].every(([path, state]) => state && state === stateOf(files, path))

  return (config) => {
    const key = digest(JSON.stringify([files.root, config]))
    const earlier = last?.key === key ? last.layout : restore(cache.get(key) as Stored | undefined)
    const layout = earlier && isCurrent(earlier) ? earlier : layOut(files, config)
    if (layout !== earlier) {
      // What is derived from the list of files is kept for as long as that is the very same list.
      if (earlier?.files.join('\0') === layout.files.join('\0')) layout.files = earlier.files
      cache.set(key, { ...layout, actual: [...layout.actual], states: [...layout.states] } satisfies Stored)
    }
    last = { key, layout }
    return layout
  }
}

const restore = (stored: Stored | undefined): Layout | undefined =>
  stored && { ...stored, actual: new Map(stored.actual), states: new Map(stored.states) }

function layOut(files: Files, config: Config): Layout {
  const states: Layout['states'] = new Map()
  const recording =
    <T>(access: (path: string) => T) =>
    (path: string) => {
      getOrCreate(states, path, () => stateOf(files, path))
      return access(path)
    }
  const recorded: Files = {
    root: files.root,
    read: recording(files.read),
    list(folder) {
      states.set(folder, null)
      const entries = files.list(folder)
      states.set(folder, describeEntries(folder, entries))
      return entries
    },
    info: recording(files.info),
    resolve: recording(files.resolve),
  }

  const list = listProject(recorded, config)
  const presetFiles = listPresetFiles(recorded, config.sources, list)
  const { sourcePaths } = config
  const inSourcePaths = sourcePaths.length > 0 ? list.files.filter(compilePatterns(sourcePaths)) : list.files
  if (sourcePaths.length > 0 && inSourcePaths.length === 0) list.diagnostics.push(emptySourcePaths(sourcePaths))
  const scanner = createScanner(config)
  const codeFiles = inSourcePaths.filter((file) => scanner.reads(file) && !isWithin(file, CONTEXTIA_FOLDER))
  return { ...list, presetFiles, codeFiles, states }
}

/** Why a path is not among the project's files. */
export function explainAbsence(files: Files, path: string): Absence {
  if (isOutside(path)) return 'outside'
  for (const candidate of [`${path}.md`, path.replace(/\/$/, '')]) {
    const info = files.info(candidate)
    if (!info) continue
    const real = files.resolve(candidate)
    if (isOutside(real)) return 'outside'
    // Where letter case doesn't count, the disk finds a file that other systems would not.
    const isMiscased = real !== candidate && real.toLowerCase() === candidate.toLowerCase()
    return isMiscased ? 'missing' : info.kind === 'folder' ? 'folder' : 'ignored'
  }
  return 'missing'
}
