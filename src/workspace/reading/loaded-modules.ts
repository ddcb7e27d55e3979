// The second feed of annotations: what a bundler loaded and the scan of the disk did not see. That can fail a build, but
// adds nothing to its output, which must be the same from every bundler and from the CLI.
import { isAbsolute } from 'node:path'
import posix from 'node:path/posix'
import type { CheckInput } from '../../checks/check.ts'
import { checkAnnotations } from '../../checks/links.ts'
import { checkAnnotatedFiles } from '../../checks/paths.ts'
import { createNearMisses } from '../../graph/near-misses.ts'
import type { Annotation } from '../../model/annotation.ts'
import { CONTEXTIA_FOLDER } from '../../model/artifact.ts'
import type { Diagnostic } from '../../model/diagnostic.ts'
import { LIMITS } from '../../model/limits.ts'
import { getOrCreate } from '../../model/maps.ts'
import { isOutside, parentOf } from '../../model/paths.ts'
import { normalizeText } from '../../parse/encoding.ts'
import { compilePatterns } from '../../parse/glob-matching.ts'
import { escapeRegExp } from '../../parse/languages.ts'
import { toPosix } from '../files/disk.ts'
import { readText } from '../files/files.ts'
import type { Project } from '../project.ts'

export interface LoadedModule {
  id: string
  /** Its text as the bundler has it, if that may hold a tag. */
  code?: string | undefined
  /** Set if loaders have already turned that text into JavaScript. */
  isCompiled?: boolean
}

export interface ModuleCheck {
  diagnostics: Diagnostic[]
  /** The modules that are the project's business: by their root-relative path, or else by their ID. */
  files: Set<string>
}

const NOT_ON_DISK = 'A plugin or loader supplied this text. The file on disk does not hold it.'

export function checkModules(project: Project, modules: LoadedModule[]): ModuleCheck {
  const { graph, scanner } = project
  const result: ModuleCheck = { diagnostics: [], files: new Set() }
  const nameModule = createModuleNamer(project)
  const input: CheckInput = { ...project, ...project.emitted, nearMisses: createNearMisses(graph) }
  function check(file: string, annotations: Annotation[]): Diagnostic[] {
    const resolved = annotations.map((annotation) => ({
      file,
      annotation,
      found: graph.resolve(annotation.target, file),
    }))
    return [...checkAnnotations(resolved, input), ...checkAnnotatedFiles(resolved, input)]
  }
  const supplied = new Set<string>()

  for (const { id, code, isCompiled } of modules) {
    const { file, onDisk } = nameModule(id) ?? {}
    if (file === undefined || (!onDisk && code === undefined)) continue
    if (onDisk && !result.files.has(file) && !project.isScanned(file) && scanner.reads(file)) {
      result.diagnostics.push(...check(file, project.scan(onDisk, result.diagnostics)))
    }
    result.files.add(file)
    if (code === undefined) continue

    const sourceText = normalizeText(code)
    const saved = (onDisk && readText(project.files, onDisk, LIMITS.codeBytes)) || ''
    if (sourceText === saved) continue
    // A request with a query, such as `?vue&type=script` or `?raw`, is not in the language of its file.
    const isInOwnLanguage = scanner.reads(file) && !isCompiled && !(onDisk && id.includes('?'))
    const annotations = scanner
      .scan(isInOwnLanguage ? file : `${file}.js`, sourceText)
      // What the file holds too has been checked at its true place, and one module may come in several parts.
      .filter(({ target }) => !holdsWord(saved, target) && !supplied.has(`${file} ${target}`))
    for (const { target } of annotations) supplied.add(`${file} ${target}`)
    for (const diagnostic of check(file, annotations)) {
      const suggestion = [diagnostic.suggestion, onDisk && NOT_ON_DISK].filter(Boolean).join(' ')
      result.diagnostics.push({ ...diagnostic, sourceText, suggestion, fixes: [] })
    }
  }
  return result
}

const holdsWord = (text: string, word: string): boolean =>
  new RegExp(`(?<![\\w-])${escapeRegExp(word)}(?![\\w-])`).test(text)

/** Gives a module's name in diagnostics, and its path if it is a file. Nothing for one that is not the project's business. */
function createModuleNamer(project: Project): (id: string) => { file: string; onDisk?: string } | undefined {
  const { root, files, config } = project
  const isExcluded = compilePatterns(config.ignorePatterns)
  const prefix = `${toPosix(root)}/`
  const projects = new Map<string, boolean>()
  const isInOtherProject = (folder: string): boolean =>
    folder !== '' &&
    getOrCreate(
      projects,
      folder,
      () => files.info(folder + CONTEXTIA_FOLDER) !== undefined || isInOtherProject(parentOf(folder)),
    )

  return (id) => {
    const path = toPosix(id).replace(/^\0/, '').replace(/\?.*/, '')
    const direct = path.startsWith(prefix) ? path.slice(prefix.length) : undefined
    if (direct && project.isScanned(direct)) return { file: direct, onDisk: direct }
    if (/(^|\/)node_modules\//.test(direct ?? path)) return undefined
    if (!isAbsolute(path)) return { file: path }

    const near = direct ?? files.resolve(path)
    const exists = files.info(near) !== undefined
    if (isOutside(near)) return exists ? undefined : { file: path }
    if (isExcluded(near) || isInOtherProject(parentOf(near))) return undefined
    return { file: near.normalize(), ...(exists && { onDisk: near }) }
  }
}

/** Whether a file belongs to the same package, by the nearest `package.json`, as the folder that is being built. */
export function createPackageTest({ files, graph }: Project, folder: string): (file: string) => boolean {
  const start = files.resolve(folder)
  if (isOutside(start)) return () => true
  const packageOf = (path: string): string => {
    const isPackage = path === '.' || graph.documents.has(`${path}/package.json`)
    return isPackage || isOutside(path) ? path : packageOf(posix.dirname(path))
  }
  const own = packageOf(start || '.')
  return (file) => isAbsolute(file) || packageOf(posix.dirname(file)) === own
}
