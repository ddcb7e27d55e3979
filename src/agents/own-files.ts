// The team's files that an agent loads by itself, and so must not be given a second time. test/agents/own-files.test.ts
// checks each agent's description against what its model is really sent.
import type { Artifact } from '../model/artifact.ts'
import { foldersAbove, isWithin } from '../model/paths.ts'
import { isInstructionFile, listImports, ownText } from '../sources/instructions.ts'
import { type Project, readProjectFile } from '../workspace/project.ts'

/** Takes a path from the root. */
export type ReadFile = (file: string) => string | undefined

export interface OwnFiles {
  /**
   * The instruction files that it takes from one folder, if they exist. `folder` ends in a slash, or is empty for the
   * root.
   */
  instructionsIn(folder: string, read: ReadFile): string[]
  /** It also loads what those import with `@path`. */
  followsImports?: true
  /** It reads only this many bytes of an instruction file. */
  maxBytes?: number
  /** It loads the rules in these folders: one for all files at the start, and any other with a file that it governs. */
  ruleFolders?: string[]
  /**
   * The tools that, when they read a file, make it load that file's rules and the instruction files in the folders
   * above.
   */
  loadsOn: ('Read' | 'Bash')[]
}

export const firstPresent = (folder: string, names: string[], read: ReadFile): string[] =>
  names
    .map((name) => folder + name)
    .filter((file) => read(file) !== undefined)
    .slice(0, 1)

/** The instruction files that an agent has loaded at its start, or by reading `files`. */
export function listInstructionFiles(own: OwnFiles, read: ReadFile, files: string[] = []): string[] {
  const folders = ['', ...new Set(files.flatMap(foldersAbove).map((folder) => `${folder}/`))]
  const loaded = new Set(folders.flatMap((folder) => own.instructionsIn(folder, read)))
  // Iterating over a Set also visits the items that are added meanwhile, so imports are followed to any depth.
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

/** The project's files that an agent has loaded in full, at its start or by reading `files`. */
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
  // The same text may also exist under another agent's file name, as a symlink or a copy.
  const texts = new Set(instructions.map((file) => ownText(read(file))).filter(Boolean))
  const copies = all.filter((file) => isInstructionFile(file) && texts.has(ownText(read(file))))
  return [...new Set([...instructions, ...copies, ...rules.map(({ file }) => file)])]
}
