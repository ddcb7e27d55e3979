// The state that all parts of one run of `drift` share.
import { toRepository } from '../../graph/mentions/packages.ts'
import { createMentionResolver, isLiving, type MentionResolver } from '../../graph/mentions/resolver.ts'
import type { Tree } from '../../graph/mentions/tree.ts'
import { CONTEXTIA_FOLDER, isMarkdown } from '../../model/artifact.ts'
import { lazy } from '../../model/maps.ts'
import { isWithin, withFolders } from '../../model/paths.ts'
import type { BranchPast } from '../../workspace/past.ts'
import type { Progress, Project } from '../../workspace/project.ts'
import { type History, indexHistory } from './history.ts'
import { openRepository, type Repository } from './repository.ts'

export interface DriftOptions {
  /** Only the documents at or below these paths. */
  paths?: string[] | undefined
  /** Only what the branch has made wrong since this earlier state. */
  past?: BranchPast | undefined
  onProgress?: Progress | undefined
}

export interface Inquiry extends DriftOptions {
  project: Project
  /** The project's tree, in which files that a sparse checkout leaves off the disk don't count as missing. */
  tree: Tree
  resolver: MentionResolver
  repository: Repository
  history: () => History
  /** The living documents that were asked about. */
  documents: string[]
  isAsked: (file: string) => boolean
}

export function openInquiry(project: Project, options: DriftOptions): Inquiry {
  const { paths, past, onProgress } = options
  const { graph } = project
  const repository = openRepository(project.root, past?.base.commit, onProgress)
  const skipped = lazy(() => withFolders(repository.skippedFiles()))
  const tree: Tree = { ...project.tree, isLeftOut: (path) => project.tree.isLeftOut(path) || skipped().has(path) }
  const isAsked = (file: string) => paths?.some((path) => !path || isWithin(file, path)) ?? true

  const artifacts = new Map(graph.artifacts.map((artifact) => [artifact.file, artifact]))
  const markdown = [...new Set([...graph.files, ...artifacts.keys()])].filter(
    (file) => isMarkdown(file) && isAsked(file) && (artifacts.has(file) || !isWithin(file, CONTEXTIA_FOLDER)),
  )
  const documents = markdown.filter((file, index) => {
    onProgress?.(index + 1, markdown.length, 'Reading documents')
    return isLiving(graph, tree, file, artifacts.get(file))
  })
  return {
    ...{ ...options, project, tree, repository, documents, isAsked },
    resolver: createMentionResolver(tree, () => repository.remotes().flatMap(toRepository)),
    history: lazy(() => indexHistory(repository.removals(), tree)),
  }
}
