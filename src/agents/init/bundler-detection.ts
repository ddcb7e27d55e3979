// Which framework or bundler builds a project, and the lines that add the plugin to it.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { PACKAGE } from '../../model/version.ts'
import { fromRoot, readIfThere } from '../../workspace/disk.ts'
import { keysOf, readManifest } from './detection.ts'

interface Tool {
  /** The entry point of this package to import, such as `vite`. */
  entry: string
  /** Its config file, without the extension. */
  config: string
  packages: string[]
  /** The line to add to its config. */
  usage?: string
  /** Set if it shares its config file with another tool, so that only its package shows that it is in use. */
  sharesConfig?: boolean
  /**
   * Set only for a framework: whether `dist/` is deployed as the site. For a bundler, it is if the project has an HTML
   * page.
   */
  deploysDist?: boolean
}

const STORYBOOK = '.storybook/main'
const NESTED = 'vite: { plugins: [contextia()] }'
const bundler = (entry: string, ...packages: string[]): Tool => ({ entry, config: `${entry}.config`, packages })
const besideVitePlugin = (plugin: string, name: string): Tool => ({
  ...bundler('vite', name),
  ...{ usage: `plugins: [${plugin}(), contextia()]`, sharesConfig: true, deploysDist: false },
})
const storybook = (entry: string, ...packages: string[]): Tool => ({
  ...{ entry, config: STORYBOOK, packages, sharesConfig: true, deploysDist: false },
  usage: `${entry}Final: (config) => ({ ...config, plugins: [...(config.plugins ?? []), contextia()] })`,
})

/**
 * In order of detection: a framework comes before the bundler that it uses. Storybook is last, since it is seldom a
 * project's only build.
 */
const TOOLS: Tool[] = [
  { ...bundler('next', 'next'), usage: 'export default withContextia(nextConfig)', deploysDist: false },
  { entry: 'vite', config: 'astro.config', packages: ['astro'], usage: NESTED, deploysDist: true },
  { entry: 'vite', config: 'nuxt.config', packages: ['nuxt'], usage: NESTED, deploysDist: false },
  besideVitePlugin('sveltekit', '@sveltejs/kit'),
  besideVitePlugin('reactRouter', '@react-router/dev'),
  bundler('vite', 'vite'),
  bundler('rspack', '@rspack/core', '@rspack/cli'),
  bundler('webpack', 'webpack'),
  bundler('rolldown', 'rolldown'),
  bundler('rollup', 'rollup'),
  bundler('esbuild', 'esbuild'),
  storybook('vite', '@storybook/*-vite'),
  storybook('webpack', '@storybook/*-webpack5'),
]

const EXTENSIONS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts']
const PAGES = ['index.html', 'public/index.html', 'src/index.html']

export interface Bundler {
  /** The entry point of this package to import, such as `vite`. */
  name: string
  /** Its config file, relative to the root; or a phrase such as "your vite config" if there is none. */
  config: string
  lines: string[]
  isSetUp: boolean
  /** The folder that it builds, from the root. */
  folder: string
  isFramework: boolean
  deploysDist: boolean
}

/** A config file is better evidence than a dependency. */
export function detectBundler(root: string, folder: string): Bundler | undefined {
  const { dependencies, devDependencies } = readManifest(folder)
  // If the project has a `vitest.config`, Vite may be installed only for the tests.
  const isOnlyForTests = (name: string) => name === 'vite' && findConfig(folder, 'vitest.config')
  const installed = [...keysOf(dependencies), ...keysOf(devDependencies)]
    .filter((name) => !isOnlyForTests(name))
    .map((name) => name.replace(/^@storybook\/.*-/, '@storybook/*-'))
  const isInstalled = ({ packages }: Tool) => packages.some((name) => installed.includes(name))
  const hasConfig = (tool: Tool) => findConfig(folder, tool.config) && (!tool.sharesConfig || isInstalled(tool))
  const configured = TOOLS.find(hasConfig)
  // Next, Astro and Nuxt need no config file, so Storybook's may be the only one.
  const framework = TOOLS.find((tool) => tool.deploysDist !== undefined && isInstalled(tool))
  const tool = (configured?.config === STORYBOOK ? framework : configured) ?? TOOLS.find(isInstalled)
  if (!tool) return undefined

  const file = findConfig(folder, tool.config)
  const text = (file && readIfThere(file)) ?? ''
  const hasPage = PAGES.some((page) => existsSync(join(folder, page))) || installed.includes('html-webpack-plugin')
  return {
    name: tool.entry,
    config: file ? fromRoot(root, file) : `your ${tool.config.replace('.config', '')} config`,
    lines: listLines(tool, /^module\.exports\b/m.test(text)),
    isSetUp: text.includes(PACKAGE),
    folder: fromRoot(root, folder),
    isFramework: tool.deploysDist !== undefined,
    // A library's HTML page is only a demo, so its `dist/` is not a site.
    deploysDist: tool.deploysDist ?? (hasPage && !/\b(lib|library)\s*:/.test(text)),
  }
}

const findConfig = (folder: string, stem: string): string | undefined =>
  EXTENSIONS.map((extension) => join(folder, `${stem}.${extension}`)).find((file) => existsSync(file))

function listLines({ entry, usage = 'plugins: [contextia()]' }: Tool, isCommonJs: boolean): string[] {
  const [name, from] = [entry === 'next' ? 'withContextia' : 'contextia', `'${PACKAGE}/${entry}'`]
  return isCommonJs
    ? [`const ${name} = require(${from})`, usage.replace('export default', 'module.exports =')]
    : [`import ${name} from ${from}`, usage]
}
