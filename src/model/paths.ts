// Paths here are relative to the project's root, with `/`.

/** Whether a path leads out of the root. An absolute path does: one on another Windows drive has no relative form. */
export const isOutside = (path: string): boolean => /^(\.\.(\/|$)|\/|[a-z]:\/)/i.test(path)

export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/')

/** The parent folder: `a/b/c.ts` and `a/b/c/` both give `a/b/`, and `c.ts` gives the empty string. */
export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)

/** The folders on the way to a file, outermost first, without closing slashes. */
export function foldersAbove(file: string): string[] {
  const folders: string[] = []
  for (let end = file.indexOf('/'); end >= 0; end = file.indexOf('/', end + 1)) folders.push(file.slice(0, end))
  return folders
}

/** Some files, and every folder on the way to them. */
export function withFolders(files: Iterable<string>): Set<string> {
  const paths = new Set<string>()
  for (const file of files) {
    for (let path = file; path && !paths.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf('/'))))
      paths.add(path)
  }
  return paths
}

/** A file's name without its extension. */
export const stemOf = (file: string): string => file.slice(file.lastIndexOf('/') + 1).replace(/\.[^.]*$/, '')

/** Windows takes a file of such a name for a device, whatever its extension. */
export const WINDOWS_DEVICE_NAME = /^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))/i

/** An old path or name, and the new one. */
export interface Change {
  from: string
  to: string
}
