import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import { code, findings, guide, runDrift } from './support/drift.ts'
import {
  commit,
  config,
  contextia,
  git,
  makeProject,
  makeRepository,
  readFile,
  readFiles,
  spec,
  writeFiles,
} from './support/project.ts'

const head = (root) => git(root, 'rev-parse', 'HEAD').stdout.trim()
const lines = (...rows) => rows.join('\n\n')
const manifest = (fields) => JSON.stringify(fields, null, 2)

describe('finds', () => {
  test('a path in every way that documents write one, with the commit that removed it', () => {
    const text = lines(
      'See `src/loans/due-date.ts:12`.',
      'It is in src/loans/due-date.ts, as plain text.',
      'Or `loans/due-date.ts`, or `due-date.ts`, or `../src/loans/due-date`.',
      'All of `src/loans/**/*.ts`.',
      '```sh\nnode src/loans/due-date.ts\n```',
      '`src/kept.ts` stays.',
    )
    const root = makeRepository({ ...guide(text), 'src/loans/due-date.ts': code('due'), 'src/kept.ts': '' })
    expect(findings(root)).toEqual([])
    const removedIn = head(commit(root, { 'src/loans': null }))
    const { mentions } = runDrift(commit(root))
    expect(mentions.map(({ line, column, text }) => `${line}:${column} ${text}`)).toEqual([
      '5:6 src/loans/due-date.ts',
      '7:10 src/loans/due-date.ts',
      '9:5 loans/due-date.ts',
      '9:29 due-date.ts',
      '9:47 ../src/loans/due-date',
      '11:9 src/loans/',
      '14:6 src/loans/due-date.ts',
    ])
    expect(mentions.map(({ kind, removedIn }) => [kind, removedIn])).toEqual(mentions.map(() => ['path', removedIn]))
  })

  test('commands, identifiers, flags and variables, also in the files of agents', () => {
    const names =
      '`npm run seed`, `pnpm -r seed`, `make db`, `just fmt`, `dueDate()`, `--dry-run`, `LOAN_DAYS` and `Ledger.max_fine`.'
    const documents = ['AGENTS.md', '.claude/skills/seed/SKILL.md', '.cursor/rules/seed.mdc']
    const root = makeRepository({
      ...Object.fromEntries(documents.map((file) => [file, `${names}\n`])),
      'package.json': manifest({ scripts: { test: 'vitest', seed: 'node seed.js' } }),
      Makefile: 'all:\n\ttrue\ndb: all\n\ttrue\n',
      justfile: 'fmt:\n  true\n',
      'cli.ts': "export function dueDate(day) {}\nprogram.option('--dry-run')\nconsole.log(process.env.LOAN_DAYS)\n",
      'ledger.py': 'class Ledger:\n    max_fine: int\n',
    })
    commit(root, {
      'package.json': manifest({ scripts: { test: 'vitest', 'db:seed': 'node seed.js' } }),
      ...{ Makefile: 'all:\n\ttrue\n', justfile: '', 'cli.ts': '', 'ledger.py': 'class Ledger:\n    pass\n' },
    })
    const expected = [
      ...['command seed → db:seed', 'command seed → db:seed', 'command db', 'command fmt'],
      ...['identifier dueDate', 'identifier --dry-run', 'identifier LOAN_DAYS', 'identifier max_fine'],
    ]
    expect(findings(root)).toEqual(documents.sort().flatMap((file) => expected.map((one) => `${file}:1 ${one}`)))
  })

  test("imports that the project's own packages do not export", () => {
    const imports = [
      "{ lend, renewLoan as renew } from 'lib'",
      "'lib/plugins/a'",
      "'lib/node'",
      "{ anything } from 'react/x'",
    ]
    const root = makeRepository({
      ...guide(`\`\`\`ts\n${imports.map((rest) => `import ${rest}`).join('\n')}\n\`\`\``),
      'lib/package.json': manifest({ name: 'lib', exports: { '.': './index.js', './plugins/*': './plugins/*.js' } }),
      'lib/index.js': code('lend') + code('renewLoan'),
    })
    commit(root, { 'lib/index.js': code('lend') })
    expect(findings(root)).toEqual(['docs/guide.md:6 import renewLoan', 'docs/guide.md:8 import lib/node'])
    // The name may have moved into the dependency.
    writeFiles(root, { 'lib/index.js': `${code('lend')}export * from 'loans'\n` })
    expect(findings(root)).toEqual(['docs/guide.md:8 import lib/node'])
  })

  test('a moved folder and file in ordinary sentences, even while code still holds the old path', () => {
    const text = (folder) =>
      lines(
        `Use \`src/${folder}/buffer.go\` instead of a slice. Errors will be logged by **src/${folder}/buffer.go**.`,
        `Check @src/${folder}/buffer.go if the loan was renewed.`,
        `\`\`\`\nsrc/\n├── ${folder}/\n\`\`\``,
        `<picture><source srcset="../src/${folder}/a.png 2x"><img alt="A" src="../src/${folder}/a.png"></picture>`,
        'Keep `src/buffer/buffer.go`. <!--contextia-ignore-->',
      )
    const root = makeRepository({
      ...guide(text('buffer')),
      'src/buffer/buffer.go': code('a'),
      'src/buffer/a.png': 'png',
      'ci.yml': 'file: "src/buffer/buffer.go"',
    })
    git(root, 'mv', 'src/buffer', 'src/ring')
    expect(findings(commit(root), '--fix')).toEqual([])
    expect(readFile(root, 'docs/guide.md')).toBe(guide(text('ring'))['docs/guide.md'])
  })

  test('a flag that was renamed beside its field, and a script whose namesake is in another package', () => {
    const flags = (name) => ({
      'main.go': `type Config struct {\n\tReadOnly bool\n}\n\nvar _ = cmd.Flags().Bool("${name}", false, "")\n`,
    })
    const scripts = (name) => manifest({ scripts: { [name]: 'eslint .' } })
    const root = makeRepository({
      ...{ ...flags('read-only'), 'package.json': scripts('lint'), 'web/package.json': scripts('lint') },
      'AGENTS.md': lines('`--read-only`', '`npm run lint`', '`cd web && npm run lint`', '`pnpm --filter web lint`'),
    })
    commit(root, { ...flags('no-writes'), 'package.json': scripts('check') })
    expect(findings(root)).toEqual([
      'AGENTS.md:1 identifier --read-only → --no-writes',
      'AGENTS.md:3 command lint → check',
    ])
  })

  test('what is not committed yet, and a document that has moved since', () => {
    const root = makeRepository({
      ...guide('See `src/a.ts` and `src/b.ts`.'),
      'src/a.ts': code('a'),
      'src/b.ts': code('b'),
    })
    commit(root, { 'src/a.ts': null })
    git(root, 'mv', 'docs/guide.md', 'docs/manual.md')
    writeFiles(commit(root), { 'src/b.ts': null, 'lib/b.ts': code('b') })
    expect(findings(root)).toEqual(['docs/manual.md:5 path src/a.ts', 'docs/manual.md:5 path src/b.ts → lib/b.ts'])
    expect(runDrift(root).mentions[1]).not.toHaveProperty('removedIn')
  })

  test('only in the documents that are named, and in a project below the top of its repository', () => {
    const top = makeRepository({
      ...guide('`src/a.ts`', 'app/a.md'),
      ...guide('`src/a.ts`', 'app/docs/b.md'),
      'app/src/a.ts': '',
    })
    const root = join(commit(top, { 'app/src/a.ts': null }), 'app')
    expect(findings(root, '--root', '.', 'docs')).toEqual(['docs/b.md:5 path src/a.ts'])
    symlinkSync('a.md', join(root, 'CLAUDE.md'))
    expect(findings(root, '--root', '.', 'CLAUDE.md')).toEqual(['a.md:5 path src/a.ts'])
    expect(contextia(top, ['drift', 'app/dosc/b.md'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean app/docs/b.md?'),
    })
  })
})

describe('leaves alone', () => {
  const GONE = '`src/gone.ts`'
  const remove = (files) =>
    commit(makeRepository({ ...files, 'src/gone.ts': code('goneAway') }), { 'src/gone.ts': null })

  test('text and documents about the past or about plans, and what a marker silences', () => {
    const root = remove({
      'README.md': lines(
        `We removed ${GONE}.`,
        `It replaces the former ${GONE}. But this sentence names ${GONE} too.`,
        `These were deleted:\n\n- ${GONE}`,
        `Next\n\n- [ ] Split ${GONE}`,
        `Use fetch instead of ${GONE}. It was in ${GONE}.`,
        `${GONE} <!-- contextia-ignore -->`,
        '<!-- contextia-ignore -->\n```sh\nnode src/gone.ts\n```',
        `<!-- ${GONE} -->`,
        '- TODO: [Text messages](sms.md)',
        '```ts\nconst own = goneAway()\n```',
        `## Migrating from 1.0\n\n${GONE}`,
        `${'Text. '.repeat(250)}\n\n## Export\n\n> **Status:** Not implemented.\n\n${GONE}`,
      ),
      'CHANGELOG.md': GONE,
      'manual/v1/a.md': GONE,
      'manual/v2/a.mdx': '<video src="./img/a.mp4" />',
      'manual/static/img/a.mp4': '',
      'docs/myst.md': '(setup)=\n# Setting up\n\nSee [above](#setup), and [a target on another page](#contexts).',
      'docs/plans/next.md': GONE,
      'docs/_quarantine/a.md': GONE,
      'notes/2025-01-31-outage.md': GONE,
      'docs/split.md': `# Plan: split the module\n\n${GONE}`,
      'docs/adr/0001-a.md': `# A\n\n## Status\n\nSuperseded by 2\n\n## Decision\n\n${GONE}`,
      'work/7.md': `---\nstatus: Done\n---\n\n${GONE}`,
      'docs/naming.md': 'Name it like `gone.ts`. Example: [a rule](my-rule.md).',
      ...Object.fromEntries(['tasks', 'design', 'notes'].map((name) => [`features/split/${name}.md`, GONE])),
      'docs/quiet.md': `<!-- contextia-ignore-file -->\n\n${GONE} [a](b.md)`,
      'docs/marker.md': `Write \`<!-- contextia-ignore-file -->\` to silence ${GONE}.`,
      ...spec('SPEC-1', 'status: deprecated', GONE),
    })
    expect(findings(root)).toEqual(['README.md:3 path src/gone.ts', 'docs/marker.md:1 path src/gone.ts'])
  })

  test('names in loose notes, unless a starting page names them or they are asked about', () => {
    const root = remove({
      'AGENTS.md': 'Read `thoughts/cache.md` first.',
      'thoughts/cache.md': GONE,
      'thoughts/split.md': `${GONE}\n\n[The cache](caches.md)`,
    })
    const always = ['thoughts/cache.md:1 path src/gone.ts', 'thoughts/split.md:3 link caches.md']
    expect(findings(root)).toEqual(always)
    expect(contextia(root, ['drift']).stdout).toMatch(/Left out: 1 dead name .* thoughts\/\n/)
    expect(findings(root, 'thoughts')).toEqual([always[0], 'thoughts/split.md:1 path src/gone.ts', always[1]])
  })

  test('examples, built files, and what was written after the removal', () => {
    const root = makeRepository({
      ...guide(
        'Add `src/my-rule.ts` and `vite.config.ts`. It writes `out/report.json` and `.tool/state.json`. Use `useQuery`.',
      ),
      ...{ 'examples/a/vite.config.ts': '', 'out/report.json': '{}', '.tool/state.json': '{}', 'src/gone.ts': '' },
      'src/app.ts': "const data = useQuery()\nwrite('.tool/state.json')\n",
    })
    commit(root, {
      examples: null,
      out: null,
      '.tool': null,
      'src/gone.ts': null,
      '.gitignore': 'out\n',
      'src/app.ts': "write('.tool/state.json')\n",
    })
    expect(findings(commit(root, guide(`Have a look at ${GONE}.`, 'later.md')))).toEqual([])
  })

  test('a name that has moved, lives on in another spelling, or went into a new dependency', () => {
    const root = makeRepository({
      ...guide('`movedAway`, `APP_MAX_SIZE`, `--dry-run` and `intoLibrary`.'),
      'package.json': manifest({ dependencies: {} }),
      'a.ts': `${code('movedAway')}process.env.APP_MAX_SIZE\ncli.option('--dry-run')\n`,
      'b.ts': code('intoLibrary'),
    })
    commit(root, { 'a.ts': 'const options = { max_size: 1, dryRun: true }\n', 'c.ts': code('movedAway') })
    commit(root, { 'b.ts': null, 'package.json': manifest({ dependencies: { library: '^1.0.0' } }) })
    expect(findings(root)).toEqual([])
  })
})

describe('--fix', () => {
  test.each([
    ['Move the package from `staging/` into `packages/`.', []],
    [
      'Code is in `staging/` and `packages/`.',
      ['5', '7'].map((line) => `docs/guide.md:${line} path staging/ → packages`),
    ],
  ])('leaves a folder that a document tells apart from its new place: %s', (line, left) => {
    const text = guide(`${line}\n\nLook in \`staging/\`.`)
    const root = makeRepository({ ...text, 'staging/a/a.ts': code('a'), 'packages/b/b.ts': code('b') })
    commit(root, { staging: null, 'packages/a/a.ts': code('a') })
    expect(findings(root, '--fix')).toEqual(left)
    expect(readFileSync(join(root, 'docs/guide.md'), 'utf8')).toBe(text['docs/guide.md'])
  })

  test('follows moves in links, paths and headings, as each was written, and leaves the rest', () => {
    const text = (folder, name, anchor) =>
      lines(
        `See \`src/${folder}/${name}.ts\`, \`src/${folder}/${name}\` and \`src/${folder}/\`.`,
        `[\`src/${folder}/${name}.ts\`](../src/${folder}/${name}.ts#L2)`,
        `[code](https://github.com/acme/lib/blob/main/src/${folder}/${name}.ts) and [the cap](fines.md#${anchor})`,
        'Also `src/gone.ts`.',
      )
    const fines = (heading) => ({ 'docs/fines.md': `# Fines\n\n## ${heading}\n\nNever over ten euros for one book.\n` })
    const root = makeRepository({
      ...{
        ...guide(text('loans', 'due', 'cap')),
        ...fines('Cap'),
        'package.json': manifest({ repository: 'acme/lib' }),
      },
      ...{
        'src/loans/due.ts': code('due'),
        'src/loans/a.ts': code('a'),
        'src/loans/b.ts': code('b'),
        'src/gone.ts': '',
      },
    })
    git(root, 'mv', 'src/loans', 'src/lending')
    commit(root, { ...fines('Upper limit'), 'src/gone.ts': null })
    git(root, 'mv', 'src/lending/due.ts', 'src/lending/date.ts')
    commit(root)

    const before = readFiles(join(root, 'docs'))
    expect(contextia(root, ['drift', '--dry-run'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('--fix would mend 6 findings in 1 file.'),
    })
    expect(readFiles(join(root, 'docs'))).toEqual(before)
    expect(findings(root, '--fix')).toEqual(['docs/guide.md:11 path src/gone.ts'])
    expect(readFile(root, 'docs/guide.md')).toBe(guide(text('lending', 'date', 'upper-limit'))['docs/guide.md'])
  })

  test('mends the links of a document that has moved, and keeps its encoding and line ends', () => {
    const saved = (link) =>
      Buffer.from(
        `\uFEFF# Café\r\n\r\nSee [the fines](${link}), which everyone should read.\r\n${'\r\nMore text.\r\n'.repeat(9)}`,
      )
    const root = makeRepository({ 'docs/a.md': saved('fines.md'), 'docs/fines.md': '# Fines\n' })
    commit(root, { 'docs/a.md': null, 'docs/guides/a.md': saved('fines.md') })
    expect(findings(root, '--fix')).toEqual([])
    expect(readFileSync(join(root, 'docs/guides/a.md'))).toEqual(saved('../fines.md'))
  })

  test('mends links that were written from another folder', () => {
    const text = (first, second) => `See [the due date](${first}) and [\`src/fine.ts\`](${second}).\n`
    const root = makeRepository({
      'docs/api/dates/a.md': text('src/due.ts', '../../src/fine.ts'),
      'src/due.ts': '',
      'src/fine.ts': '',
    })
    expect(contextia(root, ['drift']).stdout).toContain('would work from another folder, but not from docs/api/dates/')
    expect(findings(root, '--fix')).toEqual([])
    expect(readFile(root, 'docs/api/dates/a.md')).toBe(text('../../../src/due.ts', '../../../src/fine.ts'))
  })

  test("keeps the config's links and an artifact's paths up, and every other character of them", () => {
    const rules = (heading) => ({
      'docs/rules.md': `# Rules\n\n## ${heading}\n\nThree weeks.\n\n## Fines\n\nTen cents.\n`,
    })
    const root = makeRepository({
      ...config(`# Ours.
links:
  - { paths: [src/gone.ts, src/due.ts], specs: [docs/rules.md#due] } # Mine.
  - { paths: [src/gone.ts], specs: [docs/rules.md#fines] }
  - paths:
      - src/fines/**/*.ts
      - src/old/**
    specs: [docs/gone.md, docs/rules.md#fines, docs/moved.md]
  - paths: [src/old/a.ts, src/old/b.ts]
    specs:
      - docs/rules.md
capture: false`),
      ...{
        ...spec('SPEC-1', 'paths: [src/due.ts, src/not-yet.ts]'),
        ...rules('Due'),
        'docs/gone.md': '# Gone\n',
        'docs/moved.md': '# Moved\n',
      },
      ...{
        'src/gone.ts': '',
        'src/due.ts': code('due'),
        'src/fines/a.ts': code('fine'),
        'src/old/a.ts': 'a',
        'src/old/b.ts': 'b',
      },
    })
    commit(root, {
      ...{ 'src/gone.ts': null, 'src/old': null, 'docs/gone.md': null, ...rules('Due date') },
      ...{ 'src/due.ts': null, 'src/date.ts': code('due'), 'src/fines': null, 'src/fees/a.ts': code('fine') },
      ...{ 'docs/moved.md': null, 'guide/moved.md': '# Moved\n' },
    })
    expect(findings(root, '--fix')).toEqual([])
    expect(readFile(root, '.contextia/config.yaml')).toBe(`# Ours.
links:
  - { paths: [src/date.ts], specs: [docs/rules.md#due-date] } # Mine.
  - paths:
      - src/fees/**/*.ts
    specs: [docs/rules.md#fines, guide/moved.md]
capture: false
`)
    expect(readFile(root, '.contextia/system/specs/SPEC-1.md')).toContain('paths: [src/date.ts, src/not-yet.ts]')
  })
})

describe('says what it could not do', () => {
  const FILES = { ...guide('See `src/a.ts` and [fees](fees.md).'), 'src/a.ts': code('a') }
  const LINK = 'docs/guide.md:5 link fees.md'
  function clone(...flags) {
    const origin = commit(commit(makeRepository(FILES), { 'src/a.ts': null, 'b.ts': 'export const b = 2\n' }))
    git(origin, 'config', 'uploadpack.allowFilter', 'true')
    const root = makeProject()
    git(root, 'clone', ...flags, pathToFileURL(origin).href, '.')
    return root
  }

  test('without git', () => {
    const root = makeProject(FILES)
    expect([findings(root), runDrift(root).notes]).toEqual([
      [LINK],
      [expect.stringContaining('only links and imports')],
    ])
  })

  test('in a shallow clone, and finds the rest once the history is there', () => {
    const root = clone('--depth=1')
    expect([findings(root), runDrift(root).notes]).toEqual([[LINK], [expect.stringContaining('git fetch --unshallow')]])
    git(root, 'fetch', '--unshallow')
    expect([findings(root), runDrift(root).notes]).toEqual([['docs/guide.md:5 path src/a.ts', LINK], []])
  })

  test('in a partial clone, where it fetches nothing', () => {
    const root = clone('--filter=blob:none')
    const objects = () => git(root, 'count-objects', '-v').stdout
    const before = objects()
    expect(findings(root)).toEqual(['docs/guide.md:5 path src/a.ts', LINK])
    expect([runDrift(root).notes, objects()]).toEqual([
      [expect.stringContaining('lacks file contents of 1 commit')],
      before,
    ])
  })
})

test('prints each cause with its frames, and in the formats of CI services', () => {
  const root = makeRepository({
    ...guide('Call `dueDate()`.\n\nSee `src/a.ts`, or [@all](<b c.md>).'),
    'src/a.ts': 'a',
    'b.ts': code('dueDate'),
  })
  const [first, second] = [{ 'src/a.ts': null }, { 'b.ts': '' }].map((files) => head(commit(root, files)).slice(0, 8))
  const print = (...flags) => contextia(root, ['drift', ...flags]).stdout
  expect(print().replace(/ of \d{4}-\d\d-\d\d/g, '')).toBe(`With no commit to name:

docs/guide.md:7:28 error docs/b c.md does not exist [dead-link]
  > 7 | See \`src/a.ts\`, or [@all](<b c.md>).
      |                            ^^^^^^

Made wrong by ${first}, "Change":

docs/guide.md:7:6 error src/a.ts no longer exists [dead-path]
  > 7 | See \`src/a.ts\`, or …
      |      ^^^^^^^^

Made wrong by ${second}, "Change":

docs/guide.md:5:7 error dueDate is no longer defined in b.ts [dead-identifier]
  > 5 | Call \`dueDate()\`.
      |       ^^^^^^^

Read 1 document: 3 findings in 1 file.
If a line is right as it is, put <!-- contextia-ignore --> on it.
`)
  expect(print('--format', 'markdown')).toContain(`- \`docs/guide.md:7\`: \`src/a.ts no longer exists\` (${first})`)
  expect(print('--format', 'github')).toContain('::error file=docs/guide.md,line=7,col=6,title=dead-path::')
  const [{ tool, results }] = JSON.parse(print('--format', 'sarif')).runs
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual([
    'dead-identifier',
    'dead-path',
    'dead-link',
  ])
})
