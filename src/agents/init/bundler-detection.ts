// Which framework or bundler builds a project, and the lines that add the plugin to it.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { PACKAGE } from '../../model/version.ts'
import { fromRoot, readIfThere } from '../../workspace/disk.ts'
import { keysOf, readManifest } from './detection.ts'

interface Tool {
  /** The package's entry for it. */
  entry: string
  /** Its config file, without the extension. */
  config: string
  packages: string[]
  /** What the config gains. */
  usage?: string
  /** Set if it shares its config file with another tool, so that only a package shows it. */
  sharesConfig?: boolean
  /** For a framework, whether `dist/` is the site. A bundler's is if the project has a page. */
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

/** Those that bring another with them come first. Storybook is last, as it is seldom all that builds a project. */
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
  /** The package's entry for it. */
  name: string
  /** Its config file from the root, or words for one that is not there. */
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
  // Beside a config of Vitest's own, Vite may be there only for the tests.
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
    // A library has a page to try it on.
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
