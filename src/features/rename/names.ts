// The data that describes a rename, and functions that apply it to paths, IDs and the resolver.
import type { Graph } from '../../graph/graph.ts'
import { createResolver, idKey, type Resolve } from '../../graph/targets.ts'
import type { Artifact, Section } from '../../model/artifact.ts'
import type { Source } from '../../model/config.ts'
import type { TextEdit } from '../../model/diagnostic.ts'
import { type Change, isWithin } from '../../model/paths.ts'
import { opaqueDocument } from '../../parse/artifact.ts'

export interface Names {
  ids: Change[]
  /** Files and folders, in the order in which they move. */
  paths: Change[]
}

export interface SectionChange {
  artifact: Artifact
  /** The artifact afterwards. Its sections are in the same order. */
  after: Artifact
  /**
   * The new section name for a link that uses `label`, or undefined to keep it. `section` is undefined if the link is
   * dead.
   */
  relabel(label: string, section: Section | undefined): string | undefined
}

export interface Renaming extends Change {
  kind: 'id' | 'section' | 'document' | 'folder'
  /** `pending` is still to be renamed. `done` has already been renamed by hand, but its links have not. */
  pending: Names
  done: Names
  section?: SectionChange
  /** The edits to where the name is declared: an `id` field, a heading or an anchor. */
  edits: TextEdit[]
}

export const NO_NAMES: Names = { ids: [], paths: [] }

export const renamePath = ({ paths }: Names, path: string): string =>
  paths.reduce((now, { from, to }) => (isWithin(now, from) ? to + now.slice(from.length) : now), path)

/** All that moves, whether it has already or not. */
export const allMoves = ({ done, pending }: Renaming): Names => ({ ids: [], paths: [...done.paths, ...pending.paths] })

export const renameId = ({ ids }: Names, id: string): string =>
  ids.find(({ from }) => idKey(from) === idKey(id))?.to ?? id

export function reverse({ ids, paths }: Names): Names {
  const swap = (changes: Change[]) => changes.map(({ from, to }) => ({ from: to, to: from })).reverse()
  return { ids: swap(ids), paths: swap(paths) }
}

/** A source moves with its folder. */
export const renameSources = (names: Names, sources: Source[]): Source[] =>
  sources.map((source) => ({ ...source, path: renamePath(names, source.path) }))

/** Resolves targets as if these names had changed. It tells which file a target names, not which section. */
export function resolveAsIf(graph: Graph, names: Names, section?: SectionChange): Resolve {
  const files = new Set(graph.files.map((file) => renamePath(names, file)))
  const artifacts = graph.artifacts
    .filter(({ type, preset }) => type !== 'doc' || preset)
    .map((old): Artifact => {
      const { aliases, amends, ...artifact } = old === section?.artifact ? section.after : old
      const file = renamePath(names, old.file)
      const id = old.id === old.file ? file : renameId(names, old.id)
      // `aliases` and `amends` are derived from the ID and the path, so they are dropped where those make them untrue.
      return {
        ...{ ...artifact, file, id },
        ...(id === old.id && file === old.file && { aliases }),
        ...(amends && (file === old.file || file.includes(`/${amends.id}/`)) && { amends }),
      }
    })
  return createResolver(artifacts, { ...graph.documents, has: (file) => files.has(file), read: opaqueDocument })
}
