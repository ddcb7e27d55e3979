// The commands of a shell line, each with the folder that it ran in. Nothing is run, so what depends on a variable, a
// condition or a loop is left out.
import { homedir } from 'node:os'
import { isAbsolute, join, normalize, resolve, sep } from 'node:path'
import type { Command, SyntaxNode, Word } from 'unbash'
import { bash } from '../../model/libraries.ts'

export interface ShellCommand {
  /** Without its folder, and in lower case. */
  program: string
  /** Unquoted. Nothing for one that only the shell could work out. */
  words: (string | undefined)[]
  /** The files after `<`. */
  inputs: string[]
  /** The files after `>` and the like. */
  outputs: string[]
  /** Whether its standard output goes to a file. */
  isRedirected: boolean
  /** Absolute, or relative to where the shell started. Nothing if it is not known. */
  folder: string | undefined
}

/** A subshell gets a copy. */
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
  // No letter needs an escape, so this is a Windows path in PowerShell.
  if (!word.parts && /\\\w/.test(word.text)) return word.text.replaceAll('\\', '/')
  return /^~(?:\/|$)/.test(word.text) ? homedir() + word.value.slice(1) : word.value
}

/** Nothing if either is unknown, unless the path is absolute. */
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
    isRedirected: shell.isRedirected || redirects.some(takesOutput),
    folder: shell.folder,
  }
}

const takesOutput = (node: SyntaxNode): boolean =>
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

/** For what may not have run: it gives no commands, and a `cd` in it leaves the folder unknown. */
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
      const inner = { ...shell, isRedirected: shell.isRedirected || node.redirects.some(takesOutput) }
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
      // Any other command is taken to have succeeded.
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

/** Where a shell started, given where it is now and the way that it went. */
function findStart(cwd: string, way: string | undefined): string | undefined {
  if (way === undefined || isAbsolute(way)) return undefined
  const steps = normalize(way)
    .split(sep)
    .filter((step) => step && step !== '.')
  const down = steps.filter((step) => step !== '..')
  const up = steps.filter((step) => step === '..').map(() => UNKNOWN)
  if (down.length > 0 && cwd.endsWith(sep + join(...down))) return join(cwd, ...down.map(() => '..'), ...up)
  // The agent has put the shell back, as Claude Code does in a subagent and on leaving the project.
  return up.length === 0 ? cwd : undefined
}

/** Their folders are absolute. `cwd` is where the line started, or with `isCwdAfter` where it left the shell. */
export function listShellCommands(line: string, cwd: string, isCwdAfter: boolean): ShellCommand[] {
  const shell: Shell = { folder: '.', isRedirected: false }
  const commands = walkScript(line, shell)
  const start = isCwdAfter ? findStart(resolve(cwd), shell.folder) : resolve(cwd)
  return commands.map((command) => {
    const folder = pathFrom(start, command.folder)
    return { ...command, folder: folder?.includes(UNKNOWN) ? undefined : folder }
  })
}
