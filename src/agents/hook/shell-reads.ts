// The files that a shell command prints or changes. Codex has no other way to read one.
import type { HookInput } from './input.ts'

const PRINTS_FILES = /^(?:cat|sed|head|tail|nl|bat|less|more|type|get-content|gc)$/i
const CHANGES_FILES = /^(?:rm|rmdir|mv|unlink|remove-item|move-item|rename-item)$/i
const WORD = /"([^"]*)"|'([^']*)'|([;|&\n])|([^\s"';|&]+)/g
const SED_LINES = /^(\d+),(\d+)p$/

function splitCommands(command: string): string[][] {
  const commands: string[][] = [[]]
  for (const [, double, single, separator, plain] of command.matchAll(WORD)) {
    if (separator) commands.push([])
    else commands.at(-1)!.push((double ?? single ?? plain)!)
  }
  return commands
}

/** The words that may be files or folders which a command removes, moves or edits in place. A glob stands for its folder. */
export const listChangedPaths = (command: string): string[] =>
  splitCommands(command).flatMap((all) => {
    const [program = '', ...words] = all[0] === 'git' ? all.slice(1) : all
    const isInPlace = /^(sed|perl)$/.test(program) && words.some((word) => /^-\w*i/.test(word))
    const named =
      CHANGES_FILES.test(program) || isInPlace ? words : words.filter((_, at) => /^>>?$/.test(words[at - 1] ?? ''))
    return named.flatMap((word) => (word.startsWith('-') ? [] : word.replace(/[^/]*[*?].*/, '') || []))
  })

/** A call for each word that may be a file which a command prints. It goes by the look of the command, and runs nothing. */
export function toReadCalls(input: HookInput, command: string): HookInput[] {
  return splitCommands(command).flatMap(([program = '', ...words]) => {
    const isWriting = words.some((word) => /^(>|-i)/.test(word))
    if (!PRINTS_FILES.test(program) || isWriting) return []
    const [, from, to] = words.map((word) => SED_LINES.exec(word)).find(Boolean) ?? []
    const lines = from ? { offset: Number(from), limit: Number(to) - Number(from) + 1 } : {}
    return words
      .filter((word) => /^[^-].*[./]|^[A-Z]/.test(word))
      .map((file_path) => ({ ...input, tool_input: { file_path, ...lines } }))
  })
}
