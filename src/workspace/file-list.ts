// Which files are the project's.
import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import type { Config } from '../model/config.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { lazy } from '../model/maps.ts'
import { CACHE_NAME, hasSyncMark, INDEX_FILE, MANIFEST_FILE, REPORT_FILE, STAGING_NAME } from '../model/output.ts'
import { foldersAbove, isOutside, isWithin } from '../model/paths.ts'
import { isArtifactName } from '../parse/artifact.ts'
import { tooLarge, unreadableFile } from '../parse/diagnostics.ts'
import { compilePatterns } from '../parse/glob-matching.ts'
import { type Files, type FolderEntry, readText } from './files.ts'
import { enterFolder, type Gitignores, isIgnored, readOuterGitignores } from './gitignore.ts'
import type { ListReuse, WalkResult } from './list-reuse.ts'
import { listOwnFiles } from './output-files.ts'
import { type EntryFilter, walk } from './walk.ts'

/** Its `files` are sorted. */
export interface FileList extends WalkResult {
  diagnostics: Diagnostic[]
}

/** Names that are left out in every folder. `.#name` is the lock that Emacs keeps beside a file with unsaved edits. */
export const isNeverListed = (name: string): boolean =>
  ['.git', 'node_modules', CACHE_NAME, STAGING_NAME, REPORT_FILE].includes(name) || name.startsWith('.#')
const SCRATCH = /^\.contextia\/(.*\/)?scratch\/$/i

export function listProject(files: Files, config: Pick<Config, 'ignorePatterns'>, reuse?: ListReuse): FileList {
  const list: FileList = {
    ...{ files: [], actual: new Map(), symlinks: [], diagnostics: [] },
    // A build may make `dist/` at any time, and the project is not listed again for that.
    ...{ folders: [], skippedFolders: ['dist/'], nestedProjects: [] },
  }
  const { select, isOutput } = createProjectFilter(files, config, list.nestedProjects)
  const isReused = (folder: string) => !isOutput(folder) && reuse?.tryFolder(folder) === true
  let count = 0
  const filter: EntryFilter = (folder, entries) => {
    const kept = count > LIMITS.projectFiles ? [] : select(folder, entries)
    list[isOutput(folder) ? 'skippedFolders' : 'folders'].push(folder)
    if (kept.length < entries.length) list.skippedFolders.push(...listSkippedFolders(folder, entries, kept))
    for (const entry of kept) {
      if (entry.isSymbolicLink()) list.symlinks.push(folder + entry.name)
      else if (entry.isFile()) count++
    }
    return kept.filter((entry) => !entry.isDirectory() || !isReused(`${folder}${entry.name}/`))
  }
  list.files = walk(files, '', filter, list.diagnostics)
  reuse?.copyInto(list)
  followSymlinks(files, list)

  if (list.files.length > LIMITS.projectFiles) {
    const advice = 'Leave folders out with .gitignore or check.ignore_patterns.'
    return { ...list, files: [], diagnostics: [tooLarge('.', 'The project has over 200,000 files', advice)] }
  }
  return { ...list, files: composeAccents(list).sort() }
}

function listSkippedFolders(folder: string, entries: FolderEntry[], kept: FolderEntry[]): string[] {
  const isKept = new Set(kept)
  return entries.filter((entry) => entry.isDirectory() && !isKept.has(entry)).map(({ name }) => `${folder}${name}/`)
}

/**
 * `select` must be given a folder before those within it, and adds to `nestedProjects`. `isOutput` tells whether a
 * folder holds files that a build wrote, as far as the folders above it show.
 */
function createProjectFilter(
  files: Files,
  { ignorePatterns }: Pick<Config, 'ignorePatterns'>,
  nestedProjects: string[],
): { select: EntryFilter; isOutput: (folder: string) => boolean } {
  const isExcluded = compilePatterns(ignorePatterns)
  const hasExceptions = ignorePatterns.some((pattern) => pattern.startsWith('!'))
  // Only a wildcard matches a NUL character. So if a path of NULs two levels down is excluded, the whole folder is.
  const isWhollyExcluded = (folder: string) => !hasExceptions && isExcluded(`${folder}\0/\0`)
  const { base, rules: outerRules } = readOuterGitignores(files)
  const gitignores = new Map<string, Gitignores>([['', outerRules]])
  /** The files of the output, and the folders that they lie in. */
  const output = new Set<string>()

  const select: EntryFilter = (folder, all) => {
    const has = (name: string) => all.some((entry) => entry.name === name)
    const entries = all.filter(({ name }) => !isNeverListed(name))
    if (folder.startsWith(`${CONTEXTIA_FOLDER}/`))
      return entries.filter(({ name }) => !SCRATCH.test(`${folder}${name}/`))
    // The output's `paths/` mirrors the project, so it may hold a `.contextia` that is no project.
    if (folder !== '' && !output.has(folder) && has(CONTEXTIA_FOLDER)) {
      nestedProjects.push(folder)
      return []
    }

    if (has(MANIFEST_FILE) || (has(INDEX_FILE) && has('catalog.md'))) {
      for (const name of listOwnFiles(files, folder)) {
        output.add(folder + name)
        for (const inner of foldersAbove(name)) output.add(`${folder}${inner}/`)
      }
    }
    const own = has('.gitignore') ? readText(files, `${folder}.gitignore`) : undefined
    const rules = enterFolder(gitignores.get(folder) ?? [], base + folder, own)

    return entries.filter((entry) => {
      const path = folder + entry.name
      if (path === CONTEXTIA_FOLDER) return true
      if (!entry.isDirectory())
        return !(output.has(path) || isIgnored(rules, base + path) || isExcluded(path) || isSynced(files, path))
      const isBuildOutput = entry.name === 'dist' && (folder === '' || has('package.json'))
      gitignores.set(`${path}/`, rules)
      return !(isBuildOutput || isIgnored(rules, `${base}${path}/`) || isWhollyExcluded(`${path}/`))
    })
  }
  return { select, isOutput: (folder) => output.has(folder) }
}

/** Whether `contextia sync` wrote a file. Agents keep their rules and skills in a sub-folder of a dot-folder. */
export const isSynced = (files: Files, file: string): boolean =>
  /^\.[^/]+\/[^/]+\/.*\.mdc?$/.test(file) && hasSyncMark(readText(files, file) ?? '')

/** A symlink is followed only if it leads to listed files. So none can loop, leave the root or expose an ignored file. */
function followSymlinks(files: Files, list: FileList): void {
  const { symlinks } = list
  if (symlinks.length === 0) return
  const [plain, folders] = [new Set(list.files), new Set(list.folders)]
  for (const link of symlinks.sort()) {
    const target = files.resolve(link)
    const isFolder = folders.has(`${target}/`) && !link.startsWith(`${target}/`)
    const reached = isFolder ? [...plain].filter((file) => isWithin(file, target)) : plain.has(target) ? [target] : []
    for (const file of reached.slice(0, LIMITS.projectFiles + 1 - list.files.length)) {
      const name = link + file.slice(target.length)
      list.files.push(name)
      list.actual.set(name, file)
    }
    const mayHoldArtifacts =
      isWithin(link, CONTEXTIA_FOLDER) && (isArtifactName(link) || files.info(link)?.kind === 'folder')
    if (reached.length === 0 && !isFolder && mayHoldArtifacts) {
      const where = isOutside(target) ? 'out of the project' : 'to no project file'
      list.diagnostics.push(unreadableFile(link, `it is a symlink that leads ${where}`))
    }
  }
}

/** macOS may store `é` as two characters, where a link to the file has one. */
function composeAccents({ files, actual }: FileList): string[] {
  const names = lazy(() => new Set(files))
  return files.map((file) => {
    const composed = file.normalize()
    if (composed === file || names().has(composed)) return file
    actual.set(composed, actual.get(file) ?? file)
    return composed
  })
}
