// What every command shares: its root, its paths and its output.
import { isAbsolute, resolve } from 'node:path'
import { findShellLimit } from '../agents/agents.ts'
import type { ResultLimit } from '../features/result-limit.ts'
import { isOutside } from '../model/paths.ts'
import { colorsFor } from '../reporters/terminal.ts'
import { type Compiler, type CompilerOptions, createCompiler } from '../workspace/compiler.ts'
import { fromRoot, realPath } from '../workspace/disk.ts'
import type { Project } from '../workspace/project.ts'
import { resolveRoot } from '../workspace/root.ts'
import { takeTurn } from '../workspace/turns.ts'
import { withProgress } from './progress.ts'

export interface CommonFlags {
  root?: string
  json?: boolean
  asOf?: string
}

export const paint = colorsFor(process.stdout)

export function print(text: string): void {
  if (text) process.stdout.write(text.endsWith('\n') ? text : `${text}\n`)
}

/** Prints `data` under `--json`, and otherwise what `describe` makes of it. */
export function report<T>({ json }: CommonFlags, data: T, describe: (data: T) => string): void {
  print(json ? JSON.stringify(data, null, 2) : describe(data))
}

/** In an agent's shell, its limit on a command's output. JSON is for programs, and is never shortened. */
export const resultLimit = ({ json }: CommonFlags): ResultLimit | undefined => (json ? undefined : findShellLimit())

export function openProject(flags: CommonFlags & CompilerOptions): { project: Project; compiler: Compiler } {
  return withProgress((onProgress) => {
    const compiler = createCompiler(resolveRoot(flags.root), { ...flags, onProgress })
    const project = compiler.load()
    // What a command goes on to count or parse is worth keeping too.
    process.once('exit', () => compiler.saveCache())
    return { project, compiler }
  })
}

/** For a command that may change files. It reads the project only once no other such command runs, and keeps its turn to the end. */
export function openProjectToChange(flags: Parameters<typeof openProject>[0], isChanging = true): ReturnType<typeof openProject> {
  const sayWaiting = (pid: number) =>
    process.stderr.write(`contextia: Waiting for another command that changes this project (process ${pid}).\n`)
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
