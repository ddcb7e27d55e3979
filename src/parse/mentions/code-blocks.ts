// Finds the mentions in a fenced code block. Most names in an example are made up, so only those that must be real
// count: the imports of a script, and the commands, paths, flags and variables in a shell session or a folder tree.
import { findCommands, findFlags, findIdentifiers, findPaths, type Found, shiftOffsets } from './words.ts'

const SCRIPT = /^(?:[cm]?[jt]sx?|javascript|typescript|vue|svelte|astro)$/
const SHELL = /^(?:sh|bash|zsh|shell|shell-?session|console|terminal|powershell)$/
const PLAIN = /^(?:|text|txt|plain|plaintext|tree)$/

const IMPORT =
  /^[ \t>]*import\s+(?:type\s+)?(?:\w+\s*,?\s*)?(?:\{([^{}]{0,2000})\}\s*)?(?:from\s*)?['"]([@\w][^'"\s]*)['"]/dgm
/** In a list of imports, each name before any `as`. */
const IMPORTED_NAME = /(?<=(?:^|,)\s{0,99}(?:type )?)(?!type )[A-Za-z_$][\w$]*/g

/**
 * False for a dot-folder or a bare config or Markdown file: in a folder tree, those often show the reader's project.
 */
const isOwnPath = ({ text }: Found): boolean => !/^\.\w|^[^/]*\.(md|ya?ml|json|toml)$/.test(text)

export function findInCodeBlock(code: string, language: string): Found[] {
  if (SCRIPT.test(language)) return findImports(code)
  if (PLAIN.test(language)) return [...findCommands(code), ...findPaths(code).filter(isOwnPath)]
  return SHELL.test(language)
    ? [...findCommands(code), ...findPaths(code), ...findFlags(code), ...findVariables(code)]
    : []
}

function findImports(code: string): Found[] {
  return [...code.matchAll(IMPORT)].flatMap(({ 1: list = '', 2: module = '', indices }): Found[] => {
    const names = [...list.replace(/\/\/.*/g, (comment) => ' '.repeat(comment.length)).matchAll(IMPORTED_NAME)]
    return [
      { kind: 'import', text: module, at: indices![2]![0] },
      ...names.map(({ 0: text, index }): Found => ({
        kind: 'import',
        text,
        owner: module,
        at: indices![1]![0] + index,
      })),
    ]
  })
}

/** The environment variables that are set for a command. */
const findVariables = (code: string): Found[] =>
  [...code.matchAll(/(?<!\S)[A-Z][A-Z\d_]+(?==)/g)].flatMap(({ 0: name, index }) =>
    shiftOffsets(findIdentifiers(name), index),
  )
