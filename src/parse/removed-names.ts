// Finds the names whose definition a diff removes. A name that the code only used is left out, since it may belong to a
// dependency.
import { lazy } from '../model/maps.ts'
import { commandKindOf, findDefinedCommands } from './commands.ts'
import { isCodeName } from './mentions/words.ts'
import type { Hunk } from './patch.ts'
import { nameDeclaredBy } from './symbols.ts'

/** `key` comes from `nameKey`. `now` is the likely new name: the one that replaced it on an otherwise equal line. */
export type RemovedName = [key: string, file: string, now?: string]

/** Keeps a script called `build` apart from a function of that name. */
export const nameKey = (name: string, commandKind?: string): string => (commandKind ? `${commandKind} ${name}` : name)

/** Longer lines are skipped: they are probably generated. A guess. */
const MAX_LINE_LENGTH = 200
const LOCAL_VARIABLE = /^\s+(?:const|let|var|val) /
/** `timeout: 5` may be an option that is passed to a dependency, while a field with a type is the project's own. */
const PROPERTY = /^\s*\w+: /
const FIELDS = [
  /^\s+(?:pub |readonly )?(\w+)(?:\?: |: (?:string|number|boolean|str|int|bool|float)\b|: z\.)/,
  // A constant or a setting in Python, and a field of a model.
  /^(\w+) *(?::[^=]+)?= /,
  /^ {4}(\w+) = \w+\.\w*(?:Field|Key|Column)\(/,
  /^macro_rules! (\w+)/,
  // A field of a struct in Go, or a constant in a group.
  /^\t([A-Z]\w+) +[\w*[=]/,
]

function nameDefinedBy(line: string): string | undefined {
  const field = FIELDS.map((pattern) => pattern.exec(line)?.[1]).find(Boolean)
  return field ?? (LOCAL_VARIABLE.test(line) || PROPERTY.test(line) ? undefined : nameDeclaredBy(line.trim()))
}

const VARIABLE =
  /(?:\b(?:get|lookup)?env(?:iron|::var)?(?:\.get|\.[a-z]+(?=\())?(?:\.|[([]\s*["'])|= ["'])([A-Z][A-Z\d]*_\w+)/gi
const FLAGS = [
  /(?:[oO]ption\(|add_argument\(|case |argv?s?\.includes\()\s*["'](?:-\w["']?, ["']?)?--([a-z][a-z\d-]+)/g,
  // Go's `flag` and cobra.
  /[Ff]lags?(?:\(\))?\.[A-Z]\w+\(\s*(?:&[\w.]+,\s*)?"([a-z][a-z\d-]+)"/g,
]

function findDefinedNames(lines: string[]): string[] {
  const short = lines.filter(({ length }) => length <= MAX_LINE_LENGTH)
  const text = short.join('\n')
  const variables = Array.from(text.matchAll(VARIABLE), ([, name]) => name!).filter(
    (name) => name === name.toUpperCase(),
  )
  const declared = short.flatMap((line) => (isCodeName(line) && nameDefinedBy(line)) || [])
  const flags = FLAGS.flatMap((pattern) => Array.from(text.matchAll(pattern), ([, name]) => `--${name}`))
  return [...declared.filter(isCodeName), ...variables, ...flags]
}

export function findRemovedNames(file: string, hunks: Hunk[]): RemovedName[] {
  const kind = commandKindOf(file)
  const namesIn = (lines: string[]) => (kind ? findDefinedCommands(kind, lines.join('\n')) : findDefinedNames(lines))
  const added = hunks.flatMap((hunk) => hunk.added).join('\n')
  const keptCommands = kind && new Set(namesIn([added]))
  const keptWords = new Set(added.match(/[\w-]+/g))
  const removedWords = lazy(() => new Set(hunks.flatMap(({ removed }) => removed.join('\n').match(/[\w:-]+/g) ?? [])))
  return hunks.flatMap((hunk) =>
    [...new Set(namesIn(hunk.removed))].flatMap((name): RemovedName[] => {
      if ((keptCommands ?? keptWords).has(name)) return []
      const line = hunk.removed.find((removed) => namesIn([removed]).includes(name))
      // A diff may pair a removed function with the one below it. That one's name is then among the removed words too,
      // and is not a new name.
      const isRenamed = (other: string) =>
        !removedWords().has(other) &&
        hunk.added.includes(line!.replace(name.replace(/^--/, ''), other.replace(/^--/, '')))
      const now = line && hunk.added.length === hunk.removed.length ? namesIn(hunk.added).find(isRenamed) : undefined
      return [now ? [nameKey(name, kind), file, now] : [nameKey(name, kind), file]]
    }),
  )
}

/** For each kind of manifest, a line that declares a dependency. The first group is the package's name. */
const DEPENDENCY_LINES: [files: RegExp, line: RegExp][] = [
  [/package\.json$/, /^ +"((?!version"|node")[^"]+)": *"(?:[\d^~]|catalog:|npm:)/],
  [/go\.mod$/, /^(?:require)?\s+(\S+) v\S+$/],
  [/(pyproject|Cargo)\.toml$/, /^ *"?((?!version )[\w-]+)(?:\[.*\])?(?: *[>~=]=|",| = (?:"[\d^]|\{ version))/],
]

export function addsDependency(file: string, hunks: Hunk[]): boolean {
  const [, pattern] = DEPENDENCY_LINES.find(([files]) => files.test(file)) ?? []
  if (!pattern) return false
  const earlier = new Set(hunks.flatMap(({ removed }) => removed.map((line) => pattern.exec(line)?.[1])))
  return hunks.some(({ added }) => added.some((line) => pattern.test(line) && !earlier.has(pattern.exec(line)![1])))
}
