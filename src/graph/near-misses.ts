import posix from 'node:path/posix'
import { type Artifact, isMarkdown } from '../model/artifact.ts'
import { stemmer } from '../model/libraries.ts'
import { getOrCreate, groupBy, lazy, memoizeWeakly } from '../model/maps.ts'
import { stemOf } from '../model/paths.ts'
import { createSpeller } from '../model/spelling.ts'
import { hasWildcard } from '../parse/globs.ts'
import { toSectionName } from '../parse/section-names.ts'
import type { Graph } from './graph.ts'

/** Suggests what a dead link may have meant. The indexes are built at the first dead link. */
export interface NearMisses {
  forTarget(head: string, path: string): string | undefined
  forFile(path: string): string | undefined
  forSection(artifact: Artifact, label: string): string | undefined
  forGlob(glob: string): string | undefined
}

/** File names such as `README` that occur in many folders. `lastName` adds the folder's name to them. */
const ROLE_NAME = /^(readme|index|spec|requirements|design|plan|tasks|proposal)$/

function lastName(path: string): string {
  const stem = stemOf(path).toLowerCase()
  return ROLE_NAME.test(stem) ? `${posix.basename(posix.dirname(path)).toLowerCase()}/${stem}` : stem
}

/** The one section whose heading or label has all the words of a name, as "Token refresh" has `refresh`. */
function findByWords({ outline }: Artifact, label: string): string | undefined {
  const stemsOf = (text: string) => toSectionName(text).split('-').map(stemmer().stemmer)
  const wanted = stemsOf(label)
  if (!/\p{L}{4}/u.test(label)) return undefined
  const [only, ...others] = outline.sections.filter((section) => {
    const stems = stemsOf(section.label)
    return wanted.every((stem) => stems.includes(stem))
  })
  return others.length === 0 ? only?.name : undefined
}

/** Finds where a path may have moved: the only candidate with the same `lastName`, or else the one spelled most like it. */
function createPathFinder(candidates: string[]): (path: string) => string | undefined {
  const byName = groupBy(candidates, lastName)
  const speller = lazy(() => createSpeller(candidates))
  return (path) => {
    const namesakes = byName.get(lastName(path)) ?? []
    return namesakes.length === 1 ? namesakes[0] : speller()(path)
  }
}

/** An edit leaves the list of files as it is, so these indexes serve many compiles. */
const indexPaths = memoizeWeakly((files: string[]) => {
  const finders = {
    files: lazy(() => createPathFinder(files)),
    documents: lazy(() => createPathFinder(files.filter(isMarkdown))),
    folders: lazy(() => createPathFinder([...new Set(files.map((file) => posix.dirname(file)))])),
  }
  return (kind: keyof typeof finders, path: string) => finders[kind]()(path)
})

export function createNearMisses({ artifacts, files }: Graph): NearMisses {
  const spellers = new Map<unknown, (word: string) => string | undefined>()
  const spell = (key: unknown, word: string, candidates: () => string[]) =>
    getOrCreate(spellers, key, () => createSpeller(candidates()))(word)

  const findMoved = indexPaths(files)

  function findTarget(head: string, path: string): string | undefined {
    const isPath = head.includes('/') || isMarkdown(head)
    const id = spell('ids', head, () => artifacts.map(({ id }) => id))
    if (id && !isPath) return id
    const isDocument = isMarkdown(path) || !posix.extname(path)
    const moved = isDocument
      ? findMoved('documents', isMarkdown(path) ? path : `${path}.md`)
      : isPath && findMoved('files', path)
    return moved || id
  }

  const targets = new Map<string, string>()
  return {
    forTarget: (head, path) => getOrCreate(targets, path, () => findTarget(head, path) ?? '') || undefined,
    forFile: (path) => findMoved('files', path),
    forSection: (artifact, label) =>
      spell(artifact, label, () => artifact.outline.sections.map(({ name }) => name)) ?? findByWords(artifact, label),
    forGlob(glob) {
      const path = glob.replace(/(^|\/)([^/]*[*?{].*)?$/, '')
      if (!path) return hasWildcard(glob) && !glob.includes('/') ? `**/${glob}` : undefined
      const isFile = path === glob && posix.extname(path)
      const moved = isFile ? findMoved('files', path) : findMoved('folders', path)
      return moved && moved !== path ? moved + glob.slice(path.length) : undefined
    },
  }
}
