import type { Entry, Scope } from '../model/artifact.ts'
import { braceExpansion } from '../model/libraries.ts'
import { LIMITS } from '../model/limits.ts'
import { LimitError } from './yaml-node.ts'

/** Linux's `PATH_MAX`. */
const MAX_GLOB_LENGTH = 4096

/** A path as typed, made root-relative: `.\src\a.ts` and `/src/a.ts` are `src/a.ts`. */
export function normalizePath(path: string): string {
  // In `app\[id]` the backslash is Windows'; in `app/\[id]` and `\[id\]` it escapes the bracket.
  const hasEscapes = /\/\\[[(]|\\[\])]/.test(path)
  return (hasEscapes ? path.replace(/\\(?=[[\]()])/g, '') : path).replace(/[\\/]+/g, '/').replace(/^(\.?\/)+|^\.$/, '')
}

export const hasWildcard = (glob: string): boolean => /[*?]/.test(glob)

/** Reads one entry of `paths`. */
export function readScope(entry: Entry): Scope {
  if (entry.value.length > MAX_GLOB_LENGTH) throw new LimitError(entry, 'This glob is over 4,096 characters long')
  const negated = entry.value.startsWith('!')
  const pattern = normalizePath(entry.value.slice(Number(negated)).trim()) || '**'
  const globs = expandBraces(pattern)
  if (!globs) throw new LimitError(entry, `This glob expands to over ${LIMITS.globPatterns} patterns`)
  return {
    ...entry,
    value: (negated ? '!' : '') + pattern,
    negated,
    globs: globs.map(normalizePath).map(resolveTrailingSlash),
  }
}

/** Resolves a trailing slash: `src/` becomes `src`, and `test-?/` becomes `test-?/**`, to match the files in it. */
function resolveTrailingSlash(glob: string): string {
  if (!glob.endsWith('/')) return glob || '**'
  return hasWildcard(glob) ? `${glob}**` : glob.slice(0, -1)
}

/**
 * Expands `{a,b}`, ignoring spaces around the parts. Braces without a comma are literal. Returns undefined if there
 * would be too many patterns.
 */
function expandBraces(pattern: string): string[] | undefined {
  const groups = /\{[^,]*,.*\}/
  if (!groups.test(pattern)) return [pattern]
  // brace-expansion 5.1 follows Bash (see its README): it expands `{1..3}`, and leaves `${a,b}` alone. Escaping the
  // dots prevents the first, and a NUL between `$` and `{` the second.
  const escaped = pattern
    .replace(groups, (text) => text.replace(/\s*([{,}])\s*/g, '$1'))
    .replaceAll('.', '\\.')
    .replaceAll('$', '$\0')
  const globs = braceExpansion().expand(escaped, { max: LIMITS.globPatterns + 1 })
  return globs.length > LIMITS.globPatterns ? undefined : [...new Set(globs.map((glob) => glob.replaceAll('\0', '')))]
}
