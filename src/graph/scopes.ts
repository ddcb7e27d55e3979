// Which `paths` match which files. Many artifacts share a glob and many files match the same globs, so the work is
// done once for each distinct glob and each distinct set of them.
import { type Artifact, KINDS, type Scope } from '../model/artifact.ts'
import type { ConfigLink } from '../model/config.ts'
import { append, getOrCreate, lazy, memoize } from '../model/maps.ts'
import { indexGlobs } from '../parse/glob-matching.ts'

/** An artifact that governs a file by its `paths`, and the first entry of those that matches. */
export interface PathMatch {
  to: Artifact
  section?: undefined
  scope: Scope
}

export interface Scopes {
  /** The artifacts that govern a file, which need not exist. Files that match the same globs get the very same list. */
  matchesFor(file: string): PathMatch[]
  /** Whether one entry of `paths` matches a file. A leading `!` is disregarded. */
  matches(scope: Scope, file: string): boolean
  /** Whether some entry of an artifact's `paths` matches a file, and no negated entry does. */
  covers(artifact: Artifact, file: string): boolean
  /** The project's files of which `matches`, or `covers`, is true. */
  filesMatching(scope: Scope): string[]
  filesOf(artifact: Artifact): string[]
  table: GlobTable
}

/** Which globs match which files. It refers to no artifact, so it can be kept until the globs or the files change. */
export interface GlobTable {
  files: string[]
  /** The globs, joined. */
  key: string
  /** Files that match the same globs get the very same set. */
  globsMatching: (file: string) => Set<string>
  filesMatching(glob: string): string[]
}

export function matchScopes(artifacts: Artifact[], links: ConfigLink[], files: string[], earlier?: GlobTable): Scopes {
  const globsOf = ({ paths }: Artifact | ConfigLink) => paths.flatMap(({ globs }) => globs)
  const table = tabulateGlobs([...new Set([...artifacts, ...links].flatMap(globsOf))], files, earlier)

  const order = new Map(artifacts.map((artifact, index) => [artifact, index]))
  const governorsByGlob = new Map<string, Artifact[]>()
  for (const artifact of artifacts.filter(({ type }) => KINDS[type].governs)) {
    for (const glob of globsOf(artifact)) append(governorsByGlob, glob, artifact)
  }

  function matches({ globs }: Scope, file: string): boolean {
    const matching = table.globsMatching(file)
    return globs.some((glob) => matching.has(glob))
  }

  /** Nothing if no entry matches, or a negated one does. */
  function findScope(artifact: Artifact, file: string): Scope | undefined {
    const matching = order.has(artifact) ? artifact.paths.filter((scope) => matches(scope, file)) : []
    return matching.some(({ negated }) => negated) ? undefined : matching[0]
  }

  function listMatches(file: string): PathMatch[] {
    const candidates = new Set([...table.globsMatching(file)].flatMap((glob) => governorsByGlob.get(glob) ?? []))
    return [...candidates]
      .sort((a, b) => order.get(a)! - order.get(b)!)
      .flatMap((to) => {
        const scope = findScope(to, file)
        return scope ? { to, scope } : []
      })
  }

  const unions = new Map<string, string[]>()
  const filesMatchingAny = (globs: string[]) =>
    globs.length === 1
      ? table.filesMatching(globs[0]!)
      : getOrCreate(unions, globs.join('\0'), () =>
          [...new Set(globs.flatMap((glob) => table.filesMatching(glob)))].sort(),
        )

  const lists = new Map<Set<string>, PathMatch[]>()
  const covers = (artifact: Artifact, file: string) => findScope(artifact, file) !== undefined
  return {
    table,
    matches,
    covers,
    matchesFor: (file) => getOrCreate(lists, table.globsMatching(file), () => listMatches(file)),
    filesMatching: ({ globs }) => filesMatchingAny(globs),
    filesOf: (artifact) => filesMatchingAny(globsOf(artifact)).filter((file) => covers(artifact, file)),
  }
}

function tabulateGlobs(globs: string[], files: string[], earlier: GlobTable | undefined): GlobTable {
  const key = globs.join('\0')
  if (earlier?.files === files && earlier.key === key) return earlier

  // When a file is added or removed, the others still match the globs that they did.
  const globsMatching = earlier?.key === key ? earlier.globsMatching : createGlobMatcher(globs)
  const byGlob = lazy(() => {
    const lists = new Map<string, string[]>()
    for (const file of files) for (const glob of globsMatching(file)) append(lists, glob, file)
    return lists
  })
  return { files, key, globsMatching, filesMatching: (glob) => byGlob().get(glob) ?? [] }
}

function createGlobMatcher(globs: string[]): GlobTable['globsMatching'] {
  const match = indexGlobs(globs)
  const sets = new Map<string, Set<string>>()
  return memoize((file: string) => {
    const matching = match(file)
    return getOrCreate(sets, matching.join('\0'), () => new Set(matching))
  })
}
