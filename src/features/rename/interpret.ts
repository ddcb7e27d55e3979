// Works out what `rename OLD NEW` means: an ID, a section, a document or a folder; and whether the user has already
// renamed it by hand, so that only the links are left to update.
import posix from 'node:path/posix'
import type { Graph } from '../../graph/graph.ts'
import { createNearMisses } from '../../graph/near-misses.ts'
import { idKey } from '../../graph/targets.ts'
import { type Artifact, CONTEXTIA_FOLDER, isMarkdown } from '../../model/artifact.ts'
import type { Source } from '../../model/config.ts'
import { placeIn } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { type Change, isWithin, parentOf, stemOf } from '../../model/paths.ts'
import { didYouMean } from '../../model/wording.ts'
import { isArtifactName, parseArtifact } from '../../parse/artifact.ts'
import { isRequirementId } from '../../parse/section-names.ts'
import { isPresetFile, nameFiles, type NamesByFile } from '../../sources/presets.ts'
import { type Names, NO_NAMES, renamePath, renameSources, type Renaming, reverse } from './names.ts'
import { renameSection } from './section.ts'

export interface RenameInput {
  graph: Graph
  sources: Source[]
  /** Makes a path from the command line root-relative. */
  locate(path: string): string
}

/** An ID that needs no quoting or escaping in a comment, in YAML or, apart from slashes, in a file's name. */
const PLAIN_ID = /^(?!null$)[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_./-]*[\p{L}\p{M}\p{N}])?$/iu
const ODD_IN_PATH = /^!|[\p{Cc},#"'`*?:<>|{}\\]/u
const WORK_FOLDER = /^\.contextia\/work\/(?:active|archive|logs)\/([^/]+)(?=\/)/i

export function interpret(input: RenameInput, from: string, to: string): Renaming {
  const { graph } = input
  const withId = (id: string) =>
    graph.artifacts.find((artifact) => artifact.id !== artifact.file && idKey(artifact.id) === idKey(id))
  if (from === to) throw new ContextiaError('The old name and the new one are the same.')

  const artifact = withId(from)
  if (artifact) {
    const holder = withId(to)
    if (holder && holder !== artifact) throw new ContextiaError(`${holder.id} is already the ID of ${holder.file}.`)
    return changeId(input, artifact, to)
  }
  if (from.includes('#')) {
    const find = (head: string) => withId(head) ?? documentAt(graph, input.locate(head)) ?? ownerOf(graph, head)
    const [head = '', label = ''] = from.split(/#(.*)/)
    const owner = find(head)
    if (!owner) throw unknownName(graph, head)
    const hash = to.indexOf('#')
    if (hash > 0 && find(to.slice(0, hash)) !== owner) {
      throw new ContextiaError(`A section is renamed within its artifact. Write the new name as ${owner.id}#name.`)
    }
    const name = to.slice(hash + 1)
    // A requirement that a proposed change adds to a spec is renamed in that change's file.
    const holder = [label, name]
      .map((section) => graph.resolve(`${owner.amends?.id ?? owner.id}#${section}`, ''))
      .find((found) => found.kind === 'artifact' && found.section)
    const isByPath = owner.amends && idKey(owner.amends.id) !== idKey(head)
    return renameSection(graph, holder?.kind === 'artifact' && !isByPath ? holder.artifact : owner, label, name)
  }
  const definer = [from, to]
    .map((id) => isRequirementId(id) && graph.resolve(id, ''))
    .find((found) => found && found.kind === 'artifact' && found.section)
  if (definer && definer.kind === 'artifact') return renameSection(graph, definer.artifact, from, to.replace(/^#/, ''))
  const renamed = withId(to)
  const isPath = isMarkdown(from) || isThere(graph, input.locate(from))
  return renamed && !isPath ? followId(graph, from, renamed) : changePath(input, from, to)
}

export function unknownName(graph: Graph, name: string): ContextiaError {
  const guess = didYouMean(createNearMisses(graph).forTarget(name, name))
  return new ContextiaError(`${name} names no artifact, file or folder of this project.${guess ? ` ${guess}` : ''}`)
}

/** The artifact that a target names as a whole. */
function ownerOf(graph: Graph, target: string): Artifact | undefined {
  const found = graph.resolve(target, '')
  return found.kind === 'artifact' && found.label === undefined ? found.artifact : undefined
}

const documentAt = (graph: Graph, path: string): Artifact | undefined => ownerOf(graph, `./${path}`)

const isFolder = (graph: Graph, path: string): boolean => graph.files.some((file) => file.startsWith(`${path}/`))
const isThere = (graph: Graph, path: string): boolean => isFolder(graph, path) || documentAt(graph, path) !== undefined

function changeId(input: RenameInput, artifact: Artifact, to: string): Renaming {
  const { id: from, file, external } = artifact
  const refusal =
    (artifact.type === 'identity' && 'The ID of the identity is fixed.') ||
    (artifact.damaged && `The frontmatter of ${file} cannot be read. Correct it first; "contextia check" tells how.`) ||
    (external && `${from} belongs to another project. Rename it there, then run this command here.`) ||
    (nameFiles(input.sources, [file]).has(file) && `${from} takes its ID from its path. Rename ${file} instead.`) ||
    (isMarkdown(to) && `${from} is an ID, but ${to} is a path. To move the file, rename ${file}.`) ||
    (!PLAIN_ID.test(to) && `"${to}" cannot be an ID. Use letters and digits, with - _ . or / between them.`)
  if (refusal) throw new ContextiaError(refusal)

  const pending = { ids: [{ from, to }], paths: listPathsNamedAfter(input.graph, artifact, from, to) }
  const edits = [{ ...placeIn(file, artifact.idAt), from, to }]
  return { kind: 'id', from, to, pending, done: NO_NAMES, edits }
}

/** The renaming for an ID that has already been changed by hand. */
function followId(graph: Graph, from: string, artifact: Artifact): Renaming {
  const to = artifact.id
  const pending = { ids: [], paths: artifact.preset ? [] : listPathsNamedAfter(graph, artifact, from, to) }
  return { kind: 'id', from, to, pending, done: { ids: [{ from, to }], paths: [] }, edits: [] }
}

/** The paths that move with an ID: the artifact's file, if it is named after it, and a task's plans and folders. */
function listPathsNamedAfter(graph: Graph, artifact: Artifact, from: string, to: string): Change[] {
  const opensWith = (name: string, id: string) =>
    idKey(name).startsWith(idKey(id)) && /^([-_ .]|$)/.test(name.slice(id.length))
  const rename = (path: string): Change => {
    const name = posix.basename(path)
    const isLowered = !name.startsWith(from) && name.startsWith(idKey(from))
    return { from: path, to: posix.join(posix.dirname(path), (isLowered ? idKey(to) : to) + name.slice(from.length)) }
  }
  const isTask = artifact.type === 'task'
  const plans = graph.artifacts.filter(({ type, file }) => type === 'plan' && idKey(stemOf(file)) === idKey(from))
  const folders = graph.files.flatMap((file) => {
    const [folder, task = ''] = WORK_FOLDER.exec(file) ?? []
    return folder && idKey(task) === idKey(from) ? folder : []
  })
  const work = isTask ? [...plans.map(({ file }) => file), ...new Set(folders)] : []
  if (to.includes('/')) {
    if (work.length > 0) throw new ContextiaError(`${work[0]} is named after ${from}, so the new ID cannot hold a /.`)
    return []
  }
  const name = posix.basename(artifact.file)
  const hasNewName = to.length > from.length && opensWith(name, to)
  const own = opensWith(name, from) && !hasNewName ? [artifact.file] : []
  return [...own, ...work].map(rename).filter((move) => move.from !== move.to)
}

function changePath(input: RenameInput, oldName: string, newName: string): Renaming {
  const { graph } = input
  let [from, to] = [input.locate(oldName), input.locate(newName)]
  const isPending = isThere(graph, from)
  const isAboutFolder = (path: string) => !graph.documents.has(path) && isFolder(graph, path)
  const kind = isAboutFolder(isPending ? from : to) && (isPending || !isMarkdown(from)) ? 'folder' : 'document'
  if (kind === 'document') {
    if (isPending) from = documentAt(graph, from)!.file
    if (!to || /[/\\]$/.test(newName) || (isAboutFolder(to) && isMarkdown(oldName)))
      to = posix.join(to, posix.basename(from))
    if (!isPending) to = documentAt(graph, to)?.file ?? to
    // As in a link, `.md` may be left off.
    if (isMarkdown(from) && !isMarkdown(to)) to += posix.extname(from)
    else if (!isPending && isMarkdown(to) && !isMarkdown(from)) from += '.md'
  }
  if (!from || (!isPending && !isThere(graph, to))) throw unknownName(graph, from || oldName)
  if (from === to) throw new ContextiaError('The old name and the new one are the same.')
  if (isPending && isWithin(to, from)) throw new ContextiaError(`${from} cannot move into itself.`)
  const odd = ODD_IN_PATH.exec(to)?.[0]
  if (odd) throw new ContextiaError(`The new path holds ${JSON.stringify(odd)}, which a link cannot. Choose another.`)

  const moved: Names = { ids: [], paths: [{ from, to }] }
  const otherWay = isPending ? moved : reverse(moved)
  const otherNames = nameAfter(input, otherWay)
  for (const { id, file } of graph.artifacts.filter(({ preset }) => preset)) {
    const other = otherNames.get(renamePath(otherWay, file))?.id
    if (other && other !== id) moved.ids.push(isPending ? { from: id, to: other } : { from: other, to: id })
  }
  return { kind, from, to, pending: isPending ? moved : NO_NAMES, done: isPending ? NO_NAMES : moved, edits: [] }
}

/** The IDs that the sources would give their files after these moves. */
function nameAfter({ graph, sources }: RenameInput, moves: Names): NamesByFile {
  const files = new Set([...graph.artifacts.map(({ file }) => file), ...graph.files.filter(isMarkdown)])
  return nameFiles(
    renameSources(moves, sources),
    Array.from(files, (file) => renamePath(moves, file)),
  )
}

function checkNewIds(input: RenameInput, pending: Names): void {
  const { artifacts } = input.graph
  const freed = new Set(pending.ids.map(({ from }) => idKey(from)))
  for (const { to } of pending.ids) {
    const holder = artifacts.find(({ id }) => idKey(id) === idKey(to) && !freed.has(idKey(id)))
    if (holder) throw new ContextiaError(`${holder.id} is already the ID of ${holder.file}.`)
  }
  // Two files with one number in a folder only get a warning from `check`, but a rename must not cause that.
  const names = nameAfter(input, pending)
  for (const { from, to } of pending.paths) {
    const number = names.get(to)?.aliases?.[0]
    const holder = artifacts.find(
      ({ file, aliases }) => parentOf(file) === parentOf(to) && number && aliases?.[0] === number,
    )
    const hasItAlready = artifacts.some(
      ({ file, aliases }) => file === from && parentOf(from) === parentOf(to) && aliases?.[0] === number,
    )
    if (holder && !hasItAlready) throw new ContextiaError(`${number} is already the ID of ${holder.file}.`)
  }
}

/** Throws if a move would change an artifact's type or task, which follow from its location, or would repeat an ID. */
export function checkArtifactMoves(input: RenameInput, { pending }: Renaming): void {
  const { graph } = input
  const sources = renameSources(pending, input.sources)
  checkNewIds(input, pending)
  for (const artifact of graph.artifacts) {
    const { type, preset, keys, links } = artifact
    const file = renamePath(pending, artifact.file)
    if (file === artifact.file || type === 'doc') continue
    const text = `---\nid: x\n${keys.includes('type') ? `type: ${type}\n` : ''}---\n`
    const after =
      isWithin(file, CONTEXTIA_FOLDER) && isArtifactName(file) ? parseArtifact(file, text).artifact : undefined
    if (
      preset ? !sources.some((source) => source.preset === preset && isPresetFile(source, file)) : after?.type !== type
    ) {
      throw new ContextiaError(
        `At ${file}, ${artifact.id} would no longer be read as a ${type}. If that is meant, move it yourself, then run this command again.`,
      )
    }
    const task = graph.artifacts.find((other) => graph.workOf(other).includes(artifact))
    if (!task || preset || links.some(({ key }) => key === 'task')) continue
    const id = pending.ids.find(({ from }) => from === task.id)?.to ?? task.id
    if (idKey(after?.task ?? '') !== idKey(id)) {
      throw new ContextiaError(`At ${file}, this ${type} would no longer belong to ${id}. Give it "task: ${id}" first.`)
    }
  }
}
