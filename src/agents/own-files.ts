// The team's files that an agent loads by itself, and so must not be given a second time.
// test/agents/own-files.test.ts holds each agent's description to what its model is really sent.
import type { Artifact } from '../model/artifact.ts'
import { foldersAbove, isWithin } from '../model/paths.ts'
import { isInstructionFile, listImports, ownText } from '../sources/instructions.ts'
import { type Project, readProjectFile } from '../workspace/project.ts'

/** Takes a path from the root. */
export type ReadFile = (file: string) => string | undefined

export interface OwnFiles {
  /** The instruction files that it takes from one folder, if they exist. `folder` ends in a slash, or is empty for the root. */
  instructionsIn(folder: string, read: ReadFile): string[]
  /** It also loads what those import with `@path`. */
  followsImports?: true
  /** It drops what lies past this many bytes of such a file. */
  maxBytes?: number
  /** It loads each rule in these folders: from the start if that is for all files, and else with a file that it governs. */
  ruleFolders?: string[]
  /** The tools with which reading a file loads that file's rules, and the instruction files on the way to it. */
  loadsOn: ('Read' | 'Bash')[]
}

export const firstPresent = (folder: string, names: string[], read: ReadFile): string[] =>
  names
    .map((name) => folder + name)
    .filter((file) => read(file) !== undefined)
    .slice(0, 1)

/** The instruction files that an agent holds from its start, and once it has read `files`. */
export function listInstructionFiles(own: OwnFiles, read: ReadFile, files: string[] = []): string[] {
  const folders = ['', ...new Set(files.flatMap(foldersAbove).map((folder) => `${folder}/`))]
  const loaded = new Set(folders.flatMap((folder) => own.instructionsIn(folder, read)))
  // A set also visits what is added to it on the way.
  for (const file of own.followsImports ? loaded : []) {
    for (const imported of listImports(file, read(file) ?? '')) loaded.add(imported.file)
  }
  return [...loaded].filter((file) => read(file) !== undefined)
}

const loadsAtStart = ({ always, paths, preset }: Artifact): boolean =>
  always || paths.some(({ value, isImplied }) => value === '**' && (isImplied || preset === 'copilot'))

export const isOwnRule = ({ ruleFolders = [] }: OwnFiles, { file, type }: Artifact): boolean =>
  type === 'norm' && ruleFolders.some((folder) => isWithin(file, folder))

export const isCutShort = ({ maxBytes = Infinity }: OwnFiles, text = ''): boolean => Buffer.byteLength(text) > maxBytes

/** The project's files whose whole text an agent holds from its start, and once it has read `files`. */
export function listLoadedFiles(
  project: Project,
  own: OwnFiles,
  files: string[],
  read: ReadFile = (file) => readProjectFile(project, file),
): string[] {
  const { artifacts, scopes, files: all } = project.graph
  const instructions = listInstructionFiles(own, read, files).filter((file) => !isCutShort(own, read(file)))
  const rules = artifacts.filter(
    (rule) => isOwnRule(own, rule) && (loadsAtStart(rule) || files.some((file) => scopes.covers(rule, file))),
  )
  // The same text may lie under another agent's name, as a symlink or a copy.
  const texts = new Set(instructions.map((file) => ownText(read(file))).filter(Boolean))
  const copies = all.filter((file) => isInstructionFile(file) && texts.has(ownText(read(file))))
  return [...new Set([...instructions, ...copies, ...rules.map(({ file }) => file)])]
}
