// Finds the files that a shell command prints or changes. Codex 0.177 has no read tool, and reads every file through
// the shell.
import { statIfThere } from '../../workspace/disk.ts'
import type { HookInput } from './input.ts'
import { listShellCommands, pathFrom, type ShellCommand } from './shell-commands.ts'

const PRINTING = 'cat|sed|head|tail|nl|bat|less|more|type|get-content|gc'
const MOVING = 'rm|rmdir|mv|unlink|remove-item|move-item|rename-item'
const PRINTS_FILES = new RegExp(`^(?:${PRINTING})$`)
const MOVES_FILES = new RegExp(`^(?:${MOVING})$`)
/** A cheap first test, so that the parser is not loaded for most lines, such as `npm test 2>&1`. */
const MAY_TOUCH_FILES = new RegExp(`\\b(?:${PRINTING}|${MOVING}|perl)\\b|>(?!&| */dev/null)`, 'i')
/** The script of `sed -n 10,20p`. */
const SED_LINES = /^(\d+)(?:,(\d+))?p$/

export interface ShellFiles {
  /** One read event for each file that the line prints. */
  reads: HookInput[]
  /** The files and folders that it removes, moves or writes, as absolute paths. A glob stands for its folder. */
  changed: string[]
}

export function findShellFiles(input: HookInput, line: string, isCwdAfter = false): ShellFiles {
  const commands = MAY_TOUCH_FILES.test(line) ? listShellCommands(line, input.cwd ?? '.', isCwdAfter) : []
  return {
    reads: commands.flatMap(listReads).map((tool_input) => ({ ...input, tool_input })),
    changed: commands.flatMap(listChanged),
  }
}

const operandsOf = ({ words }: ShellCommand): string[] =>
  words.filter((word): word is string => word !== undefined && !word.startsWith('-'))

const editsInPlace = ({ program, words }: ShellCommand): boolean =>
  /^(?:sed|perl)$/.test(program) && words.some((word) => /^-\w*i|^--in-place/.test(word ?? ''))

function listReads(command: ShellCommand): NonNullable<HookInput['tool_input']>[] {
  const { program, words, inputs, folder, isRedirected } = command
  if (!PRINTS_FILES.test(program) || isRedirected || editsInPlace(command)) return []
  const [, from, to = from] = words.map((word) => SED_LINES.exec(word ?? '')).find(Boolean) ?? []
  const lines = from ? { offset: Number(from), limit: Number(to) - Number(from) + 1 } : {}
  // Only words that name an existing file count, which drops the values of options and sed's script.
  return [...operandsOf(command), ...inputs].flatMap((word) => {
    const file_path = pathFrom(folder, word)
    return file_path && statIfThere(file_path)?.isFile() ? { file_path, ...lines } : []
  })
}

/** Treats a git command as the plain one: `git -C pkg mv a b` becomes `mv a b` in the folder `pkg`. */
function withoutGit(command: ShellCommand): ShellCommand {
  const { program, words, folder } = command
  if (program !== 'git') return command
  if (words[0] === '-C') return withoutGit({ ...command, folder: pathFrom(folder, words[1]), words: words.slice(2) })
  return { ...command, program: words[0] ?? '', words: words.slice(1) }
}

function listChanged(given: ShellCommand): string[] {
  const command = withoutGit(given)
  const named = MOVES_FILES.test(command.program) || editsInPlace(command) ? operandsOf(command) : []
  return [
    ...named.flatMap((word) => pathFrom(command.folder, word.replace(/[^/]*[*?].*/, '') || undefined) ?? []),
    ...given.outputs.flatMap((word) => pathFrom(given.folder, word) ?? []),
  ]
}
