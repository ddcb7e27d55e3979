import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import MarkdownIt from 'markdown-it'
import { describe, expect, it } from 'vitest'
import { compile } from '../src/api.ts'
import { RULES } from '../src/checks/checks.ts'
import { FIELDS, TYPE_FIELDS } from '../src/parse/fields.ts'
import { PRESETS } from '../src/sources/presets.ts'
import { IGNORED_SETTINGS, parseConfig, SETTINGS } from '../src/workspace/config/config.ts'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name.replaceAll('\\', '/')}`)
const OTHER_PAGES = ['README.md', 'CONTRIBUTING.md', 'bench/score/README.md', 'editors/vscode/README.md']

const markdown = new MarkdownIt({ html: true })
const read = (file: string) => readFileSync(join(ROOT, file), 'utf8')
const tokensOf = (page: string) => markdown.parse(read(page), {})

const linksOf = (page: string) =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .map(String)
    .filter((link) => !/^[a-z]+:/.test(link))

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  tokensOf(page)
    .filter((_token, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ children }) => children!.map(({ content }) => content).join(''))
    .map((text) => text.toLowerCase().replace(/[^\p{L}\d _-]/gu, ''))
    .map((text) => text.replaceAll(' ', '-'))

const examplesOf = (page: string, language: string) =>
  tokensOf(page).flatMap(({ type, info, content }) => (type === 'fence' && info === language ? content : []))

/** The names in code in the first column of the tables under a second-level heading. */
function namesUnder(page: string, heading: string) {
  const section = read(page).split(`\n## ${heading}\n`)[1]!.split('\n## ')[0]!
  const cells = section.match(/^\|[^|]+/gm)!.join('')
  return [...cells.matchAll(/`([^`]+)`/g)].map(([, name]) => name!)
}

const sorted = (names: string[]) => [...new Set(names)].sort()

describe('the reference', () => {
  it('has one section for each diagnostic, which opens with its default severity', () => {
    const sections = [...read('docs/reference/diagnostics.md').matchAll(/^### (.+)\n\n(?:\*\*(\w+)\.\*\*)?/gm)]
    expect(sections.map(([, code, severity]) => `${code} ${severity?.toLowerCase()}`).sort()).toEqual(
      RULES.map(({ code, severity }) => `${code} ${severity}`).sort(),
    )
  })

  it('has a row for each config key', () => {
    expect(sorted(namesUnder('docs/reference/config.md', 'Keys'))).toEqual(sorted(Object.keys(SETTINGS)))
    expect(IGNORED_SETTINGS.filter((key) => !read('docs/reference/config.md').includes(`\`${key}\``))).toEqual([])
  })

  it('has a row for each frontmatter key', () => {
    const rows = ['Frontmatter', 'Links'].flatMap((heading) => namesUnder('docs/reference/artifacts.md', heading))
    expect(sorted(rows)).toEqual(sorted([FIELDS, ...Object.values(TYPE_FIELDS)].flatMap(Object.keys)))
  })

  it('has a row for each preset', () => {
    const rows = [...read('docs/reference/sources.md').matchAll(/^\| `([^`]+)`/gm)].map(([, name]) => name!)
    expect(sorted(rows)).toEqual(sorted(Object.keys(PRESETS)))
  })

  it('has a row for each plugin option', () => {
    const [declaration] = /interface Options \{[^]*?\n\}/.exec(read('src/plugin/options.ts'))!
    const options = [...declaration.matchAll(/^ {2}(\w+)\??:/gm)].map(([, name]) => name!)
    expect(namesUnder('docs/reference/plugin.md', 'Options')).toEqual(options)
  })
})

describe('examples', () => {
  it('give a config that reads without a finding', () => {
    const [example] = examplesOf('docs/reference/config.md', 'yaml')
    expect(parseConfig(example!).diagnostics).toEqual([])
  })

  it('show a bundle as the playground builds it', async () => {
    const { files } = await compile({ root: join(ROOT, 'playground') })
    expect(examplesOf('docs/reference/output.md', 'md')).toEqual([
      `${files['paths/src/loans/_folder.md']!.trimEnd()}\n`,
    ])
  })
})

describe('links', () => {
  it.each([...OTHER_PAGES, ...DOCS])('resolve in %s', (page) => {
    const dead = linksOf(page).filter((link) => {
      const [path, anchor] = decodeURI(link).split('#')
      const file = path ? join(dirname(page), path) : page
      return !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor))
    })
    expect(dead).toEqual([])
  })

  it('lead from the README to every page', () => {
    expect(linksOf('README.md')).toEqual(expect.arrayContaining(DOCS))
  })
})
