// The folder that `cache_dir` or `CONTEXTIA_CACHE_DIR` moves the caches to.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { CONFIG_FILE } from '../../model/config.ts'
import { digest } from '../../model/digest.ts'
import { errorCode } from '../../model/error.ts'
import { CACHE_NAME } from '../../model/output.ts'
import { asText, isEmpty } from '../../parse/values.ts'
import { readYaml } from '../../parse/yaml.ts'
import { fromRoot, readIfThere } from '../files/disk.ts'
import { makeFolder, writeOwnFile } from '../writing/ownership.ts'
import { findCheckoutTop } from '../files/root.ts'

/** Matches the usual form, `cache_dir: some/path`, so that a warm run need not load the YAML parser. */
const PLAIN_SETTING = /^cache_dir: +(['"]?)(?!null\b)([\w./-]+)\1 *(?: #.*)?$/im

/** Reads `cache_dir` straight from the config file, since the parsed config is itself in the cache. */
function readCacheDir(root: string): string | undefined {
  const text = readIfThere(join(root, CONFIG_FILE)) ?? ''
  if (!/cache.?dir/i.test(text)) return undefined
  const plain = PLAIN_SETTING.exec(text)
  if (plain) return plain[2]
  const field = readYaml(text, 1).fields.find(({ name }) => name === 'cache_dir')
  return field && !isEmpty(field.value) ? asText(field) : undefined
}

/**
 * Returns the project's cache folder within the one that the user has named. Undefined if none is named, or it can't be
 * created. `onFault` is then told why.
 *
 * The named folder may hold other files, so the caches go into a sub-folder called `CACHE_NAME`. No process lists or
 * watches a folder of that name, even one that was started without the environment variable.
 */
export function openCacheDir(root: string, onFault?: (message: string) => void): string | undefined {
  let named: string | undefined
  try {
    named = process.env.CONTEXTIA_CACHE_DIR || readCacheDir(root)
    if (!named) return undefined
    const folder = resolve(root, named.replaceAll('\\', '/').replace(/^~(?=\/|$)/, homedir), CACHE_NAME)
    const gitignore = join(folder, '.gitignore')
    // Made before the project is listed, so that a watcher does not see a new folder appear.
    makeFolder(folder)
    if (!existsSync(gitignore)) writeOwnFile(gitignore, '*\n')
    // The projects of a monorepo may share the folder. Their paths in the repository are the same in every checkout.
    const top = findCheckoutTop(root) ?? root
    return join(folder, digest(fromRoot(top, root)))
  } catch (error) {
    // Without a name, the config is invalid, which the compiler reports.
    if (named)
      onFault?.(`The cache folder ${named} can't be created (${errorCode(error)}), so the default one is used.`)
    return undefined
  }
}
