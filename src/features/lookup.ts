// Turns what a person or an agent typed into artifacts and files, or into an error that suggests what was meant.
import type { Listing } from '../bundle/listing.ts'
import { explainBrokenTarget } from '../checks/links.ts'
import type { Edge } from '../graph/graph.ts'
import { createNearMisses } from '../graph/near-misses.ts'
import { idKey, type ResolvedArtifact } from '../graph/targets.ts'
import { type Artifact, isMarkdown } from '../model/artifact.ts'
import { CONFIG_FILE } from '../model/config.ts'
import { ContextiaError } from '../model/error.ts'
import { append } from '../model/maps.ts'
import { isOutside } from '../model/paths.ts'
import { createSpeller } from '../model/spelling.ts'
import { didYouMean } from '../model/wording.ts'

import type { Project } from '../workspace/project.ts'
import { findPlace, type Places } from './places.ts'

export interface Removals {
  /** The targets of the annotations that the branch has removed. */
  links: Edge[]
  /** The links that lead nowhere, in the changed files or to the changed documents. */
  broken: Listing
}

/** Each file of `places` is among `files`. Only a branch's changes have `removals`. */
export interface FileSubject {
  files: string[]
  places: Places
  removals?: Removals
}

export type Subject = { task: Artifact } | FileSubject

const refuse = ({ message, suggestion }: { message: string; suggestion?: string | undefined }): ContextiaError =>
  new ContextiaError(`${message}.${suggestion ? ` ${suggestion}` : ''}`)

export function findTarget({ graph }: Project, target: string): ResolvedArtifact {
  const found = graph.resolve(target, '.')
  if (found.kind === 'url') throw new ContextiaError(`${target} is a URL, which is never fetched.`)
  const broken = explainBrokenTarget(target, found, graph)
  if (broken) throw refuse(broken)
  return found as ResolvedArtifact
}

export function findTask({ graph }: Project, id: string): Artifact {
  const found = graph.resolve(id, '.')
  if (found.kind === 'artifact' && !found.label) {
    if (found.artifact.type === 'task') return found.artifact
    throw new ContextiaError(`${found.artifact.id} is of type ${found.artifact.type}, not a task. "show" prints it.`)
  }
  const ids = graph.artifacts.filter(({ type }) => type === 'task').map((task) => task.id)
  throw refuse({ message: `There is no task ${id}`, suggestion: didYouMean(createSpeller(ids)(id)) })
}

/** All files in a folder. For any other path, that one file, which need not exist. */
export function findFiles({ graph }: Project, written: string): string[] {
  const path = written.normalize()
  if (isOutside(path)) throw new ContextiaError(`${path} lies outside the project.`)
  const within = graph.files.filter((file) => !path || file.startsWith(`${path}/`))
  return within.length > 0 ? within : [path]
}

/** Checks that each root-relative path is a document, the config, or a folder of the project. */
export function findDocumentPaths({ graph, tree, layout }: Project, written: string[]): string[] {
  return written.map((one) => {
    const path = one.normalize()
    if (isOutside(path)) throw new ContextiaError(`${path} lies outside the project.`)
    if (path && !tree.has(path)) {
      const suggestion = didYouMean(createNearMisses(graph).forFile(path))
      throw refuse({ message: `${path} is not among the project's files`, suggestion })
    }
    if (!graph.documents.has(path) || isMarkdown(path) || path === CONFIG_FILE)
      return layout.actual.get(path)?.normalize() ?? path
    throw new ContextiaError(`${path} is not Markdown. Name the documents to check, or their folder.`)
  })
}

/**
 * Whether a word could be the path of a file or folder that does not exist yet, rather than prose, a glob or a symbol.
 */
function isPlausiblePath(word: string): boolean {
  const path = word.replace(/^[a-z]:[/\\]/i, '/')
  if (/[:#?*"<>|\p{Cc}]/u.test(path)) return false
  const hasExtension = /\.[\w-]+$/.test(path)
  if (/\s/.test(path)) return hasExtension && /^\S*[/\\]/.test(path)
  return hasExtension || /[/\\]|^[A-Z][A-Za-z]*file$|^[A-Z_]+$/.test(path)
}

/** One task, or any number of files, folders and places in files. `toPath` makes a word root-relative. */
export function findSubject(project: Project, words: string[], toPath: (word: string) => string): Subject {
  const { graph } = project
  const filesOf = (word: string) => findFiles(project, toPath(word))
  const exists = (word: string) => {
    const [file] = filesOf(word)
    return graph.documents.has(file!) || graph.documents.whyAbsent(file!) !== 'missing'
  }
  function isId(word: string): boolean {
    const named = graph.artifacts.find(({ id, file }) => idKey(id) === idKey(word) && id !== file)
    if (named?.type === 'task') return true
    // A mistyped ID must not pass for a file that is not written yet.
    const isLikeId = named !== undefined || /^[a-z][\w-]*-[\w.]*\d$|^[A-Z]+-[A-Z\d-]+$/i.test(word)
    return isLikeId && !graph.documents.has(filesOf(word)[0]!)
  }

  const id = words.find(isId)
  if (id !== undefined) {
    const task = findTask(project, id)
    if (words.length > 1) throw new ContextiaError('Name one task, or any number of files, but not both.')
    return { task }
  }

  const places: Places = new Map()
  const files = words.flatMap((word) => {
    if (!word.trim()) throw new ContextiaError('A target is empty. For the whole project, give "."')
    if (exists(word)) return filesOf(word)
    const place = findPlace(project, word, toPath)
    for (const span of place?.spans ?? []) append(places, place!.file, span)
    if (place) return place.file
    if (isPlausiblePath(word)) return filesOf(word)
    throw new ContextiaError(
      `"${word}" is no task, file or place in a file. Name one, as in TASK-1, src/a.ts, src/a.ts:12 or src/a.ts#name. To search by words, give them as the query: --query "${word}"`,
    )
  })
  return { files: [...new Set(files)], places }
}
