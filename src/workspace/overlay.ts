import { digest } from '../model/digest.ts'
import { getOrCreate } from '../model/maps.ts'
import { foldersAbove, parentOf } from '../model/paths.ts'
import type { Files, FolderEntry } from './files.ts'

/** The files of `base`, if there is one, with `contents` added or put in their place. `null` hides a file. */
export function overlayFiles(root: string, contents: Map<string, Buffer | null>, base?: Files): Files {
  const folders = new Map<string, Map<string, FolderEntry>>()
  const withHiddenFiles = new Set<string>()
  for (const [file, bytes] of contents) {
    if (!bytes) {
      withHiddenFiles.add(parentOf(file))
      continue
    }
    for (const path of [...foldersAbove(file), file]) {
      const folder = path.slice(0, path.lastIndexOf('/') + 1)
      const name = path.slice(folder.length)
      const entry = { name, isFile: () => path === file, isDirectory: () => path !== file, isSymbolicLink: () => false }
      if (name !== '..') getOrCreate(folders, folder, () => new Map<string, FolderEntry>()).set(name, entry)
    }
  }
  /** With and without the closing slash. */
  const folderNames = new Set([...folders.keys()].flatMap((folder) => [folder, folder.slice(0, -1)]))

  return {
    root,
    read(file) {
      const bytes = contents.has(file) ? contents.get(file) : base?.read(file)
      if (bytes) return bytes
      throw Object.assign(new Error(`ENOENT: no such file, open '${file}'`), { code: 'ENOENT', syscall: 'open' })
    },
    list(folder) {
      const own = folders.get(folder)
      const below = !own || base?.info(folder)?.kind === 'folder' ? (base?.list(folder) ?? []) : []
      if (!own && !withHiddenFiles.has(folder)) return below
      // In the order of `base`, so that new text in a file leaves its folder's listing as it was.
      const entries = new Map([...below.map((entry) => [entry.name, entry] as const), ...(own ?? [])])
      return [...entries.values()].filter(({ name }) => contents.get(folder + name) !== null)
    },
    info(path) {
      const bytes = contents.get(path)
      if (bytes === null) return undefined
      if (bytes) return { kind: 'file', size: bytes.length, version: digest(bytes) }
      return folderNames.has(path) ? { kind: 'folder', size: 0, version: undefined } : base?.info(path)
    },
    resolve: (path) => base?.resolve(path) ?? path,
  }
}
