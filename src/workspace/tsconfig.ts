import { isAbsolute, join } from 'node:path'
import posix from 'node:path/posix'
import type { TsConfigResult } from 'get-tsconfig'
import { getTsconfig, jsonc } from '../model/libraries.ts'
import { getOrCreate } from '../model/maps.ts'
import { parentOf } from '../model/paths.ts'
import type { ResolveAlias } from '../rank/specifiers.ts'
import { fromRoot } from './disk.ts'
import { type Files, readText } from './files.ts'

type Matcher = (specifier: string) => string[]

/**
 * Resolves import aliases by the `paths` and `baseUrl` of the nearest tsconfig or jsconfig. `has` says whether a path
 * is a project file.
 */
export function createAliasResolver(files: Files, has: (file: string) => boolean): ResolveAlias {
  const { root } = files

  function readConfig(file: string): TsConfigResult['config'] {
    try {
      return getTsconfig().parseTsconfig(join(root, file))
    } catch {
      // It may extend a package that is not installed yet. Then only its own options are used.
      return jsonc().parse(readText(files, file) ?? '') as TsConfigResult['config']
    }
  }

  /** An invalid config gives no aliases and no error: reporting it is TypeScript's job. */
  function readMatchers(file: string, followsReferences: boolean): Matcher[] {
    try {
      const config = readConfig(file)
      // Bundlers accept a target without `./` even if there is no `baseUrl`, but `createPathsMatcher` of get-tsconfig
      // 4.14 throws "Non-relative paths are not allowed".
      for (const targets of Object.values(config.compilerOptions?.paths ?? {})) {
        for (const [index, target] of targets.entries()) if (!isAbsolute(target)) targets[index] = `./${target}`
      }
      const own = getTsconfig().createPathsMatcher({ path: join(root, file), config })
      // In Vite's templates, tsconfig.json only refers to the configs that hold the options.
      const referenced = (followsReferences ? (config.references ?? []) : [])
        .flatMap(({ path }) => [path, `${path}.json`, `${path}/tsconfig.json`])
        .map((path) => posix.join(posix.dirname(file), path))
      return [...(own ? [own] : []), ...referenced.filter(has).flatMap((other) => readMatchers(other, false))]
    } catch {
      return []
    }
  }

  const byFolder = new Map<string, Matcher[]>()
  const matchersIn = (folder: string): Matcher[] =>
    getOrCreate(byFolder, folder, () => {
      const config = [`${folder}tsconfig.json`, `${folder}jsconfig.json`].find(has)
      return config ? readMatchers(config, true) : folder ? matchersIn(parentOf(folder)) : []
    })

  return (specifier, from) =>
    matchersIn(parentOf(from))
      .flatMap((match) => match(specifier))
      .map((path) => fromRoot(root, path))
}
