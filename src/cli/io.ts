// What every command shares: its root, its paths and its output.
import { isAbsolute, resolve } from 'node:path'
import { findShellLimit } from '../agents/agents.ts'
import type { ResultLimit } from '../features/context/result-limit.ts'
import { isOutside } from '../model/paths.ts'
import { printable } from '../model/wording.ts'
import { colorsFor } from '../reporters/terminal.ts'
import { openCacheDir } from '../workspace/caches/cache-dir.ts'
import type { Compiler, CompilerOptions } from '../workspace/compiler.ts'
import { fromRoot, realPath } from '../workspace/files/disk.ts'
import type { Project } from '../workspace/project.ts'
import { resolveRoot } from '../workspace/files/root.ts'
import { createSavingCompiler } from '../workspace/saving-compiler.ts'
import { takeTurn } from '../workspace/writing/turns.ts'
import { withProgress } from './progress.ts'

export interface CommonFlags {
  root?: string
  json?: boolean
  asOf?: string
}

export const paint = colorsFor(process.stdout)

/** A control character, or one of the codes for weight and colour that `paint` writes. */
// eslint-disable-next-line no-control-regex
const CONTROL = /\x1b\[(?:1|2|22|3[1-69])m|[^\P{Cc}\n\t]/gu

/**
 * No text of the user's reaches the terminal as a command. A control character is spelled as in JSON, so that JSON keeps
 * its value. A colour code can't be told from our own, so pass a whole document through `printable` first.
 */
export function print(text: string): void {
  const spell = (code: string) => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}${code.slice(1)}`
  const safe = text.replace(CONTROL, (code) => (code.length > 1 && paint.isColorSupported ? code : spell(code)))
  if (safe) process.stdout.write(safe.endsWith('\n') ? safe : `${safe}\n`)
}

/** A line on stderr. */
export const warn = (message: string): void => void process.stderr.write(`contextia: ${printable(message)}\n`)

/** Prints `data` under `--json`, and otherwise what `describe` makes of it. */
export function report<T>({ json }: CommonFlags, data: T, describe: (data: T) => string): void {
  print(json ? JSON.stringify(data, null, 2) : describe(data))
}

/** In an agent's shell, its limit on a command's output. JSON is for programs, and is never shortened. */
export const resultLimit = ({ json }: CommonFlags): ResultLimit | undefined => (json ? undefined : findShellLimit())

export function openProject(flags: CommonFlags & CompilerOptions): { project: Project; compiler: Compiler } {
  const root = resolveRoot(flags.root)
  openCacheDir(root, warn)
  return withProgress((onProgress) => {
    const compiler = createSavingCompiler(root, { ...flags, onProgress })
    return { project: compiler.load(), compiler }
  })
}

/** For a command that may change files. It reads the project only once no other such command runs, and keeps its turn to the end. */
export function openProjectToChange(
  flags: Parameters<typeof openProject>[0],
  isChanging = true,
): ReturnType<typeof openProject> {
  const sayWaiting = (pid: number) => warn(`Waiting for another command that changes this project (process ${pid}).`)
  if (isChanging) process.once('exit', takeTurn(resolveRoot(flags.root), sayWaiting))
  return openProject(flags)
}

/** The folder that a path on the command line starts from: the working folder, if that is in the project. */
export function baseFolder(root: string): string {
  const here = realPath(process.cwd())
  return isOutside(fromRoot(root, here)) ? root : here
}

export const toProjectPath = (root: string, path: string): string =>
  fromRoot(root, isAbsolute(path) ? realPath(path) : resolve(baseFolder(root), path))
