// The commands that a project defines: package scripts, and the targets of make, just and Task.
import { jsonc } from '../model/libraries.ts'
import type { CommandKind } from './mentions/words.ts'

interface Definer {
  files: RegExp
  /** What one of its commands is called in a message. */
  noun: string
  /** Gives the names that a line defines. It may give too many: each is looked up before anything is said of it. */
  line: RegExp
}

export const COMMAND_FILES: Record<CommandKind, Definer> = {
  // A dependency's line has the same shape as a script's, but for its version.
  script: { files: /(^|\/)package\.json$/, noun: 'script', line: /"([\w:.-]+)" *: *"(?![\d^~*<>]|\w+:)/g },
  make: {
    files: /(^|\/)(GNUmakefile|[Mm]akefile[\w.]*|[^/]+\.mk)$/,
    noun: 'make target',
    line: /^([\w ./-]+):(?!:?=)/gm,
  },
  just: { files: /(^|\/)(\.?[Jj]ustfile|[^/]+\.just)$/, noun: 'just recipe', line: /^(?:@|alias )?([\w-]+)[^:\n]*:/gm },
  task: { files: /(^|\/)Taskfile[\w.]*\.ya?ml$/i, noun: 'task', line: /^ {2}["']?([\w:.-]+)["']?:/gm },
}

export const commandKindOf = (file: string): CommandKind | undefined =>
  (Object.keys(COMMAND_FILES) as CommandKind[]).find((kind) => COMMAND_FILES[kind].files.test(file))

export const findDefinedCommands = (kind: CommandKind, text: string): string[] =>
  [...text.matchAll(COMMAND_FILES[kind].line)].flatMap(([, names]) => names!.trim().split(/ +/))

export interface Manifest {
  name?: unknown
  exports?: unknown
  scripts?: unknown
  dependencies?: unknown
  devDependencies?: unknown
  repository?: string | { url?: unknown }
}

/** As much of a `package.json` as can be made out. */
export const parseManifest = (text: string): Manifest => Object(jsonc().parse(text)) as Manifest
