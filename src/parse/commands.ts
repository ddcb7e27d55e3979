// The commands that a project defines: package scripts, and the targets of make, just and Task.
import { jsonc } from '../model/libraries.ts'
import type { CommandKind } from './mentions/words.ts'

/** A kind of file that defines commands. */
interface CommandFile {
  files: RegExp
  /** What one of its commands is called in a message. */
  noun: string
  /** Matches the names that a line defines. It may match too much, since each name is checked before it is reported. */
  line: RegExp
}

export const COMMAND_FILES: Record<CommandKind, CommandFile> = {
  // A dependency's line looks like a script's, so values that look like a version are excluded.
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

/** The fields of a `package.json` that are read. They are not validated. */
export interface Manifest {
  name?: unknown
  description?: unknown
  exports?: unknown
  scripts?: unknown
  dependencies?: unknown
  devDependencies?: unknown
  repository?: string | { url?: unknown }
}

/** Parses a `package.json`, tolerating syntax errors: what cannot be read is left out. */
export const parseManifest = (text: string): Manifest => Object(jsonc().parse(text)) as Manifest
