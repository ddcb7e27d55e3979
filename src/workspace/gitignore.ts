import type { Ignore } from 'ignore'
import { ignore } from '../model/libraries.ts'
import { foldersAbove } from '../model/paths.ts'
import { toPosix } from './disk.ts'
import { type Files, readText } from './files.ts'

/** The `.gitignore` files that apply within a folder, the nearest first. */
export type Gitignores = { folder: string; rules: Ignore }[]

// Patterns are case-sensitive on every system, so that Linux, macOS and Windows list the same files.
const createRules = (): Ignore => ignore()({ ignorecase: false, allowRelativePaths: true })

/** The nearest file with a matching pattern decides. `path` ends in `/` if it is a folder. */
export function isIgnored(gitignores: Gitignores, path: string): boolean {
  for (const { folder, rules } of gitignores) {
    const { ignored, unignored } = rules.test(path.slice(folder.length))
    if (ignored || unignored) return ignored
  }
  return false
}

/** The rules within a folder that is not ignored, given those around it. `own` is the text of its `.gitignore`. */
export function enterFolder(outer: Gitignores, path: string, own: string | undefined): Gitignores {
  const inherited = outer.map(({ folder, rules }, index) => {
    const within = path.slice(folder.length)
    if (index === 0 || !rules.ignores(within)) return { folder, rules }
    // This file ignores the folder, and a nearer one has un-ignored it. `ignore` 7.0 would still ignore all below it,
    // since it tests a path's parents first (`_t` in its index.js). So the folder is un-ignored here too.
    return {
      folder,
      rules: createRules()
        .add(rules)
        .add(`!/${within.replace(/[*?[\]\\]/g, '\\$&')}`),
    }
  })
  return own ? [{ folder: path, rules: createRules().add(own) }, ...inherited] : inherited
}

export interface OuterGitignores {
  /** The root as seen from git's top level, ending in `/` unless they are the same. Paths for `rules` start with it. */
  base: string
  rules: Gitignores
}

/**
 * The `.gitignore` files from git's top level down to the root's parent. If they ignore the root itself, none
 * of them applies: such a project is no part of that repository.
 */
export function readOuterGitignores(files: Files): OuterGitignores {
  const none = { base: '', rules: [] }
  const names = toPosix(files.root).split('/').filter(Boolean)
  const up = (levels: number) => '../'.repeat(levels)
  let depth = 0
  while (!files.info(`${up(depth)}.git`)) if (++depth > names.length) return none

  const outer: OuterGitignores = { base: '', rules: [] }
  for (; depth > 0; depth--) {
    outer.rules = enterFolder(outer.rules, outer.base, readText(files, `${up(depth)}.gitignore`))
    outer.base += `${names.at(-depth)}/`
    if (isIgnored(outer.rules, outer.base)) return none
  }
  return outer
}

/** Whether git ignores one root-relative path, which need not exist. It ends in `/` if it is a folder. */
export function isGitIgnored(files: Files, path: string): boolean {
  const { base, rules: outer } = readOuterGitignores(files)
  let rules = enterFolder(outer, base, readText(files, '.gitignore'))
  for (const above of foldersAbove(path)) {
    if (isIgnored(rules, `${base}${above}/`)) return true
    rules = enterFolder(rules, `${base}${above}/`, readText(files, `${above}/.gitignore`))
  }
  return !path.endsWith('/') && isIgnored(rules, base + path)
}
