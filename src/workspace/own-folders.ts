// The folders for Contextia's own files: caches, locks and records of unfinished writes.
import { accessSync, constants, existsSync, lstatSync, mkdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { digest } from '../model/digest.ts'
import { openCacheDir } from './cache-dir.ts'
import { makeFolder } from './ownership.ts'
import { foldersUpFrom } from './root.ts'

export const PNP_FILE = '.pnp.cjs'

/** The file through which Node finds packages under Yarn's Plug'n'Play, where there is no `node_modules`. */
export const findPnpFile = (root: string): string | undefined =>
  [...foldersUpFrom(root)].map((folder) => join(folder, PNP_FILE)).find((file) => existsSync(file))

/**
 * Usually `node_modules/.cache/contextia`. To avoid creating a `node_modules`, it is a temporary folder under
 * Plug'n'Play, and undefined without a `package.json`.
 */
function defaultFolder(root: string): string | undefined {
  if (!existsSync(join(root, 'package.json'))) return undefined
  return findPnpFile(root) ? privateTemporaryFolder(digest(root)) : join(root, 'node_modules/.cache/contextia')
}

/**
 * The folder for caches that are valid on any machine and in any checkout. The user may move it, and restore it
 * elsewhere.
 */
export const cacheFolder = (root: string): string | undefined => openCacheDir(root) ?? localFolder(root)

/**
 * The folder for data that is valid only in this checkout, such as the hook's memory of a conversation. `cache_dir`
 * does not move it.
 */
export const localFolder = (root: string): string | undefined =>
  defaultFolder(root) ?? privateTemporaryFolder(digest(root))

/**
 * The folder that all of a project's processes share for locks and records of unfinished writes. It is inside the
 * project if possible, since two shells may have different temporary folders. Undefined if neither place can be
 * written.
 */
export function findSharedFolder(root: string): string | undefined {
  const folder = defaultFolder(root)
  return ifWritable(folder && join(folder, 'writers')) ?? ifWritable(privateTemporaryFolder('writers'))
}

function ifWritable(folder: string | undefined): string | undefined {
  if (!folder) return undefined
  try {
    makeFolder(folder)
    accessSync(folder, constants.W_OK)
    return folder
  } catch {
    return undefined
  }
}

/**
 * The path of `name` in this user's folder among the system's temporary files. Undefined if another user could read or
 * write there.
 */
function privateTemporaryFolder(name: string): string | undefined {
  // Windows has no user IDs, and gives each user a temporary folder of their own.
  const user = process.getuid?.()
  const folder = join(tmpdir(), `contextia-cache-${user ?? 'user'}`)
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const stats = lstatSync(folder)
    const isPrivate = user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0)
    return stats.isDirectory() && isPrivate ? join(folder, name) : undefined
  } catch {
    return undefined
  }
}
