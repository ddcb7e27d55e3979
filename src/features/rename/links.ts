// The edits that keep every link on its target through a rename.
import posix from 'node:path/posix'
import { aliasKey } from '../../graph/aliases.ts'
import type { Graph } from '../../graph/graph.ts'
import { idKey, isRelative, type Resolution, type ResolvedArtifact, toPath } from '../../graph/targets.ts'
import { listWrittenLinks, type WrittenLink } from '../../graph/written-links.ts'
import { type Artifact, isMarkdown, type Scope } from '../../model/artifact.ts'
import { placeIn, type TextEdit } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { isWithin } from '../../model/paths.ts'
import { isRequirementId } from '../../parse/section-names.ts'
import { isPresetFile } from '../../sources/presets.ts'
import type { RenameInput } from './interpret.ts'
import {
  allMoves,
  type Names,
  renameId,
  renamePath,
  renameSources,
  type Renaming,
  resolveAsIf,
  reverse,
  type SectionChange,
} from './names.ts'

const isOurs = ({ external }: Artifact): boolean => !external

export function rewriteLinks(input: RenameInput, renaming: Renaming): TextEdit[] {
  const { graph } = input
  // `superseded_by` is skipped: in an ADR it is parsed from a sentence, which is left for its author to change.
  const links = listWrittenLinks(graph).filter(
    ({ from, under }) => (!from || isOurs(from)) && under !== 'superseded_by',
  )
  const retarget = createRetargeter(input, renaming)
  return [
    ...links.map((link) => ({ ...placeIn(link.at.file, link.at), from: link.value, to: retarget(link) })),
    ...graph.artifacts.filter(isOurs).flatMap((artifact) => rewritePaths(graph, artifact, renaming)),
  ].filter(({ from, to }) => from !== to)
}

function createRetargeter({ graph, sources }: RenameInput, renaming: Renaming): (link: WrittenLink) => string {
  const { pending, done, section } = renaming
  const movedSources = renameSources(allMoves(renaming), sources)
  const undone = reverse(done)
  const before = resolveAsIf(graph, undone)
  const after = resolveAsIf(graph, pending, section)

  function respell(value: string, found: ResolvedArtifact, file: string, linkingFile: string): string {
    const { artifact, head, label } = found
    const newLabel = label && artifact === section?.artifact && section.relabel(label, found.section)
    const rest = newLabel ? value.charAt(head.length) + newLabel : value.slice(head.length)
    const id = renameId(pending, renameId(done, artifact.id))
    if (artifact.id !== artifact.file && idKey(head) === idKey(artifact.id)) {
      return (id === artifact.id ? head : id) + rest
    }
    const isAlias = artifact.aliases?.some((alias) => aliasKey(alias) === aliasKey(head))
    const names = (target: string) => fileOf(after(target, linkingFile)) === file
    const spellings = [head, ...(isAlias ? [id] : []), ...spellPath(head, file, linkingFile)]
    return (spellings.find((spelling) => names(spelling + rest)) ?? head) + rest
  }

  return ({ at, base, value, found: now }) => {
    // A link that is dead now may have worked before a rename by hand, so it is resolved as if that were undone.
    const found = now.kind === 'none' ? before(value, renamePath(undone, base)) : now
    if (found.kind !== 'artifact') return value
    const file = renamePath(pending, found === now ? found.artifact.file : renamePath(done, found.artifact.file))
    const linkingFile = renamePath(pending, base)
    if (!found.head) {
      // A bare requirement ID resolves only in a source's documents. If the file leaves all sources, the path is added.
      const isUnread = found.artifact.type === 'doc' && !movedSources.some((source) => isPresetFile(source, file))
      return isUnread ? `${spellPath(file, file, linkingFile)[0]}#${value}` : respellRequirement(value, found, section)
    }
    const target = respell(value, found, file, linkingFile)
    const reached = fileOf(after(target, linkingFile))
    if (reached === file) return target
    throw new ContextiaError(`After this rename, ${target} would name ${reached ?? 'nothing'} instead of ${file}.`, at)
  }
}

/** A bare requirement ID does not name its file, so it changes only when its section is renamed. */
function respellRequirement(id: string, { artifact, section }: ResolvedArtifact, change?: SectionChange): string {
  const name = artifact === change?.artifact && change.relabel(id, section)
  return !name ? id : isRequirementId(name) ? name : `${artifact.id}#${name}`
}

const fileOf = (found: Resolution): string | undefined => (found.kind === 'artifact' ? found.artifact.file : undefined)

/** The ways to write a path in `linkingFile`, starting with the one that is most like `old`. */
export function spellPath(old: string, file: string, linkingFile: string): string[] {
  const path = isRelative(old) ? relativeTo(linkingFile, file) : (old.startsWith('/') ? '/' : '') + file
  // These would end the word in a comment, or mean something in YAML.
  const escaped = path.replace(/[\s,#"'`]|(?<=[^/])\(|^[@[{&!%]/g, (char) =>
    char < '\x80' ? `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}` : encodeURIComponent(char),
  )
  const short = isMarkdown(old) ? [] : [escaped.replace(/\.(md|markdown)$/i, '')]
  return [...short, escaped].map((spelling) => (old.includes('\\') ? spelling.replaceAll('/', '\\') : spelling))
}

function relativeTo(linkingFile: string, file: string): string {
  const path = posix.relative(`/${posix.dirname(linkingFile)}`, `/${file}`)
  return isRelative(path) ? path : `./${path}`
}

/** The edits to the entries of a list of paths in `file` that are at or below a path that moves. */
export const rewriteScopes = (file: string, scopes: Scope[], moves: Names): TextEdit[] =>
  scopes.flatMap((scope) => {
    const value = scope.value.slice(Number(scope.negated))
    const move = moves.paths.find(({ from }) => isWithin(value, from))
    return move ? { ...placeIn(file, scope), from: move.from, to: renamePath(moves, move.from) } : []
  })

/** An artifact's `paths`, and the `path` of a reference. */
function rewritePaths(graph: Graph, { file, paths, path }: Artifact, renaming: Renaming): TextEdit[] {
  const { pending, done } = renaming
  const all = allMoves(renaming)
  const edits = rewriteScopes(
    file,
    paths.filter(({ isImplied }) => !isImplied),
    all,
  )
  if (!path) return edits

  const from = path.value.split('#')[0]!
  const linkingFile = renamePath(pending, file)
  const written = toPath(from, file)
  // If the reference has already been moved by hand, a relative path that is now dead was written for its old folder.
  const isLost = !graph.documents.has(written) && /missing|outside/.test(graph.documents.whyAbsent(written))
  const target = renamePath(all, isLost ? toPath(from, renamePath(reverse(done), file)) : written)
  const to = toPath(from, linkingFile) === target ? from : isRelative(from) ? relativeTo(linkingFile, target) : target
  // The parser drops a leading `./` from a reference's `path`, so such a path is written relative to the root instead.
  return [...edits, { ...placeIn(file, path), from, to: to === from || !to.startsWith('./') ? to : target }]
}
