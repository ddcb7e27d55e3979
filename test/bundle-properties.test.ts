import Ajv from 'ajv'
import fc from 'fast-check'
import { Tiktoken } from 'js-tiktoken/lite'
import ranks from 'js-tiktoken/ranks/o200k_base'
import { expect, test } from 'vitest'
import { compile } from '../src/api.ts'
import { textOf } from '../src/bundle/bundle.ts'
import { loadContext } from '../src/features/context/context.ts'
import { renderOverview } from '../src/features/context/overview.ts'
import { TAGS } from '../src/model/annotation.ts'
import { ARTIFACT_TYPES } from '../src/model/artifact.ts'
import { createCompiler } from '../src/workspace/compiler.ts'
import { expectedFor, plans, toFiles } from './support/generated.ts'
import { config, identity, makeProject, norm, readFile, REPO, skill, task } from './support/project.ts'

const encoding = new Tiktoken(ranks)
const count = (text) => encoding.encode(text, [], []).length
const build = (files) => compile({ root: makeProject(files) })
const forPlans = (numRuns, check, source = plans) =>
  fc.assert(
    fc.asyncProperty(source, async (plan) => check(await build(toFiles(plan)), plan)),
    { numRuns, endOnFailure: true },
  )

test('every bundle keeps its budget, and its count is that of js-tiktoken', async () => {
  const depths = new Set()
  await forPlans(40, ({ index, files }, { budgets }) => {
    for (const [name, { tokens, budget, items }] of Object.entries(index.bundles)) {
      const thirds = name.endsWith('.focused.md') ? 2 : name.endsWith('.explore.md') ? 4 : 3
      const ofTask = Math.max(300, Math.floor((budgets.max_tokens * thirds) / 3))
      const limit = { index: budgets.baseline_max_tokens, paths: budgets.path_max_tokens, tasks: ofTask }
      expect({ name, tokens, budget }).toEqual({ name, tokens: count(files[name]), budget: limit[name.slice(0, 5)] })
      expect(tokens, name).toBeLessThanOrEqual(budget)
      for (const { depth } of items) depths.add(depth)
    }
  })
  expect([...depths].sort()).toEqual(['full', 'meta', 'omitted', 'partial', 'sections', 'summary'])
})

test('the wrappers in a bundle are exactly its items, whatever their text holds', () =>
  forPlans(20, ({ index, files }) => {
    for (const [name, { items }] of Object.entries(index.bundles)) {
      const wrappers = [...files[name].matchAll(/<artifact id="(.*?)".*? depth="(\w+)"|<\/artifact\s*>/gi)]
      expect(wrappers.map(([whole, id, depth]) => (id ? `${id} ${depth}` : whole))).toEqual(
        items.flatMap(({ id, depth }) => (depth === 'omitted' ? [] : [`${id} ${depth}`, '</artifact>'])),
      )
      if (items.some(({ depth }) => depth === 'omitted')) expect(files[name]).toContain('No room for')
    }
  }))

test('a required artifact is whole wherever it appears, and a task lacks a bundle only with an error', async () => {
  const seen = { whole: 0, refused: 0 }
  const check = ({ index, files, diagnostics }, { artifacts }) => {
    for (const [name, { items }] of Object.entries(index.bundles)) {
      for (const { id, depth } of items.filter(({ id }) => artifacts[id]?.required && !/^(REF|TASK)/.test(id))) {
        expect(depth, `${id} in ${name}`).toBe('full')
        const shown = files[name].split(`<artifact id="${id}"`)[1].split('</artifact>')[0]
        const lines = artifacts[id].body.split('\n').filter((line) => !/artifact/i.test(line))
        expect(lines.filter((line) => !shown.includes(line.trim()))).toEqual([])
        seen.whole++
      }
    }
    const isShort =
      Object.keys(files).filter((name) => /^(tasks\/|index\.md)/.test(name)).length < 7 ||
      Object.values(files).some((text) => text.startsWith('No bundle: '))
    expect(diagnostics.some(({ code }) => code === 'required-over-budget')).toBe(isShort)
    if (isShort) seen.refused++
  }
  const insisting = plans.filter(
    ({ artifacts }) => Object.values(artifacts).filter(({ required }) => required).length > 1,
  )
  await forPlans(30, check, insisting)
  expect(Math.min(seen.whole, seen.refused)).toBeGreaterThan(0)
})

/** What an agent does: the file's own bundle, or else the nearest folder's. */
function lookUp(files, file) {
  const folders = file.split('/').map((_, depth, parts) => ['paths', ...parts.slice(0, depth), '_folder.md'].join('/'))
  const name = [`paths/${file}.md`, ...folders.reverse()].find((candidate) => candidate in files)
  return /^Same as (.*)\n$/.exec(files[name] ?? '')?.[1] ?? name
}

test('walking up from a file finds exactly its artifacts', () =>
  fc.assert(
    fc.asyncProperty(plans, async (plan) => {
      const project = toFiles({ ...plan, budgets: { path_max_tokens: 50_000 } })
      const { index, files } = await build(project)
      for (const file of Object.keys(project)) {
        const name = lookUp(files, file)
        const ids = name ? index.bundles[name].items.map(({ id }) => id).sort() : []
        expect(ids, file).toEqual(expectedFor(plan, file))
        expect(index.paths[file], file).toBe(ids.length > 0 ? name : undefined)
      }
      const texts = Object.keys(index.bundles).flatMap((name) => (name.startsWith('paths/') ? files[name] : []))
      expect(new Set(texts).size).toBe(texts.length)
    }),
    { numRuns: 40, endOnFailure: true },
  ))

test('without rendering the output, a file gets the text of its emitted bundle, and index.md the same areas', () =>
  fc.assert(
    fc.asyncProperty(plans, async (plan) => {
      const root = makeProject(toFiles({ ...plan, budgets: { ...plan.budgets, baseline_max_tokens: 50_000 } }))
      const { index, files } = await compile({ root })
      const project = createCompiler(root).load()
      for (const [file, name] of Object.entries(index.paths)) {
        const bundle = loadContext(project, { files: [file], places: new Map() }, { user: false })
        expect(textOf(bundle), file).toBe(files[name])
      }
      const areasIn = (text) => text.split('## Areas')[1]?.match(/^- \S+/gm)
      const unbuilt = textOf(renderOverview(project, { user: false, isUnbuilt: true }))
      if (!Object.values(files).some((text) => text.startsWith('No bundle: ')))
        expect(areasIn(unbuilt)).toEqual(areasIn(files['index.md']))
    }),
    { numRuns: 25, endOnFailure: true },
  ))

test.each([300, 2000, 50_000])('index.md of a large project stays within 200 lines and %i tokens', async (budget) => {
  const many = Array.from({ length: 150 }, (_, n) => ({
    ...{ ...task(`TASK-${n}`), ...skill(`SKILL-${n}`), ...norm(`NORM-${n}`, `paths: [area${n}/]`) },
    [`area${n}/a.ts`]: '',
  }))
  const { files } = await build(
    Object.assign(identity(), config(`context: { baseline_max_tokens: ${budget} }`), ...many),
  )
  expect(files['index.md'].trimEnd().split('\n').length).toBeLessThanOrEqual(200)
  expect(count(files['index.md'])).toBeLessThanOrEqual(budget)
  expect(new Set(files['catalog.md'].match(/(TASK|SKILL|NORM)-\d+ title/g)).size).toBe(450)
})

test('index.json fits its schema, which names every key', async () => {
  const schema = JSON.parse(readFile(REPO, 'schemas/index.json'), (_, value) =>
    value?.properties ? { ...value, additionalProperties: false } : value,
  )
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema)
  const check = ({ index, files }) => {
    const written = JSON.parse(files['index.json'])
    expect(written).toEqual(index)
    expect(validate(written) ? [] : validate.errors).toEqual([])
  }
  await forPlans(10, check)
  check(await build({}))
  check(await build({ ...config('context: { as_of: 2026-03-02 }'), 'a.ts': '// @spec https://example.com/a\n' }))
  check(await compile({ root: `${REPO}/playground` }))
  expect(validate({ ...(await build({})).index, bundles: { 'index.md': { tokens: 1 } } })).toBe(false)
  expect(schema.definitions.artifact.properties.type.enum.toSorted()).toEqual(ARTIFACT_TYPES.toSorted())
  expect(schema.definitions.annotation.properties.tag.enum).toEqual(Object.keys(TAGS))
})
