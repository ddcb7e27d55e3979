import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import Ajv from 'ajv'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { RULES } from '../checks/checks.ts'
import { ARTIFACT_TYPES } from '../model/artifact.ts'
import { AGENTS } from '../model/config.ts'
import { PRESETS } from '../sources/presets.ts'
import { IGNORED_SETTINGS, SETTINGS } from '../workspace/config.ts'
import { FIELDS, TYPE_FIELDS } from './fields.ts'

const REPO = fileURLToPath(new URL('../..', import.meta.url))
const read = (file) => readFileSync(REPO + file, 'utf8')
const [config, frontmatter] = ['config', 'frontmatter'].map((name) => JSON.parse(read(`schemas/${name}.json`)))
const ajv = new Ajv({ allowUnionTypes: true })
const errorsOf = (schema, yaml) => (ajv.validate(schema, parse(yaml) ?? {}) ? [] : ajv.errors)

test('the config schema names what the parser knows', () => {
  const known = [...Object.keys(SETTINGS), ...IGNORED_SETTINGS]
  const named = Object.entries(config.properties).flatMap(([key, { properties }]) =>
    properties ? Object.keys(properties).map((inner) => `${key}.${inner}`) : key,
  )
  expect(named.sort()).toEqual(known.sort())
  const { check, agents, sources } = config.properties
  expect(Object.keys(check.properties.rules.properties).sort()).toEqual(
    [...RULES.map(({ code }) => code), 'broken-link'].sort(),
  )
  expect(agents.items.enum).toEqual(AGENTS)
  expect(sources.items.properties.preset.enum).toEqual(Object.keys(PRESETS))
})

test('the frontmatter schema names what the parser knows', () => {
  const known = new Set([FIELDS, ...Object.values(TYPE_FIELDS)].flatMap(Object.keys))
  expect(new Set(Object.keys(frontmatter.properties))).toEqual(known)
  expect(frontmatter.properties.type.enum).toEqual(ARTIFACT_TYPES.filter((type) => type !== 'doc'))
})

test('the schemas refuse a wrong value', () => {
  expect(errorsOf(config, 'context: { max_tokens: 300 }')).toEqual([])
  expect(errorsOf(config, 'context: { max_tokens: 299 }')).toMatchObject([{ keyword: 'minimum' }])
  expect(errorsOf(frontmatter, 'always: maybe')).toMatchObject([{ instancePath: '/always' }])
})

test("the playground's files are valid", () => {
  const home = 'playground/.contextia/'
  expect(errorsOf(config, read(`${home}config.yaml`))).toEqual([])
  const blocks = readdirSync(REPO + home, { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .flatMap((file) => /^---\r?\n([^]*?)\n---/.exec(read(home + file))?.[1] ?? [])
  expect(blocks.length).toBeGreaterThan(0)
  for (const block of blocks) expect(errorsOf(frontmatter, block), block).toEqual([])
})
