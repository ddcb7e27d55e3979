// Parses a shell command line into its commands, each with the folder that it ran in: `cd src && cat a.ts` has `cat` in
// `src`. Nothing is executed, so whatever depends on a variable, a condition or a loop is left out.
import { homedir } from 'node:os'
import { isAbsolute, join, normalize, resolve, sep } from 'node:path'
import type { Command, SyntaxNode, Word } from 'unbash'
import { bash } from '../../model/libraries.ts'

export interface ShellCommand {
  /** The program's name in lower case, without its folder: `cat` for `/bin/cat`. */
  program: string
  /** The arguments, without quotes. Undefined for one that needs expansion, such as `$FILE`. */
  words: (string | undefined)[]
  /** The files after `<`. */
  inputs: string[]
  /** The files after `>` and the like. */
  outputs: string[]
  /** Whether its standard output goes to a file. */
  isRedirected: boolean
  /** The working folder: absolute, or relative to where the shell started. Undefined if it is not known. */
  folder: string | undefined
}

/** The shell's state as the commands are walked. A subshell gets a copy. */
interface Shell {
  folder: string | undefined
  isRedirected: boolean
}

const ENTERS_FOLDER = /^(?:cd|chdir|pushd|set-location|push-location)$/
const MAY_CHANGE_FOLDER = /^(?:popd|pop-location|eval)$/
const RUNS_ITS_ARGUMENTS = /^(?:command|builtin|exec|env|nohup|sudo)$/
const WRITES = /^&?>[>|]?$/
const SHELLS = /^(?:ba|z|da)?sh$/

/** An unquoted `[id]` is kept as it is written, which is what the shell does unless it matches a file. */
const isLiteral = (part: SyntaxNode): boolean =>
  part.type === 'DoubleQuoted' ? part.parts.every(isLiteral) : /^(?:Literal|Glob|\w+Quoted)$/.test(part.type)

function readWord(word: Word | undefined): string | undefined {
  if (!word || !(word.parts ?? []).every(isLiteral)) return undefined
  // Nobody escapes a letter in a POSIX shell, so a backslash before one means a Windows path in PowerShell.
  if (!word.parts && /\\\w/.test(word.text)) return word.text.replaceAll('\\', '/')
  return /^~(?:\/|$)/.test(word.text) ? homedir() + word.value.slice(1) : word.value
}

/** Resolves `path` from `folder`. Undefined if the path is unknown, or if it is relative and the folder is unknown. */
export function pathFrom(folder: string | undefined, path: string | undefined): string | undefined {
  if (path !== undefined && isAbsolute(path)) return path
  return folder === undefined || path === undefined ? undefined : join(folder, path)
}

function readCommand({ name, args, redirects }: Command, shell: Shell): ShellCommand {
  let words = [readWord(name), ...args.map((word) => (word.type === 'Word' ? readWord(word) : undefined))]
  while (RUNS_ITS_ARGUMENTS.test(words[0] ?? '')) words = words.slice(1)
  const files = redirects.filter((redirect) => redirect.type === 'Redirect')
  const filesAfter = (pattern: RegExp) =>
    files.flatMap(({ operator, target }) => (pattern.test(operator) && readWord(target)) || [])
  return {
    program: (words[0] ?? '').replace(/.*\//, '').toLowerCase(),
    words: words.slice(1),
    inputs: filesAfter(/^<$/),
    outputs: filesAfter(WRITES),
    isRedirected: shell.isRedirected || redirects.some(redirectsStdout),
    folder: shell.folder,
  }
}

const redirectsStdout = (node: SyntaxNode): boolean =>
  node.type === 'Redirect' &&
  WRITES.test(node.operator) &&
  (node.descriptor?.type !== 'FileDescriptor' || node.descriptor.value === 1)

function walkCommand(node: Command, shell: Shell): ShellCommand[] {
  const command = readCommand(node, shell)
  const { program, words } = command
  if (ENTERS_FOLDER.test(program)) {
    const [target] = words.filter((word) => !/^-[-a-z]/i.test(word ?? ''))
    shell.folder = /^[-+]|[*?]/.test(target ?? '') ? undefined : pathFrom(shell.folder, target)
  } else if (MAY_CHANGE_FOLDER.test(program)) shell.folder = undefined
  const script = SHELLS.test(program) && /^-\w*c$/.test(words[0] ?? '') && words[1]
  return script ? walkScript(script, { folder: command.folder, isRedirected: command.isRedirected }) : [command]
}

/**
 * Walks code that may not have run, such as an `if` or the right side of `||`. It returns no commands, and a `cd` in it
 * makes the folder unknown.
 */
function skip(node: SyntaxNode, shell: Shell): ShellCommand[] {
  if (node.type === 'Command') {
    const after = { ...shell }
    walkCommand(node, after)
    if (after.folder !== shell.folder) shell.folder = undefined
  } else if (node.type !== 'Subshell') bash().forEachChild(node, (child) => skip(child, shell))
  return []
}

const isTest = (node: SyntaxNode): boolean =>
  node.type === 'TestCommand' || (node.type === 'Command' && /^(?:\[|test)$/.test(node.name?.value ?? ''))

function walk(node: SyntaxNode, shell: Shell): ShellCommand[] {
  switch (node.type) {
    case 'Command':
      return walkCommand(node, shell)
    case 'Script':
    case 'CompoundList':
      return node.commands.flatMap((statement) => walk(statement.command, statement.background ? { ...shell } : shell))
    case 'BraceGroup':
      return walk(node.body, shell)
    case 'Subshell':
      return walk(node.body, { ...shell })
    case 'Redirected': {
      const inner = { ...shell, isRedirected: shell.isRedirected || node.redirects.some(redirectsStdout) }
      const commands = walk(node.command, inner)
      shell.folder = inner.folder
      return commands
    }
    case 'Pipeline':
      return node.commands.flatMap((part) => walk(part, node.commands.length > 1 ? { ...shell } : shell))
    case 'AndOr': {
      const before = shell.folder
      const commands = node.commands.flatMap((part, at) =>
        node.operators[at - 1] === '||' ? skip(part, shell) : walk(part, shell),
      )
      // In `[ -d x ] && cd x` the `cd` may not have run. Commands other than tests are assumed to succeed.
      if (node.commands.some(isTest) && shell.folder !== before) shell.folder = undefined
      return commands
    }
    default:
      return skip(node, shell)
  }
}

function walkScript(text: string, shell: Shell): ShellCommand[] {
  const script = bash().parse(text)
  return script.errors?.length ? [] : walk(script, shell)
}

/** Stands for a folder whose name is not known. No path holds this character. */
const UNKNOWN = '\0'

/**
 * Works out where a shell started from where it is now. `moved` is the sum of its `cd`s: with `cwd` at `/app/src` and
 * `moved` as `src`, it started in `/app`.
 */
function findStart(cwd: string, moved: string | undefined): string | undefined {
  if (moved === undefined || isAbsolute(moved)) return undefined
  const steps = normalize(moved)
    .split(sep)
    .filter((step) => step && step !== '.')
  const down = steps.filter((step) => step !== '..')
  const up = steps.filter((step) => step === '..').map(() => UNKNOWN)
  if (down.length > 0 && cwd.endsWith(sep + join(...down))) return join(cwd, ...down.map(() => '..'), ...up)
  // `cwd` does not match the move, so the agent has reset the folder. Claude Code 2.1 does that in a subagent, and when
  // a command leaves the project.
  return up.length === 0 ? cwd : undefined
}

/**
 * The commands of a line, with absolute folders. `cwd` is the folder in which the line started, or with `isCwdAfter`
 * the one in which it ended.
 */
export function listShellCommands(line: string, cwd: string, isCwdAfter: boolean): ShellCommand[] {
  const shell: Shell = { folder: '.', isRedirected: false }
  const commands = walkScript(line, shell)
  const start = isCwdAfter ? findStart(resolve(cwd), shell.folder) : resolve(cwd)
  return commands.map((command) => {
    const folder = pathFrom(start, command.folder)
    return { ...command, folder: folder?.includes(UNKNOWN) ? undefined : folder }
  })
}
