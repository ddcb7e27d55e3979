// What a fenced code block names. Most of an example is made up, so only what must be real counts: the imports of a
// script, and the commands and paths in a shell session or a folder tree.
import { findCommands, findFlags, findIdentifiers, findPaths, type Found, shift } from './words.ts'

const SCRIPT = /^(?:[cm]?[jt]sx?|javascript|typescript|vue|svelte|astro)$/
const SHELL = /^(?:sh|bash|zsh|shell|shell-?session|console|terminal|powershell)$/
const PLAIN = /^(?:|text|txt|plain|plaintext|tree)$/

const IMPORT =
  /^[ \t>]*import\s+(?:type\s+)?(?:\w+\s*,?\s*)?(?:\{([^{}]{0,2000})\}\s*)?(?:from\s*)?['"]([@\w][^'"\s]*)['"]/dgm
/** In a list of imports, each name before any `as`. */
const IMPORTED_NAME = /(?<=(?:^|,)\s{0,99}(?:type )?)(?!type )[A-Za-z_$][\w$]*/g

/** A drawing of a tool's dot-folder, or of bare files of settings, often shows the reader's project. */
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
  [...code.matchAll(/(?<!\S)[A-Z][A-Z\d_]+(?==)/g)].flatMap(({ 0: name, index }) => shift(findIdentifiers(name), index))
