// Which words have the shape of a path, an identifier or a command. Whether they name anything is decided later.
import type { Mention } from '../../model/mention.ts'

/** A mention, with its offset in the block instead of a line and column. */
export interface Found extends Pick<Mention, 'kind' | 'text' | 'owner' | 'isElsewhere'> {
  at: number
  label?: { text: string; at: number }
}

export const shiftOffsets = (found: Found[], by: number): Found[] => found.map((one) => ({ ...one, at: one.at + by }))

/** Brackets within a word belong to it, as in `app/(shop)/[id]/page.tsx`. */
const WORD = /[^\s"'`“”‘’,;|=]{1,300}/g
const PATH = /^(?:\.{1,2}\/)*\/?(?:[\p{L}\p{N}_.@$+()[\]-]+\/)*[\p{L}\p{N}_.@$+[\]-]*$/u
const FILE_NAME = /(?:^|\/)(?:\.[a-z][\w.-]+|[^/]*[\p{L}\p{N}\]]\.[a-z][a-z\d]{0,9}|[A-Z][a-z]+file)$/u

export const isFileName = (path: string): boolean => FILE_NAME.test(path)

/**
 * Finds the words that look like paths. A glob is cut to the folder before its first wildcard, and a trailing `:line`
 * or `#symbol` is dropped.
 */
export function findPaths(text: string): Found[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }): Found | [] => {
    // An `@` before a file is an import, in CLAUDE.md and GEMINI.md.
    const [opening] = /^(?:[(<[*]+(?![^)\]]*[)\]][/.]\w))?(?:@(?=[^/]\S*\.\w+\W*$))?/.exec(word)!
    const path = word
      .slice(opening.length)
      .replace(opening.includes('*') ? /\*+\W*$/ : /$/, '')
      .replace(/(?<=\/)[^/]*[*{<].*|(?<=\w)[#:](?!\/).*/, '')
      .replace(/[.!?:)>*]+$/, '')
    const isPath = PATH.test(path) && /\p{L}{2}/u.test(path) && (path.includes('/', 1) || isFileName(path))
    return isPath ? { kind: 'path', text: path, at: index + opening.length } : []
  })
}

/** camelCase, PascalCase of several words, or snake_case in either letter case. A single word could be English. */
export const isCodeName = (name: string): boolean => name.length > 4 && /[a-z\d][A-Z]|[^\W_]_[^\W_]/.test(name)

export const findFlags = (text: string): Found[] =>
  Array.from(text.matchAll(/(?<![\w-])--[a-z][a-z\d]+(?:-[a-z\d]+)*(?![\w*<{-])/g), ({ 0: flag, index }) => ({
    kind: 'identifier',
    text: flag,
    at: index,
  }))

/** Not a part of a path, a file's name, a hyphenated word, or a pattern such as `APP_*`. */
const IDENTIFIER = /(?<![\w/<{*-])[A-Za-z_]\w{0,99}(?![\w/*-]|\.[a-z]{1,4}(?![\w(.]))/g

export const findIdentifiers = (text: string): Found[] =>
  [...text.matchAll(IDENTIFIER)].flatMap(({ 0: name, index }): Found | [] =>
    isCodeName(name) && !name.endsWith('_') ? { kind: 'identifier', text: name, at: index } : [],
  )

/** The package managers' own commands: `pnpm install` runs no script, while `pnpm test` does. */
const BUILT_IN =
  /^(?:add|audit|bin|cache|config|create|dedupe|deploy|dlx|env|exec|fetch|global|i|import|info|init|install|link|list|login|ls|outdated|pack|patch|prune|publish|rebuild|remove|run|set|setup|store|uninstall|unlink|up|update|upgrade|version|why|workspaces?)$/

const OPTIONS = '(?: +(?:(?:--filter|-F|--prefix|--dir|--cwd|-C|--workspace|workspace) +\\S+|-[\\w=@/.*-]+)){0,4}'
const NAME = ' +([a-zA-Z][\\w:.-]*\\w)(?![\\w:.=/<{*$-])'

/** The pattern that comes before a command's name, by the kind of file that defines the command. */
const COMMANDS = {
  script: `(?:(?:npm|pnpm|yarn|bun)${OPTIONS} +run(?:-script)?|pnpm|yarn)${OPTIONS}`,
  make: `make${OPTIONS}`,
  just: 'just',
  task: 'task',
}
export type CommandKind = keyof typeof COMMANDS

/** A command starts a line, or follows a prompt, an operator or variables. */
const COMMAND_PATTERNS = Object.entries(COMMANDS).map(
  ([owner, tool]) => [owner, new RegExp(`(?<=(?:^|[$>&;|(]|\\w=\\S{1,99} ) {0,9})${tool}${NAME}`, 'gm')] as const,
)

export const findCommands = (text: string): Found[] =>
  COMMAND_PATTERNS.flatMap(([owner, pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ 0: all, 1: name = '', index }): Found | [] =>
      owner === 'script' && !/ run/.test(all) && BUILT_IN.test(name)
        ? []
        : {
            kind: 'command',
            text: name,
            owner,
            at: index + all.length - name.length,
            ...((/ -| workspace /.test(all) || /\bcd /.test(text)) && { isElsewhere: true }),
          },
    ),
  )
