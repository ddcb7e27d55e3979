// The frameworks that run Vite, and what is special to each.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { ResolvedConfig } from 'vite'
import { removeOutput } from '../../emit/removal.ts'
import { DEFAULT_OUT_DIR } from '../../model/config.ts'
import { foldersUpFrom } from '../../workspace/files/root.ts'
import { type App, isStorybook } from '../app-build.ts'

interface Framework {
  /** Matches the name of one of its Vite plugins. */
  plugin: RegExp
  /** The app's folder, if that is not Vite's root. */
  findFolder?: (root: string) => string
  /** If its build goes on after Vite's, this calls back at the end, with the folder that gets deployed. */
  onDone?: (folder: string, callback: (publicFolder: string | undefined) => Promise<void>) => Promise<boolean>
  /** Set if it swaps Vite's overlay for a page of its own, which can't be dismissed. */
  replacesOverlay?: boolean
  /** Set if it turns `server.hmr.overlay` off by default, so that this setting does not show what the user wants. */
  disablesOverlay?: boolean
}

const FRAMEWORKS: Framework[] = [
  { plugin: /^astro:/, replacesOverlay: true },
  { plugin: /^nuxt:/, findFolder: findNuxtFolder, onDone: onNuxtDone, disablesOverlay: true },
  { plugin: /^react-router$/ },
  { plugin: /^vite-plugin-sveltekit-/ },
]

export interface ViteApp extends Omit<Framework, 'plugin' | 'findFolder'> {
  app: App
}

export function detectFramework({ root, plugins }: ResolvedConfig): ViteApp | undefined {
  const has = (pattern: RegExp) => plugins.some(({ name }) => pattern.test(name))
  // Storybook runs the app's own config, with the plugins of its framework.
  if (isStorybook() || has(/^storybook:code-generator/)) return { app: { folder: root, checksOnly: true } }
  const framework = FRAMEWORKS.find(({ plugin }) => has(plugin))
  return framework && { ...framework, app: { folder: framework.findFolder?.(root) ?? root } }
}

/**
 * Whether a framework has started this Vite server for its own use, to load a config or to render, and not for a
 * browser.
 */
export const isHelperServer = ({ server, build }: ResolvedConfig): boolean =>
  server.watch === null || (server.hmr === false && (server.ws === false || Boolean(build.ssr)))

/** The folder of the browser's files. */
export function listPublicFolders({ root, environments }: ResolvedConfig): string[] {
  const { client } = environments
  return client ? [resolve(root, client.build.outDir)] : []
}

/** Vite's root is Nuxt's `srcDir`, such as `app/`. */
function findNuxtFolder(root: string): string {
  const hasConfig = (folder: string) =>
    ['ts', 'js', 'mjs', 'mts'].some((extension) => existsSync(join(folder, `nuxt.config.${extension}`)))
  return [...foldersUpFrom(root)].find(hasConfig) ?? root
}

/**
 * `_nitro` is private to Nuxt. @nuxt/nitro-server 4.7.1 sets it, and builds the server in a `build:done` hook that it
 * has added before ours (both in its dist/index.mjs).
 */
interface NuxtKit {
  tryUseNuxt(): { hook(name: string, handler: () => Promise<void>): void; _nitro?: Nitro } | null
}
interface Nitro {
  options: { static?: boolean; output: { publicDir: string } }
}

/**
 * After Vite, Nitro empties `dist/` for some hosts. `nuxt generate` makes it a symlink to the site, unless it exists.
 */
async function onNuxtDone(...[folder, callback]: Parameters<NonNullable<Framework['onDone']>>): Promise<boolean> {
  let kit: NuxtKit
  try {
    kit = (await import(pathToFileURL(createRequire(join(folder, '/')).resolve('nuxt/kit')).href)) as NuxtKit
  } catch {
    return false
  }
  const nuxt = kit.tryUseNuxt()
  // The context of an earlier build, or of the dev server, must not keep `dist` from becoming that symlink.
  if (nuxt?._nitro?.options.static) removeOutput(folder, DEFAULT_OUT_DIR)
  nuxt?.hook('build:done', () => callback(nuxt._nitro?.options.output.publicDir))
  return Boolean(nuxt)
}
