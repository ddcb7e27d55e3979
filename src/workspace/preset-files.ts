// Finds the files that `sources` names. They are read even where git ignores them.
import { join } from 'node:path'
import { missingSource, unfitSource, unmatchedSource } from '../checks/paths.ts'
import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import type { Source } from '../model/config.ts'
import { LIMITS } from '../model/limits.ts'
import { lazy } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import { isOutside, isWithin, parentOf } from '../model/paths.ts'
import { isArtifactName } from '../parse/artifact.ts'
import { fromParseError } from '../parse/diagnostics.ts'
import { compilePatterns } from '../parse/glob-matching.ts'
import { ParseError } from '../parse/yaml-node.ts'
import type { PresetFile, ReadSettings } from '../sources/preset.ts'
import { inClaimOrder, isPresetFile, presetOf, relateFiles } from '../sources/presets.ts'
import { fromRoot } from './disk.ts'
import { type FileList, isSynced } from './file-list.ts'
import { type Files, readText } from './files.ts'
import { listBelow } from './walk.ts'

type SourceList = Pick<FileList, 'files' | 'actual' | 'folders' | 'diagnostics'>

/**
 * Records in `list` the folders that it enters, but does not add to `list.files`: a source's file may be ignored by git
 * or lie outside the root, and is then not a project file.
 */
export function listPresetFiles(files: Files, sources: Source[], list: SourceList): PresetFile[] {
  const found = new Map<string, PresetFile>()
  for (const source of inClaimOrder(sources)) {
    const { projectFolder } = presetOf(source)
    const rootFromSource = projectFolder ? fromRoot(join(files.root, source.path), files.root) : ''
    for (const onDisk of listSource(files, source, list)) {
      const file = onDisk.normalize()
      if (found.has(file) || isSynced(files, onDisk)) continue
      if (!list.actual.has(file)) list.actual.set(file, onDisk)
      found.set(file, { source, file, rootFromSource })
    }
  }
  const places = dropLinkedGuides([...found.values()], list).sort((a, b) => byCodeUnit(a.file, b.file))
  const projectFiles = lazy(() => new Set(list.files))
  const realPath = (file: string) => (projectFiles().has(file) ? (list.actual.get(file) ?? file) : undefined)
  return relateFiles(places, createSettingsReader(files, list), realPath)
}

/**
 * Drops a `conventions` file that is, through a symlink, the same as another source's file: a guide may link to
 * AGENTS.md, or `.claude/rules` to a `rules/` folder.
 */
function dropLinkedGuides(places: PresetFile[], { actual }: SourceList): PresetFile[] {
  const isGuide = ({ source }: PresetFile) => source.preset === 'conventions'
  const realFile = ({ file }: PresetFile) => actual.get(file) ?? file
  const taken = new Set(places.filter((place) => !isGuide(place) && !presetOf(place.source).isGeneric).map(realFile))
  return places.filter((place) => !isGuide(place) || (!taken.has(realFile(place)) && taken.add(realFile(place))))
}

function listSource(files: Files, source: Source, list: SourceList): string[] {
  const { projectFolder, skipsIgnored, takesFile } = presetOf(source)
  const outer = findOuterFile(files, source, list)
  const folder = [source.path, projectFolder].filter(Boolean).join('/')
  if (source.paths && !list.files.some(compilePatterns(source.paths))) list.diagnostics.push(unmatchedSource(source))
  if (
    takesFile &&
    files.info(folder)?.kind === 'file' &&
    isPresetFile(source, folder) &&
    !isOutside(files.resolve(folder))
  ) {
    list.folders.push(parentOf(folder))
    return [folder]
  }
  if (files.info(folder)?.kind !== 'folder') {
    // A tool may not create its folder until the first spec, so that is no error if its outer file exists.
    if (outer.length === 0) list.diagnostics.push(missingSource(folder))
    return outer
  }
  const all = (skipsIgnored ? listUnignored : listWithSymlinks)(files, folder && `${folder}/`, list)
  const own = all.filter((file) => isPresetFile(source, file))
  // A wrong preset, or a path that is one level off, would otherwise silently load nothing.
  if (!projectFolder && own.length === 0 && all.some(isArtifactName))
    list.diagnostics.push(unfitSource(folder, source.preset))
  return [...own, ...outer]
}

/** The preset's `outerFile`, as a list of one or none. It may not lie behind a symlink that leaves the project. */
function findOuterFile(files: Files, source: Source, list: SourceList): string[] {
  const candidates = presetOf(source).outerFile?.(source) ?? []
  const file = candidates.find((path) => files.info(path)?.kind === 'file' && !isOutside(files.resolve(path)))
  if (file === undefined) return []
  list.folders.push(parentOf(file))
  return [file]
}

const createSettingsReader =
  (files: Files, list: SourceList): ReadSettings =>
  (file, parse) => {
    const text = readText(files, file, LIMITS.artifactBytes)
    try {
      return text === undefined ? undefined : parse(text)
    } catch (error) {
      if (!(error instanceof ParseError)) throw error
      // A mistake in another tool's file is only a warning, so that it fails no build.
      list.diagnostics.push({ ...fromParseError(file, error), severity: 'warning' })
      return undefined
    }
  }

/**
 * The files below a folder. Symlinks come from the project's file list, which has checked that they stay in the root.
 */
function listWithSymlinks(files: Files, folder: string, list: SourceList): string[] {
  const plain = listBelow(files, folder, list)
  const known = new Set(plain.map((file) => file.normalize()))
  return [...plain, ...list.files.filter((file) => file.startsWith(folder) && !known.has(file))]
}

/**
 * The files below a folder, without the ignored ones, such as a documentation site's build. If all are ignored, all
 * count.
 */
function listUnignored(files: Files, folder: string, list: SourceList): string[] {
  const listed = list.files.filter((file) => file.startsWith(folder))
  const all = listed.length > 0 ? listed : listWithSymlinks(files, folder, list)
  return all.filter((file) => !isWithin(file, CONTEXTIA_FOLDER))
}
