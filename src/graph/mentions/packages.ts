// What a project's manifests define: its packages, its commands, and the address of its repository.
import { groupBy, lazy, memoize } from '../../model/maps.ts'
import { parentOf } from '../../model/paths.ts'
import { COMMAND_FILES, findDefinedCommands, type Manifest, parseManifest } from '../../parse/commands.ts'
import { escapeRegExp } from '../../parse/languages.ts'
import type { CommandKind } from '../../parse/mentions/words.ts'
import { isSamplePath, isTestPath } from '../document-paths.ts'
import type { Tree } from './tree.ts'

export interface OwnPackage {
  name: string
  /** Ends in `/`, unless it is the root. */
  folder: string
  /** Whether its `exports` allow a module. A package without `exports` allows any. */
  offers(module: string): boolean
}

export interface Packages {
  /** The project's own package that an import names. */
  ownerOf(module: string): OwnPackage | undefined
  /** The files that define a command. */
  definersOf(kind: CommandKind, name: string): string[]
  /** As in `github.com/owner/name`, in lower case. */
  repositories(): string[]
}

const keysOf = (value: unknown): string[] => Object.keys(Object(value) as object)

/** Takes any form of a repository's address: HTTPS, SSH, or npm's `owner/name`. */
export function toRepository(address: string): string[] {
  const full = address.replace(/^(?:github:)?(?=[\w-]+\/[\w.-]+$)/, 'github.com/')
  const [, host, path] = /((?:github|gitlab)\.com)[:/]([\w.-]+\/[\w.-]+)/i.exec(full) ?? []
  return host ? [`${host}/${path!.replace(/\.git$/, '')}`.toLowerCase()] : []
}

/** Where the manifests of other languages give their repository. */
const REPOSITORY_LINES = {
  'go.mod': /^module +(\S+)/m,
  'Cargo.toml': /^repository *= *"([^"]+)/m,
  'pyproject.toml': /^"?(?:repository|source(?: code)?)"? *= *"([^"]+)/im,
}

function toPackage(name: string, file: string, { exports }: Manifest): OwnPackage {
  const subpaths = keysOf(exports).filter((key) => key.startsWith('.'))
  const patterns = (subpaths.length > 0 ? subpaths : ['.']).map(
    (key) => new RegExp(`^${key.split('*').map(escapeRegExp).join('.*')}${key.endsWith('/') ? '' : '$'}`),
  )
  const offers = (module: string) =>
    !exports || patterns.some((pattern) => pattern.test(`.${module.slice(name.length)}`))
  return { name, folder: parentOf(file), offers }
}

export function readPackages(tree: Tree): Packages {
  const filesOf = (kind: CommandKind) => tree.files.filter((file) => COMMAND_FILES[kind].files.test(file))
  const readManifest = (file: string) => parseManifest(tree.readText(file) ?? '')
  const manifests = lazy(() => filesOf('script').map((file) => ({ file, manifest: readManifest(file) })))
  const byName = lazy(() =>
    groupBy(
      manifests().flatMap(({ file, manifest }) =>
        typeof manifest.name === 'string' && !isSamplePath(file) && !isTestPath(file)
          ? toPackage(manifest.name, file, manifest)
          : [],
      ),
      ({ name }) => name,
    ),
  )

  const commandsOf = memoize((kind: CommandKind) =>
    kind === 'script'
      ? // `pnpm NAME` and `yarn NAME` also run a dependency's program.
        manifests().map(({ file, manifest: m }) => ({
          file,
          names: [m.scripts, m.dependencies, m.devDependencies].flatMap(keysOf),
        }))
      : filesOf(kind).map((file) => ({ file, names: findDefinedCommands(kind, tree.readText(file) ?? '') })),
  )

  return {
    ownerOf(module) {
      const namesakes = byName().get(/^(@[^/]+\/)?[^/]*/.exec(module)![0]) ?? []
      return namesakes.find((own) => own.offers(module)) ?? namesakes[0]
    },
    definersOf(kind, name) {
      // Task puts the name of an included file before its tasks.
      const spellings = [name, ...(kind === 'task' ? [name.replace(/^[^:]*:/, '')] : [])]
      return commandsOf(kind).flatMap(({ file, names }) => (spellings.some((one) => names.includes(one)) ? file : []))
    },
    repositories: lazy(() => {
      const addressOf = ({ repository }: Manifest) => (typeof repository === 'string' ? repository : repository?.url)
      const parse = (address: unknown) => (typeof address === 'string' ? toRepository(address) : [])
      const others = Object.entries(REPOSITORY_LINES).map(([file, line]) => line.exec(tree.readText(file) ?? '')?.[1])
      const ofRoot = [addressOf(readManifest('package.json')), ...others].flatMap(parse)
      if (ofRoot.length > 0) return ofRoot
      // In a monorepo, only the packages may state the address. A vendored package states another, so the majority
      // decides.
      const ofPackages = manifests().flatMap(({ manifest }) => parse(addressOf(manifest)))
      return [...groupBy(ofPackages, String)].flatMap(([address, { length }]) =>
        length > 1 && length * 2 > ofPackages.length ? address : [],
      )
    }),
  }
}
