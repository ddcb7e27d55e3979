// Matches paths against globs. Only `*`, `**` and `?` are special, since braces have already been expanded. A glob that
// ends in a plain name also matches everything in a folder of that name.
import { picomatch } from '../model/libraries.ts'
import { groupBy, lazy } from '../model/maps.ts'
import { foldersAbove, isWithin } from '../model/paths.ts'
import { hasWildcard, readScope } from './globs.ts'

export type PathTest = (file: string) => boolean

/** The literal parts of a glob, which every matching path contains in that order: `src/*.ts` gives `src/` and `.ts`. */
const literalsOf = (glob: string): string[] => glob.split(/\*\*\/|[*?]+/).filter(Boolean)

export function compileGlob(glob: string): PathTest {
  if (!hasWildcard(glob)) return (file) => isWithin(file, glob)
  const folder = glob.replace(/(?<=\/)\*\*$/, '')
  if (!hasWildcard(folder)) return (file) => file.startsWith(folder)
  // Brackets and parentheses are plain characters, as in `app/(shop)/[id]`.
  const escaped = glob
    .replace(/[!"$()+@[\]^{|}]/g, '\\$&')
    // Only a whole segment of `**` may cross folders. picomatch 4.0 lets `**.js` do so too, so that becomes `*.js`.
    .replace(/[^/]+/g, (segment) => (segment === '**' ? segment : segment.replace(/\*+/g, '*')))
    .replace(/\/\*\*$/, '/**/*')
  const mayBeFolder = !hasWildcard(glob.slice(glob.lastIndexOf('/') + 1))
  const pattern = lazy(() => picomatch().makeRe(mayBeFolder ? `${escaped}/**` : escaped, { dot: true, flags: 's' }))

  // Two cheap tests reject most paths first. That avoids compiling the pattern, and its slow backtracking over many
  // stars.
  const literals = literalsOf(glob)
  const ending = mayBeFolder ? '' : /[^*?]*$/.exec(glob)![0]
  return (file) => file.endsWith(ending) && holdsInOrder(file, literals) && pattern().test(file)
}

function holdsInOrder(text: string, parts: string[]): boolean {
  let from = 0
  for (const part of parts) {
    const at = text.indexOf(part, from)
    if (at < 0) return false
    from = at + part.length
  }
  return true
}

type GlobIndex = (file: string) => string[]

/**
 * Finds which of many globs match a path without trying them all. The globs are grouped by the folders before their
 * first wildcard, and only the groups on the way to the path are tried.
 */
export function indexGlobs(globs: string[]): GlobIndex {
  const groups = groupBy(globs, (glob) => glob.replace(/(^|\/)[^/]*[*?].*/s, ''))
  const byStart = new Map([...groups].map(([start, group]) => [start, lazy(() => indexByTrigram(group))]))
  return (file) => {
    const found: string[] = []
    for (const path of foldersAbove(file).concat('', file)) {
      const match = byStart.get(path)
      if (match) found.push(...match()(file))
    }
    return found
  }
}

/** Fewer globs than this are simply all tried. A guess. */
const MIN_INDEXED_GLOBS = 10

/** Indexes globs with the same start by their rarest trigram, so each is tried only on paths that contain it. */
function indexByTrigram(globs: string[]): GlobIndex {
  const entries = globs.map((glob) => ({ glob, test: compileGlob(glob) }))
  const matching = (candidates: typeof entries, file: string) =>
    candidates.filter(({ test }) => test(file)).map(({ glob }) => glob)
  if (globs.length < MIN_INDEXED_GLOBS) return (file) => matching(entries, file)

  const trigramsIn = (glob: string) => literalsOf(glob).flatMap(trigramsOf)
  const uses = groupBy(globs.flatMap(trigramsIn), (trigram) => trigram)
  const byRarity = (a: string, b: string) => uses.get(a)!.length - uses.get(b)!.length
  const byTrigram = groupBy(entries, ({ glob }) => trigramsIn(glob).sort(byRarity)[0] ?? '')
  return (file) =>
    matching(
      [...new Set(['', ...trigramsOf(file)])].flatMap((trigram) => byTrigram.get(trigram) ?? []),
      file,
    )
}

/** Every run of three characters: `loans` gives `loa`, `oan` and `ans`. */
const trigramsOf = (text: string): string[] =>
  Array.from({ length: text.length - 2 }, (_, start) => text.slice(start, start + 3))

/** Whether a file is among those that a list of `paths` entries describes. */
export function compilePatterns(patterns: string[]): PathTest {
  if (patterns.length === 0) return () => false
  const scopes = patterns.map((value) => readScope({ value, line: 1, column: 1 }))
  const [included, excluded] = [false, true].map((negated) =>
    indexGlobs(scopes.flatMap((scope) => (scope.negated === negated ? scope.globs : []))),
  )
  return (file) => included!(file).length > 0 && excluded!(file).length === 0
}
