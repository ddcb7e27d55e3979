// Lays out `paths/`, so that a file's own bundle, or else the nearest folder's, is exactly what governs it.
import { annotationsBeyondPaths, type Governor, governorsOfAll } from '../graph/governors.ts'
import type { PathMatch } from '../graph/scopes.ts'
import type { Artifact } from '../model/artifact.ts'
import { getOrCreate } from '../model/maps.ts'
import { NO_BUNDLE, POINTER } from '../model/output.ts'
import { assemble, type BundlePlan } from './bundle.ts'
import { listFolders } from './folders.ts'
import { createNamer } from './output-names.ts'
import type { RenderCache } from './render-cache.ts'
import { type Focus, selectForFiles } from './select.ts'
import type { Bundle, Choice, View } from './types.ts'

const FOLDER_BUNDLE = '_folder.md'

/** A folder with governing artifacts that its parent lacks. index.md lists these. */
export interface Area {
  folder: string
  /** Its bundle; or, where only some of its files are governed, the folder of theirs. */
  name: string
  /** The artifacts that govern it and not its parent. */
  ids: string[]
}

export interface PathLayout {
  /** By output name: each distinct bundle, and the one-line files that stand in for one. */
  bundles: Map<string, Bundle>
  notes: Map<string, string>
  /** Every governed file to the name of its bundle. */
  paths: Map<string, string>
  areas: Area[]
}

export function planFiles(view: View, files: string[], focus?: Focus[]): BundlePlan {
  const choices = selectForFiles(view, files, focus)
  const isLoaded = ({ to }: Governor) => view.config.loadedFiles?.includes(to.file)
  const nothing = () =>
    `No ${governorsOfAll(view.graph, files).some(isLoaded) ? 'other ' : ''}artifact governs this code.\n`
  const opening = choices.length > 0 ? '# What governs this code\n\n' : nothing()
  return { opening, choices, budget: view.config.pathMaxTokens }
}

/**
 * Gives a key that holds all that a file's bundle depends on, so that one bundle serves every file with that key, in
 * this build and the next. An artifact stands in it by a number that changes when it, or what it leads to, does.
 */
export function createKeyer(
  { graph, config, date, implicitLinks }: View,
  renderCache: RenderCache,
): (file: string) => string {
  const intern = (text: string) => getOrCreate(renderCache.signatures, text, renderCache.nextSerial)
  const settings = intern(JSON.stringify([config, date]))
  const own = (artifact: Artifact) =>
    `${renderCache.artifactTextOf(artifact).serial}${graph.isRetired(artifact) ? 'r' : ''}`
  const withSuccessors = (artifact: Artifact) => [
    artifact,
    ...(graph.isRetired(artifact) ? graph.successorsOf(artifact) : []),
  ]
  const describeLinks = (artifact: Artifact) =>
    graph
      .linksOf(artifact)
      .map(({ to, section }) => `${withSuccessors(to).map(own).join('>')}#${section?.name ?? ''}`)
      .join(' ')

  const signatures = new Map<Artifact, number>()
  const sign = (artifact: Artifact) =>
    getOrCreate(signatures, artifact, () =>
      intern(
        withSuccessors(artifact)
          .map((member) => `${own(member)} ${describeLinks(member)}`)
          .join('\n'),
      ),
    )

  const byMatches = new Map<PathMatch[], number>()
  const signMatches = (matches: PathMatch[]) =>
    intern([settings, ...matches.map(({ to, scope }) => `${sign(to)}:${to.paths.indexOf(scope)}`)].join(' '))
  return (file) => {
    const matches = graph.scopes.matchesFor(file)
    let key = String(getOrCreate(byMatches, matches, () => signMatches(matches)))
    for (const { to, section } of annotationsBeyondPaths(graph, file)) key += ` ${sign(to)}#${section?.name ?? ''}`
    for (const { to, section, how } of implicitLinks?.(file) ?? [])
      key += ` ${how} ${sign(to)}#${section?.span.join() ?? ''}`
    return key
  }
}

/** @spec SPEC-BUDGET#lookup */
export function layOutPaths(view: View, renderCache: RenderCache): PathLayout {
  const layout: PathLayout = { bundles: new Map(), notes: new Map(), paths: new Map(), areas: [] }

  // Files share a bundle when their items are the same, however they came by them.
  const keyOf = createKeyer(view, renderCache)
  const byItems = new Map<string, Bundle>()
  function bundleOf(file: string): Bundle {
    const key = keyOf(file)
    const { bundle, items } = getOrCreate(renderCache.bundles, key, () => assembleFor(file, view, renderCache))
    return getOrCreate(byItems, items, () => bundle)
  }

  const names = new Map<Bundle, string>()
  function place(bundle: Bundle, name: string): void {
    const first = names.get(bundle)
    if (bundle.overflow.length > 0) {
      const sources = bundle.items.map(({ artifact }) => artifact.file).join(', ')
      layout.notes.set(name, `${NO_BUNDLE}a required artifact is over the budget. Read ${sources}\n`)
    } else if (first) layout.notes.set(name, `${POINTER}${first}\n`)
    else {
      names.set(bundle, name)
      layout.bundles.set(name, bundle)
    }
  }

  const { files } = view.graph
  const folders = getOrCreate(renderCache.folders, files, () => listFolders(files))
  const parents = new Map([[folders[0]!, { out: 'paths', inherited: undefined as Bundle | undefined }]])
  for (const folder of folders) {
    const { out, inherited } = parents.get(folder)!
    const own = bundleOf(folder.sample)
    if (inherited ? own !== inherited : own.items.length > 0) place(own, `${out}/${FOLDER_BUNDLE}`)

    const name = createNamer([FOLDER_BUNDLE])
    const bundles = folder.files.map((file) => {
      const bundle = bundleOf(file)
      if (bundle !== own) place(bundle, `${out}/${name(file.slice(folder.path.length), '.md')}`)
      if (bundle.items.length > 0 && names.has(bundle)) layout.paths.set(file, names.get(bundle)!)
      return bundle
    })

    const ofFolder = findNewIds([own.items], inherited?.items)
    const ofFiles =
      ofFolder.length > 0
        ? []
        : findNewIds(
            bundles.map(({ items }) => items),
            inherited?.items,
          )
    if (ofFolder.length > 0 && names.has(own))
      layout.areas.push({ folder: folder.path, name: names.get(own)!, ids: ofFolder })
    else if (ofFiles.length > 0) layout.areas.push({ folder: folder.path, name: `${out}/`, ids: ofFiles })
    for (const [stem, child] of folder.folders) parents.set(child, { out: `${out}/${name(stem)}`, inherited: own })
  }
  return layout
}

/** `items` is equal for bundles that hold the same lines of the same artifacts, in any order and for any reason. */
export function assembleFor(file: string, view: View, renderCache: RenderCache): { bundle: Bundle; items: string } {
  const bundle = assemble(planFiles(view, [file]), renderCache)
  const serials = bundle.items.map(({ artifact, rendering: { contentId } }) =>
    contentId < 0 ? renderCache.artifactTextOf(artifact).serial : contentId,
  )
  return { bundle, items: Int32Array.from(serials).sort().join() }
}

/**
 * Whether an item is another tool's rule for a file type, such as all Go files. It would make an area of every folder.
 */
const isForKindOfFile = ({ artifact, reason, via }: Choice): boolean =>
  artifact.preset !== undefined && reason === 'path' && /^\*\*\/[^/]*$/.test(via[0]!)

/** The IDs of the artifacts that govern directly in some bundles, and are not in the parent folder's. */
export function findNewIds(bundles: Choice[][], inherited: Choice[] | undefined): string[] {
  const known = new Set(inherited?.map(({ artifact }) => artifact))
  const items = [...new Set(bundles)].flatMap((bundle) => (bundle === inherited ? [] : bundle))
  return [
    ...new Set(
      items
        .filter(
          (item) =>
            item.reason !== 'link' && item.reason !== 'mention' && !known.has(item.artifact) && !isForKindOfFile(item),
        )
        .map(({ artifact }) => artifact.id),
    ),
  ]
}
