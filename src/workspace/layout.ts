// Which files there are, and what each is read as.
import { emptySourcePaths } from '../checks/paths.ts'
import type { Absence } from '../graph/targets.ts'
import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import type { Config } from '../model/config.ts'
import { digest } from '../model/digest.ts'
import { getOrCreate, memoizeWeakly, type Store } from '../model/maps.ts'
import { isOutside, isWithin } from '../model/paths.ts'
import { createScanner } from '../parse/annotations.ts'
import { compilePatterns } from '../parse/glob-matching.ts'
import type { PresetFile } from '../sources/preset.ts'
import { checkDeadline } from './deadline.ts'
import { type FileList, listProject } from './file-list.ts'
import type { Files, FolderEntry } from './files.ts'
import { planListReuse } from './list-reuse.ts'
import { listPresetFiles } from './preset-files.ts'

export interface Layout extends FileList {
  presetFiles: PresetFile[]
  /** The folders that were read for the config's `sources`. They may be ignored, or lie outside the root. */
  sourceFolders: string[]
  /** The files in which annotations are looked for. */
  codeFiles: string[]
  /** Every path that was looked at to make this layout, with its `stateOf` at that time. */
  states: Map<string, string | null>
}

type LayoutConfig = Pick<Config, 'ignorePatterns' | 'sources' | 'sourcePaths' | 'commentSyntax' | 'prefix'>

interface KeyedLayout {
  /** A digest of the root and the `LayoutConfig`. */
  key: string
  layout: Layout
}

/** A layout as JSON. Nearly all files are code, so it lists those that are not. */
type Stored = Omit<Layout, 'actual' | 'states' | 'codeFiles'> & {
  key: string
  actual: [string, string][]
  states: [string, string | null][]
  /** Positions in `files`. */
  nonCodeFiles: number[]
}

const isFolderPath = (path: string): boolean => path === '' || path.endsWith('/')

/** A string that changes when a folder's entries or a file's content do. `null` if there is none to rely on. */
function stateOf(files: Files, path: string): string | null {
  checkDeadline()
  try {
    if (isFolderPath(path)) return describeFolder(path, files.list(path))
  } catch {
    return null
  }
  const info = files.info(path)
  // It matters where git's top level lies, but not what git keeps there.
  if (info && /(^|\/)\.git$/.test(path)) return 'present'
  return info ? (info.version ?? null) : 'missing'
}

/** Each name follows a slash and a letter for its kind: folder, file, or link and the like. */
function joinNames(entries: FolderEntry[]): string {
  let names = 'entries'
  for (const entry of entries) names += `/${entry.isDirectory() ? 'd' : entry.isFile() ? 'f' : 'l'}${entry.name}`
  return names
}

/** While a watcher runs, a folder that has not changed gives the very same array of entries each time. */
const digestNames = memoizeWeakly((entries: FolderEntry[]) => digest(joinNames(entries)))

/** A guess. Most folders are this small, and comparing their names is quicker than hashing them. */
const MAX_UNHASHED_ENTRIES = 4

const isMadeByBuild = (entry: FolderEntry): boolean => entry.isDirectory() && /^(dist|node_modules)$/.test(entry.name)

/** Leaves out the folders that a build adds to the root, or the first build would outdate its own layout. */
function describeFolder(folder: string, all: FolderEntry[]): string {
  const entries = folder === '' ? all.filter((entry) => !isMadeByBuild(entry)) : all
  return entries.length > MAX_UNHASHED_ENTRIES ? digestNames(entries) : joinNames(entries)
}

/**
 * Gives the function that lays out a project. Applying the ignore rules to every file is most of that work. So it starts
 * from the last layout, of this process or another, and lists only the folders in which something has changed.
 */
export function createLayoutReader(files: Files, cache: Store<string, unknown>): (config: LayoutConfig) => Layout {
  let last: KeyedLayout | undefined

  return ({ ignorePatterns, sources, sourcePaths, commentSyntax, prefix }) => {
    const config = { ignorePatterns, sources, sourcePaths, commentSyntax, prefix }
    const key = digest(JSON.stringify([files.root, config]))
    // Only the latest layout is stored. Otherwise each keystroke in the config could add megabytes to the cache.
    last ??= restore(cache.get('latest') as Stored | undefined)
    const earlier = last?.key === key ? last.layout : undefined
    const changed = earlier ? listChangedPaths(files, earlier) : []
    const layout = earlier && changed.length === 0 ? earlier : layOut(files, config, earlier, changed)
    if (layout !== earlier) cache.set('latest', toStored(key, layout))
    last = { key, layout }
    return layout
  }
}

function listChangedPaths(files: Files, { states }: Layout): string[] {
  const changed: string[] = []
  for (const [path, state] of states) if (!state || state !== stateOf(files, path)) changed.push(path)
  const gitignores = changed.filter(isFolderPath).map((folder) => `${folder}.gitignore`)
  return [...changed, ...gitignores.filter((file) => !states.has(file) && files.info(file))]
}

function toStored(key: string, { actual, states, codeFiles, ...rest }: Layout): Stored {
  const nonCodeFiles: number[] = []
  // Both lists are in the same order.
  for (const [index, file] of rest.files.entries())
    if (codeFiles[index - nonCodeFiles.length] !== file) nonCodeFiles.push(index)
  return { ...rest, key, actual: [...actual], states: [...states], nonCodeFiles }
}

function restore(stored: Stored | undefined): KeyedLayout | undefined {
  if (!stored) return undefined
  const { key, actual, states, nonCodeFiles, ...rest } = stored
  const nonCode = new Set(nonCodeFiles)
  const codeFiles = rest.files.filter((_, index) => !nonCode.has(index))
  return { key, layout: { ...rest, actual: new Map(actual), states: new Map(states), codeFiles } }
}

/** The same files, noting in `states` each path that is looked at. */
function recordStates(files: Files, states: Layout['states']): Files {
  const recording =
    <T>(access: (path: string) => T) =>
    (path: string) => {
      getOrCreate(states, path, () => stateOf(files, path))
      return access(path)
    }
  return {
    root: files.root,
    read: recording(files.read),
    list(folder) {
      // This is what remains if the folder can't be read.
      states.set(folder, null)
      const entries = files.list(folder)
      states.set(folder, describeFolder(folder, entries))
      return entries
    },
    info: recording(files.info),
    resolve: recording(files.resolve),
  }
}

function layOut(files: Files, config: LayoutConfig, earlier: Layout | undefined, changed: string[]): Layout {
  const states: Layout['states'] = new Map()
  const recorded = recordStates(files, states)
  const reuse = earlier && planListReuse(earlier, changed)
  const list = listProject(recorded, config, reuse)
  if (reuse) for (const [path, state] of earlier.states) if (reuse.isReused(path)) states.set(path, state)

  const sourceFolders: string[] = []
  const presetFiles = listPresetFiles(recorded, config.sources, { ...list, folders: sourceFolders })

  // What other stages derive from the list of files is kept for as long as that is the very same array.
  const hasSameFiles =
    earlier?.files.length === list.files.length && earlier.files.every((file, index) => file === list.files[index])
  if (hasSameFiles) list.files = earlier.files

  const { sourcePaths } = config
  const inSourcePaths = sourcePaths.length > 0 ? list.files.filter(compilePatterns(sourcePaths)) : list.files
  if (sourcePaths.length > 0 && inSourcePaths.length === 0) list.diagnostics.push(emptySourcePaths(sourcePaths))
  const scanner = createScanner(config)
  const codeFiles = hasSameFiles
    ? earlier.codeFiles
    : inSourcePaths.filter((file) => scanner.reads(file) && !isWithin(file, CONTEXTIA_FOLDER))
  return { ...list, presetFiles, sourceFolders, codeFiles, states }
}

/** Why a path is not among the project's files. */
export function explainAbsence(files: Files, path: string): Absence {
  if (isOutside(path)) return 'outside'
  for (const candidate of [`${path}.md`, path.replace(/\/$/, '')]) {
    const info = files.info(candidate)
    if (!info) continue
    const real = files.resolve(candidate)
    if (isOutside(real)) return 'outside'
    // macOS and Windows find a file whose name differs in letter case. Linux would not, so it counts as missing.
    const isMiscased = real !== candidate && real.toLowerCase() === candidate.toLowerCase()
    return isMiscased ? 'missing' : info.kind === 'folder' ? 'folder' : 'ignored'
  }
  return 'missing'
}
