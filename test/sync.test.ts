import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import ignore from 'ignore'
import { getEncoding } from 'js-tiktoken'
import picomatch from 'picomatch'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import {
  config,
  contextia,
  makeProject,
  norm,
  pattern,
  prose,
  readFile,
  readFiles,
  skill,
  spec,
  writeFiles,
} from './support/project.ts'

const ALL = config('agents: [claude, cursor, copilot, agents-md]')
const CLAUDE = config('agents: [claude]')
const link = (target) => `// ${'@'}spec ${target}\n`
const claudeRule = (name) => `.claude/rules/contextia/${name}.md`
const cursorRule = (name) => `.cursor/rules/contextia/${name}.mdc`
const copilotRule = (name) => `.github/instructions/contextia/${name}.instructions.md`
const headOf = (root, file) => parse(readFile(root, file).split('---\n')[1])

function sync(root, ...flags) {
  const { status, stdout, stderr } = contextia(root, ['sync', '--json', ...flags])
  expect(stderr).toBe('')
  const { changes, conflicts } = JSON.parse(stdout)
  return { status, changes: changes.map(({ action, file }) => `${action} ${file}`), conflicts }
}
const CURRENT = { status: 0, changes: [], conflicts: [] }

describe('rule files', () => {
  test("carry each scoped or always-on artifact in its agent's format", () => {
    const root = makeProject({
      ...ALL,
      ...spec('SPEC-1', 'paths: [src/auth, "src/*.{ts,js}"]'),
      ...norm('NORM-1', 'always: true'),
      ...norm('NORM-2', 'paths: [src]\nstatus: deprecated'),
      ...spec('SPEC-2'),
      'src/auth/a.ts': link('SPEC-1'),
      'src/b.ts': '',
      'lib/c.ts': link('SPEC-1'),
    })
    const rules = [claudeRule, cursorRule, copilotRule].flatMap((rule) => [rule('norm-1'), rule('spec-1')])
    expect(sync(root).changes).toEqual([claudeRule('agents'), ...rules, 'AGENTS.md'].map((file) => `create ${file}`))

    expect(headOf(root, claudeRule('spec-1'))).toEqual({ paths: ['src/auth/**/*', 'src/*.ts', 'src/*.js', 'lib/c.ts'] })
    const globs = 'src/auth/**,src/*.ts,src/*.js,lib/c.ts'
    const description = 'SPEC-1: SPEC-1 title'
    expect(headOf(root, cursorRule('spec-1'))).toEqual({ description, globs, alwaysApply: false })
    expect(headOf(root, copilotRule('spec-1'))).toEqual({ description, applyTo: globs })
    expect(readFile(root, claudeRule('norm-1'))).toMatch(/^<!-- Written by/)
    expect(headOf(root, cursorRule('norm-1')).alwaysApply).toBe(true)
    expect(headOf(root, copilotRule('norm-1')).applyTo).toBe('**')
    for (const rule of rules) expect(readFile(root, rule)).toMatch(/Text of (SPEC|NORM)-1\./)
    expect(sync(root, '--check')).toEqual(CURRENT)
  })

  test('match the governed files, whatever their names hold', () => {
    const governed = ['app/[id]/a.ts', 'app/(shop)/b.ts', 'x/a,b.ts', 'x/{c}.ts', 'x/a #1: b.ts', 'p/gen/c', 'q/r/gen']
    const paths = ['app/[id]', 'app/(shop)/**', 'x/a,b.ts', 'x/{c}.ts', 'x/a #1: b.ts', '**/gen', 'later/on']
    const root = makeProject({
      ...ALL,
      ...norm('NORM-1', `paths: ${JSON.stringify(paths)}`),
      ...Object.fromEntries(governed.map((file) => [file, ''])),
    })
    sync(root)
    const claude = headOf(root, claudeRule('norm-1')).paths
    const matchers = [
      (file) => ignore().add(claude).ignores(file),
      picomatch(claude),
      picomatch(headOf(root, cursorRule('norm-1')).globs.split(',')),
      picomatch(headOf(root, copilotRule('norm-1')).applyTo.split(',')),
    ]
    const wanted = [...governed, 'later/on', 'later/on/new.ts']
    const others = ['app/i/a.ts', 'app/shop/b.ts', 'b.ts', 'x/c.ts']
    for (const matches of matchers) expect([...wanted, ...others].filter((file) => matches(file))).toEqual(wanted)
  })

  test('state a negation in words', () => {
    const root = makeProject({ ...CLAUDE, ...norm('NORM-1', 'paths: [src/**, "!src/old/**"]'), 'src/old/a.ts': '' })
    sync(root)
    expect(headOf(root, claudeRule('norm-1'))).toEqual({ paths: ['src/**/*'] })
    expect(readFile(root, claudeRule('norm-1'))).toContain('does not apply to `src/old/**`')
  })

  test('give annotated files the linked sections, or the successor', () => {
    const root = makeProject({
      ...CLAUDE,
      ...spec('SPEC-1', 'status: superseded'),
      ...spec('SPEC-2', 'supersedes: SPEC-1'),
      'docs/sync.md': '# Sync\n\nIntro.\n\n## Retry\n\nThrice.\n\n## Other\n\nUnrelated.\n',
      'a.ts': link('docs/sync.md#retry'),
      'b.ts': link('SPEC-1'),
    })
    const files = [claudeRule('docs-sync'), claudeRule('spec-2'), 'CLAUDE.md']
    expect(sync(root).changes).toEqual(files.map((file) => `create ${file}`))
    expect(readFile(root, files[0])).toContain('Thrice.')
    expect(readFile(root, files[0])).not.toContain('Unrelated.')
    expect(headOf(root, files[1])).toEqual({ paths: ['b.ts'] })
  })

  test('stay within lines and tokens, unless the artifact is required', () => {
    const parts = (text) => Array.from({ length: 150 }, (_, n) => `## Part ${n}\n\n${text}`).join('\n\n')
    const root = makeProject({
      ...ALL,
      ...norm('TALL', 'paths: ["**"]', parts('Short.')),
      ...norm('WIDE', 'paths: ["**"]', parts(prose(300))),
      ...norm('WHOLE', 'paths: ["**"]\nrequired: true', parts('Short.')),
    })
    sync(root)
    const lines = (file) => readFile(root, file).split('\n').length
    expect([claudeRule, cursorRule].map((rule) => Math.ceil(lines(rule('tall')) / 100))).toEqual([2, 5])
    expect(readFile(root, claudeRule('tall'))).toMatch(/\[Left out: Part \d+ \(lines/)
    expect(readFile(root, copilotRule('tall'))).toContain('## Part 149')
    expect(readFile(root, claudeRule('whole'))).toContain('## Part 149')
    const wide = readFile(root, copilotRule('wide'))
    expect(Math.ceil(getEncoding('o200k_base').encode(wide.slice(wide.indexOf('<artifact'))).length / 1000)).toBe(4)
  })

  test('know no date but that of the config', () => {
    const root = makeProject({ ...CLAUDE, ...pattern('PAT-1', 'paths: ["**"]\nexpires: 2001-01-01') })
    expect(sync(root).changes).toContain(`create ${claudeRule('pat-1')}`)
    writeFiles(root, config('agents: [claude]\ncontext: { as_of: 2002-01-01 }'))
    expect(sync(root).changes).toEqual([`remove ${claudeRule('pat-1')}`])
  })

  test('go to the other agents, not back to their own, and are not read back', () => {
    const root = makeProject({
      ...config('agents: [claude, cursor]\nsources: [{ preset: cursor, path: .cursor/rules }]'),
      '.cursor/rules/style.mdc': '---\nglobs: *.ts\n---\nNo any.\n',
      'a.ts': '',
    })
    const files = [claudeRule('style'), cursorRule('contextia'), 'CLAUDE.md']
    expect(sync(root).changes).toEqual(files.map((file) => `create ${file}`))
    expect(readFile(root, cursorRule('contextia'))).toMatch(/alwaysApply: true[^]*load_context/)
    expect(sync(root)).toEqual(CURRENT)
  })

  test('skills get valid names and descriptions', () => {
    const root = makeProject({
      ...ALL,
      ...skill('Deploy_It', 'summary: "Ships: fast"\ntriggers: [release, ship]'),
      ...skill('deploy-it', `summary: ${prose(600)}`),
      ...skill('技能'),
      ...skill('x'.repeat(90)),
    })
    sync(root)
    const files = readFiles(join(root, '.claude/skills'))
    expect(readFiles(join(root, '.agents/skills'))).toEqual(files)
    expect(Object.keys(files)).toHaveLength(4)
    for (const file of Object.keys(files)) {
      const { name, description } = headOf(root, `.claude/skills/${file}`)
      expect(file).toBe(`${name}/SKILL.md`)
      expect(name).toMatch(/^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/)
      expect(description.length).toBeLessThanOrEqual(1024)
    }
    expect(files['deploy-it/SKILL.md']).toMatch(/title\. Ships: fast\. Use for: release, ship\.[^]*Text of Deploy_It/)
  })
})

describe("the user's files", () => {
  const RULE = { ...CLAUDE, ...norm('NORM-1', 'always: true') }

  test('--check names what is due and writes nothing; line ends are no difference', () => {
    const root = makeProject(RULE)
    const before = readFiles(root)
    const { status, stdout } = contextia(root, ['sync', '--check'])
    expect([status, stdout]).toEqual([
      1,
      `Missing: ${claudeRule('norm-1')}\nMissing: CLAUDE.md\nRun \`contextia sync\`.\n`,
    ])
    expect(readFiles(root)).toEqual(before)

    sync(root)
    writeFiles(root, { [claudeRule('norm-1')]: readFile(root, claudeRule('norm-1')).replaceAll('\n', '\r\n') })
    expect(sync(root, '--check')).toEqual(CURRENT)
    writeFiles(root, norm('NORM-1', 'always: true', 'New.'))
    expect(sync(root, '--check')).toMatchObject({ status: 1, changes: [`update ${claudeRule('norm-1')}`] })
  })

  test('dropping the agents removes only what was written for them', () => {
    const own = {
      'CLAUDE.md': '# Mine\r\n',
      [claudeRule('mine')]: 'Ours say <!-- Written by `contextia sync` at the top.\n',
      '.claude/skills/mine/SKILL.md': 'Mine.\n',
      ...norm('NORM-1', 'always: true'),
      ...skill('SKILL-1'),
    }
    const root = makeProject({ ...own, ...ALL })
    sync(root)
    writeFiles(root, config('agents: []'))
    expect(sync(root).status).toBe(0)
    expect(readFiles(root)).toEqual({ ...own, ...config('agents: []') })
    expect(existsSync(join(root, '.claude/skills/skill-1'))).toBe(false)
  })

  test('a clash or a broken block is reported, and the rest is written', () => {
    const own = { [claudeRule('norm-1')]: 'Mine.\n', 'CLAUDE.md': 'Mine.\n<!-- contextia:start -->\nMore of mine.\n' }
    const root = makeProject({ ...RULE, ...norm('NORM-2', 'always: true'), ...own })
    expect(sync(root)).toEqual({
      status: 1,
      changes: [`create ${claudeRule('norm-2')}`],
      conflicts: [
        { file: claudeRule('norm-1'), message: expect.stringContaining('did not write it') },
        { file: 'CLAUDE.md', message: expect.stringContaining('line 2') },
      ],
    })
    expect(readFiles(root)).toMatchObject(own)
  })

  test('a rule outlives a slip in its frontmatter', () => {
    const root = makeProject(RULE)
    sync(root)
    writeFiles(root, norm('NORM-1', 'always: true\ntags: [a'))
    const conflict = { file: claudeRule('norm-1'), message: expect.stringMatching(/NORM-1\.md:\d/) }
    expect(sync(root)).toEqual({ status: 1, changes: [], conflicts: [conflict] })
  })

  test.each([
    ['UTF-16', Buffer.from('\uFEFF# Café\r\n', 'utf16le'), 'utf16le'],
    ['Windows-1252', Buffer.from('# Café\r\n', 'latin1'), 'latin1'],
  ])('the block keeps %s, the line ends and the mode', (_, bytes, encoding) => {
    const root = makeProject({ ...CLAUDE, 'CLAUDE.md': bytes })
    const path = join(root, 'CLAUDE.md')
    chmodSync(path, 0o600)
    sync(root)
    expect(readFileSync(path).subarray(0, bytes.length)).toEqual(bytes)
    expect(readFileSync(path, encoding)).toMatch(/\r\n<!-- contextia:end -->\r\n$/)
    expect(statSync(path).mode & 0o777).toBe(0o600)
    expect(sync(root)).toEqual(CURRENT)
  })

  test.each([
    ['a symlink', (root) => symlinkSync('AGENTS.md', join(root, 'CLAUDE.md'))],
    ['a symlink checked out as text', (root) => writeFiles(root, { 'CLAUDE.md': 'AGENTS.md' })],
    ['an import', (root) => writeFiles(root, { 'CLAUDE.md': '@AGENTS.md\n' })],
    ['an import within a sentence', (root) => writeFiles(root, { 'CLAUDE.md': 'Read @AGENTS.md first.\n' })],
  ])('a CLAUDE.md that is %s shares the block of AGENTS.md', (_, make) => {
    const root = makeProject(ALL)
    make(root)
    const { ino } = lstatSync(join(root, 'CLAUDE.md'))
    expect(sync(root).changes).toEqual(['create AGENTS.md'])
    expect(lstatSync(join(root, 'CLAUDE.md')).ino).toBe(ino)
    expect(sync(root)).toEqual(CURRENT)
  })

  test('a skills folder that is a symlink to the other is written once', () => {
    const root = makeProject({ ...CLAUDE, ...skill('SKILL-1') })
    for (const folder of ['.claude', '.agents/skills']) mkdirSync(join(root, folder), { recursive: true })
    symlinkSync('../.agents/skills', join(root, '.claude/skills'))
    expect(sync(root).changes).toEqual(['create .agents/skills/skill-1/SKILL.md', 'create CLAUDE.md'])
    expect(sync(root)).toEqual(CURRENT)
  })

  test('nothing is written or removed through a symlink out of the project', () => {
    const theirs = { 'rules/contextia/old.md': '<!-- Written by `contextia sync` -->\n' }
    const [root, outside] = [makeProject(RULE), makeProject(theirs)]
    symlinkSync(outside, join(root, '.claude'))
    symlinkSync(join(outside, 'new.md'), join(root, 'CLAUDE.md'))
    const message = 'A symlink leads out of the project.'
    const conflicts = [claudeRule('norm-1'), 'CLAUDE.md'].map((file) => ({ file, message }))
    expect(sync(root)).toEqual({ status: 1, changes: [], conflicts })
    expect(readFiles(outside)).toEqual(theirs)
  })
})
