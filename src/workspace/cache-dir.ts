// The folder that `cache_dir` or `CONTEXTIA_CACHE_DIR` moves the caches to.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { CONFIG_FILE } from '../model/config.ts'
import { digest } from '../model/digest.ts'
import { CACHE_NAME } from '../model/output.ts'
import { asText, isEmpty } from '../parse/values.ts'
import { readYaml } from '../parse/yaml.ts'
import { fromRoot, readIfThere } from './disk.ts'
import { makeFolder, writeOwnFile } from './ownership.ts'
import { foldersUpFrom } from './root.ts'

/** The key as it is usually written, which can be read without the YAML parser. A warm run does not load that. */
const PLAIN_SETTING = /^cache_dir: +(['"]?)(?!null\b)([\w./-]+)\1 *(?: #.*)?$/im

/** The parsed config is itself cached, so this one key is read before it. */
function readCacheDir(root: string): string | undefined {
  const text = readIfThere(join(root, CONFIG_FILE)) ?? ''
  if (!/cache.?dir/i.test(text)) return undefined
  const plain = PLAIN_SETTING.exec(text)
  if (plain) return plain[2]
  const field = readYaml(text, 1).fields.find(({ name }) => name === 'cache_dir')
  return field && !isEmpty(field.value) ? asText(field) : undefined
}

/**
 * Makes the project's folder within the one that the user has named. Nothing if none is named, or it can't be made.
 *
 * The named folder may hold anything, so the caches go into a sub-folder whose name is never listed or watched. That
 * holds for every process, also one that lacks the variable.
 */
export function openCacheDir(root: string): string | undefined {
  try {
    const named = process.env.CONTEXTIA_CACHE_DIR || readCacheDir(root)
    if (!named) return undefined
    const folder = resolve(root, named.replaceAll('\\', '/').replace(/^~(?=\/|$)/, homedir), CACHE_NAME)
    const gitignore = join(folder, '.gitignore')
    // Made before the project is listed, so that a watcher does not see a new folder appear.
    makeFolder(folder)
    if (!existsSync(gitignore)) writeOwnFile(gitignore, '*\n')
    // The projects of a monorepo may share the folder. Their paths in the repository are the same in every checkout.
    const top = [...foldersUpFrom(root)].find((above) => existsSync(join(above, '.git'))) ?? root
    return join(folder, digest(fromRoot(top, root)))
  } catch {
    // The compiler reports a fault in the config.
    return undefined
  }
}
