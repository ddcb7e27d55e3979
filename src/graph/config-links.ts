// The config's `links`. Each target counts as an annotation at the top of every file that the entry's paths describe.
import type { Annotation } from '../model/annotation.ts'
import type { Scope } from '../model/artifact.ts'
import type { ConfigLink } from '../model/config.ts'
import { append, getOrCreate } from '../model/maps.ts'
import type { ResolvedConfigLink } from './graph.ts'
import type { GlobTable } from './scopes.ts'
import type { Resolve } from './targets.ts'

/** Resolves each target of each entry. A path in a target is relative to the root, even if it starts with `./`. */
export const resolveConfigLinks = (links: ConfigLink[], resolve: Resolve): ResolvedConfigLink[] =>
  links.flatMap(({ paths, specs }) =>
    specs.map(({ value, line, column }) => {
      const annotation: Annotation = {
        ...{ tag: 'spec', target: value, ifUnresolved: 'error' },
        ...{ line: 1, column: 1, symbol: null, inConfig: { line, column } },
      }
      return { paths, annotation, found: resolve(value, '') }
    }),
  )

/**
 * Returns a function that gives a file's links, in the config's order and each target once. The file need not exist.
 */
export function matchConfigLinks(
  links: ResolvedConfigLink[],
  table: GlobTable,
): (file: string) => ResolvedConfigLink[] {
  if (links.length === 0) return () => links
  const positionsByGlob = new Map<string, number[]>()
  for (const [position, { paths }] of links.entries()) {
    for (const glob of paths.flatMap(({ globs }) => globs)) append(positionsByGlob, glob, position)
  }

  function listLinks(matching: Set<string>): ResolvedConfigLink[] {
    const excludes = ({ negated, globs }: Scope) => negated && globs.some((glob) => matching.has(glob))
    const byTarget = new Map<string, ResolvedConfigLink>()
    for (const position of [...matching].flatMap((glob) => positionsByGlob.get(glob) ?? []).sort((a, b) => a - b)) {
      const link = links[position]!
      if (!link.paths.some(excludes)) getOrCreate(byTarget, link.annotation.target, () => link)
    }
    return [...byTarget.values()]
  }

  const lists = new Map<Set<string>, ResolvedConfigLink[]>()
  return (file) => {
    const matching = table.globsMatching(file)
    return getOrCreate(lists, matching, () => listLinks(matching))
  }
}
