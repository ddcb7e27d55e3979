// Lazy loaders for the libraries. A run with warm caches needs few of them, and loading all would be most of its time.
// They use `require` rather than `import()` to keep the compiler synchronous.
import { createRequire } from 'node:module'
import type * as CodeFrame from '@babel/code-frame'
import type * as Babel from '@babel/parser'
import type * as Encodings from '@exodus/bytes/encoding-lite.js'
import type * as SingleByte from '@exodus/bytes/single-byte.js'
import type * as ParseXml from '@rgrove/parse-xml'
import type * as BraceExpansion from 'brace-expansion'
import type * as Chokidar from 'chokidar'
import type * as Diff from 'diff'
import type FastGlob from 'fast-glob'
import type * as Levenshtein from 'fastest-levenshtein'
import type * as GetTsconfig from 'get-tsconfig'
import type * as Slugger from 'github-slugger'
import type * as Tokenizer from 'gpt-tokenizer/encoding/o200k_base'
import type GrayMatter from 'gray-matter'
import type Ignore from 'ignore'
import type * as Jschardet from 'jschardet'
import type * as Jsonc from 'jsonc-parser'
import type * as MagicString from 'magic-string'
import type MarkdownIt from 'markdown-it'
import type MiniSearch from 'minisearch'
import type Picomatch from 'picomatch'
import type * as Lockfile from 'proper-lockfile'
import type * as Toml from 'smol-toml'
import type * as Stemmer from 'stemmer'
import type * as Stubborn from 'stubborn-utils'
import type * as Unbash from 'unbash'
import type WriteFileAtomic from 'write-file-atomic'
import type * as Yaml from 'yaml'
import { lazy } from './maps.ts'

const require = createRequire(import.meta.url)
const library = <T>(name: string): (() => T) => lazy(() => require(name) as T)
/** A library that ships in this package, as one CommonJS file. tsup.config.ts says why. */
const bundledLibrary = <T>(name: string): (() => T) => library<T>(`#dist/libraries/${name}.cjs`)

export const babel = library<typeof Babel>('@babel/parser')
export const bash = bundledLibrary<typeof Unbash>('unbash')
export const braceExpansion = library<typeof BraceExpansion>('brace-expansion')
export const chokidar = bundledLibrary<typeof Chokidar>('chokidar')
export const codeFrame = library<typeof CodeFrame>('@babel/code-frame')
export const diff = bundledLibrary<typeof Diff>('diff')
export const encodings = bundledLibrary<typeof Encodings>('encoding-lite')
export const fastGlob = library<typeof FastGlob>('fast-glob')
export const getTsconfig = library<typeof GetTsconfig>('get-tsconfig')
export const githubSlugger = bundledLibrary<typeof Slugger>('github-slugger')
export const grayMatter = library<typeof GrayMatter>('gray-matter')
export const ignore = library<typeof Ignore>('ignore')
export const jschardet = bundledLibrary<typeof Jschardet>('jschardet')
export const jsonc = library<typeof Jsonc>('jsonc-parser')
export const levenshtein = library<typeof Levenshtein>('fastest-levenshtein')
export const lockfile = library<typeof Lockfile>('proper-lockfile')
export const magicString = library<typeof MagicString>('magic-string')
export const markdownIt = bundledLibrary<typeof MarkdownIt>('markdown-it')
export const miniSearch = library<typeof MiniSearch>('minisearch')
export const parseXml = library<typeof ParseXml>('@rgrove/parse-xml')
export const picomatch = library<typeof Picomatch>('picomatch/posix')
export const singleByte = bundledLibrary<typeof SingleByte>('single-byte')
export const stemmer = bundledLibrary<typeof Stemmer>('stemmer')
export const stubborn = bundledLibrary<typeof Stubborn>('stubborn-utils')
export const tokenizer = bundledLibrary<typeof Tokenizer>('o200k_base')
export const toml = library<typeof Toml>('smol-toml')
export const writeFileAtomic = library<typeof WriteFileAtomic>('write-file-atomic')
export const yaml = library<typeof Yaml>('yaml')
