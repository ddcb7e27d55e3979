import posix from 'node:path/posix'

export type ResolveImport = (specifier: string, from: string) => string | undefined

/** The root-relative paths that a specifier such as `@/loans` may stand for, without their extensions. */
export type ResolveAlias = (specifier: string, from: string) => string[]

const EXTENSIONS = ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs', 'd.ts', 'vue', 'svelte']

/** Returns a function that resolves an import specifier to a project file. Imports of packages resolve to nothing. */
export function createImportResolver(has: (file: string) => boolean, resolveAlias: ResolveAlias): ResolveImport {
  function findFile(path: string): string | undefined {
    // In TypeScript, an import of `./x.js` may mean `x.ts`.
    const typed = /\.[cm]?jsx?$/.test(path) ? [path.replace(/js(x?)$/, 'ts$1'), path.replace(/jsx?$/, 'tsx')] : []
    const completed = [path, posix.join(path, 'index')].flatMap((stem) =>
      EXTENSIONS.map((ending) => `${stem}.${ending}`),
    )
    return [...typed, path, ...completed].find(has)
  }

  return (written, from) => {
    const specifier = written.replace(/\?.*/, '')
    if (/^\.\.?(\/|$)/.test(specifier)) return findFile(posix.join(posix.dirname(from), specifier))
    return resolveAlias(specifier, from).map(findFile).find(Boolean)
  }
}
