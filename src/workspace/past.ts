// The project as it was before some change: today's files, with the earlier contents of the changed ones laid over
// them.
import { join } from 'node:path'
import { ContextiaError } from '../model/error.ts'
import { lazy } from '../model/maps.ts'
import { isOutside } from '../model/paths.ts'
import { createCompiler } from './compiler.ts'
import { type Base, requireBase } from './git/base.ts'
import { filesChangedSince, movedFiles } from './git/changes.ts'
import { readCommit } from './git/objects.ts'
import { tryGit } from './git/run.ts'
import { overlayFiles } from './overlay.ts'
import type { Project } from './project.ts'

export interface Past {
  /** Compiled at first use. */
  readonly project: Project
  /** The changed files, including added and removed ones, and both names of one that has moved. */
  changed: Set<string>
  /** The earlier bytes of each changed file. `null` if it did not exist. */
  contents: Contents
  /** The new path of each file that git detects as moved, by its old path. */
  moves: Map<string, string>
}

/** The project where this branch began. */
export interface BranchPast extends Past {
  base: Base
  /** Messages about what could not be restored, such as a submodule that lacks its earlier commit. */
  notes: string[]
}

type Contents = Map<string, Buffer | null>

/** `when` describes the earlier state in an error message, as in "at main". */
export function createPast({ root, files, layout }: Project, contents: Contents, when: string): Past {
  const load = lazy(() => {
    const onDisk = Array.from(contents, ([file, bytes]) => {
      const spelled = layout.actual.get(file)
      return [spelled?.normalize() === file ? spelled : file, bytes] as const
    })
    try {
      return createCompiler(root, { files: overlayFiles(root, new Map(onDisk), files) }).load()
    } catch (error) {
      throw error instanceof ContextiaError ? new ContextiaError(`As it was ${when}: ${error.message}`) : error
    }
  })
  return {
    ...{ contents, changed: new Set(contents.keys()), moves: new Map() },
    get project() {
      return load()
    },
  }
}

export function loadPast(project: Project, ref: string | undefined): BranchPast {
  const { root, files, config, layout } = project
  const base = requireBase(root, ref)
  const contents: Contents = new Map()
  const notes: string[] = []

  /**
   * Adds the contents that the changed files had at `commit`. `folder` is empty for the project's own repository, and
   * ends in `/` for a submodule.
   */
  function addEarlierContents(folder: string, commit: string, outerFolders: string[]): void {
    const repository = join(root, folder)
    const changed = new Set(filesChangedSince(repository, commit, outerFolders))
    const committed = readCommit(repository, commit, (file) => changed.has(file))
    for (const file of changed) {
      if (files.info(folder + file)?.kind !== 'folder') contents.set(folder + file, committed.get(file) ?? null)
      else if (files.info(`${folder}${file}/.git`)) {
        const earlier = tryGit(repository, 'rev-parse', '--verify', '--quiet', `${commit}:./${file}`)
        if (!earlier) continue
        if (tryGit(join(repository, file), 'cat-file', '-t', earlier) === 'commit')
          addEarlierContents(`${folder}${file}/`, earlier, [])
        else notes.push(`The submodule ${folder}${file} has changed, but lacks its earlier commit. Fetch its history.`)
      }
    }
  }
  addEarlierContents('', base.commit, config.sources.map(({ path }) => path).filter(isOutside))

  const past = createPast(project, contents, `at ${base.ref}`)
  const hasRemovals = [...contents].some(([file, bytes]) => bytes && !layout.actual.has(file) && !files.info(file))
  for (const { from, to } of hasRemovals ? movedFiles(root, base.commit) : []) past.moves.set(from, to)
  return Object.assign(past, { base, notes })
}
