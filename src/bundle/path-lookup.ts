// Answers two questions about `paths/` without rendering all of its bundles, for live answers.
import { annotationsBeyondPaths, type Governor, governorsOf } from '../graph/governors.ts'
import type { PathMatch } from '../graph/scopes.ts'
import { getOrCreate } from '../model/maps.ts'
import { isConvention } from './conventions.ts'
import { isRanked } from './fit.ts'
import { type Folder, listFolders } from './folders.ts'
import { type Area, assembleFor, findNewIds } from './path-bundles.ts'
import type { RenderCache } from './render-cache.ts'
import { isAllowed } from './search-hits.ts'
import { selectForFiles } from './select.ts'
import type { Bundle, Choice, View } from './types.ts'

/** `view` must have no implicit links. Files that match the same `paths` and add no link of their own share one list. */
function createSelector(view: View): (file: string) => Choice[] {
  const byMatches = new Map<PathMatch[], Choice[]>()
  return (file) => {
    const select = () => selectForFiles(view, [file])
    if (annotationsBeyondPaths(view.graph, file).length > 0) return select()
    return getOrCreate(byMatches, view.graph.scopes.matchesFor(file), select)
  }
}

/**
 * The bundle that a build without implicit links gives a file. Files with the same items share the bundle of the first
 * of them, and with it that file's order and reasons. Nothing if the file has no bundle.
 */
export function findSharedBundle(given: View, file: string, renderCache: RenderCache): Bundle | undefined {
  const view = { ...given, implicitLinks: undefined }
  if (!view.graph.documents.has(file)) return undefined
  const own = assembleFor(file, view, renderCache)
  if (own.bundle.items.length === 0) return undefined

  const select = createSelector(view)
  const held = new Set(own.bundle.items.map(({ artifact }) => artifact))
  // Such a governor is an item of the other file's bundle and not of this one. That rules most files out, unselected.
  const addsItem = (governor: Governor) =>
    !held.has(governor.to) && isAllowed(view, governor.to) && !isConvention(governor)
  const tried = new Set<Choice[]>()
  // In the order of `layOutPaths`.
  for (const other of listFolders(view.graph.files).flatMap(({ sample, files }) => [sample, ...files])) {
    if (governorsOf(view.graph, other).some(addsItem)) continue
    const choices = select(other)
    if (tried.has(choices)) continue
    tried.add(choices)
    if (!mayGiveItemsOf(choices, own.bundle)) continue
    const { bundle, items } = assembleFor(other, view, renderCache)
    if (items === own.items) return bundle.overflow.length === 0 ? bundle : undefined
  }
  return undefined
}

/** Fitting adds no artifact to a bundle. It drops only those that are ranked. */
function mayGiveItemsOf(choices: Choice[], { items }: Bundle): boolean {
  const isIn = (list: Choice[]) => (choice: Choice) => list.some(({ artifact }) => artifact === choice.artifact)
  return items.every(isIn(choices)) && choices.filter((choice) => !isRanked(choice)).every(isIn(items))
}

/**
 * The areas of `index.md`, for a reader that has no bundles on disk. They come from what is selected, and name no file.
 */
export function listUnbuiltAreas(view: View): Area[] {
  const select = createSelector({ ...view, implicitLinks: undefined })
  const folders = listFolders(view.graph.files)
  const inherited = new Map<Folder, Choice[]>()
  return folders.flatMap((folder) => {
    const own = select(folder.sample)
    for (const child of folder.folders.values()) inherited.set(child, own)
    const ofFolder = findNewIds([own], inherited.get(folder))
    const ids = ofFolder.length > 0 ? ofFolder : findNewIds(folder.files.map(select), inherited.get(folder))
    return ids.length > 0 ? { folder: folder.path, name: '', ids } : []
  })
}
