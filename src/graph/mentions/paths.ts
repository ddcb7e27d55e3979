// Which file or folder a path in a document means: from the document, from the root, or as the end of a longer path.
import posix from 'node:path/posix'
import { groupBy, lazy } from '../../model/maps.ts'
import { foldersAbove, isOutside, withFolders } from '../../model/paths.ts'
import { UNCHECKABLE, type Meaning } from './meaning.ts'
import type { Tree } from './tree.ts'

/**
 * A file's name without its extension. A document may omit that, as an import does, or write `.js` for a `.ts` file.
 */
const nameKey = (path: string): string => posix.basename(path).replace(/(?<=.)\.\w+$/, '')

/** Returns a function that finds the files and folders whose path ends in a given one: `b/c.ts` finds `a/b/c.ts`. */
export function indexEndings(files: Iterable<string>): (ending: string, isFolder?: boolean) => string[] {
  const byName = lazy(() => groupBy(withFolders(files), nameKey))
  return (ending, isFolder) => {
    const namesakes = new Set([nameKey(ending), posix.basename(ending)].flatMap((key) => byName().get(key) ?? []))
    const endsSo = (path: string) => `/${path}`.endsWith(`/${ending}`)
    const exact = [...namesakes].filter(endsSo)
    return exact.length > 0 || isFolder ? exact : [...namesakes].filter((path) => endsSo(path.replace(/\.\w+$/, '')))
  }
}

export function createPathResolver(tree: Tree): (written: string, from: string) => Meaning {
  const endingIn = indexEndings(tree.files)
  return (written, from) => {
    // `@scope/name` is a package, while `@/` stands for a source folder.
    if (/^@[^/]/.test(written)) return UNCHECKABLE
    const path = posix.normalize(written.normalize().replace(/^@\//, '')).replace(/^\/|\/$/g, '')
    const folders = foldersAbove(from).reverse()
    const starts = path.startsWith('..') ? [folders[0] ?? ''] : [folders[0] ?? '', '', ...folders.slice(1)]
    const paths = [...new Set(starts.map((folder) => posix.join(folder, path)))].filter((one) => !isOutside(one))
    const direct = paths.find((one) => tree.has(one))
    if (direct) return { is: 'present', path: direct }

    const ending = path.replace(/^(\.\.\/)+/, '')
    const [only, ...others] =
      [ending, ending.replace(/js(x?)$/, 'ts$1')]
        .map((one) => endingIn(one, written.endsWith('/')))
        .find(({ length }) => length) ?? []
    if (only) return others.length > 0 ? { is: 'present' } : { is: 'present', path: only }
    return paths.length === 0 ? UNCHECKABLE : { is: 'absent', paths, ending }
  }
}
