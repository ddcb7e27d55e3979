import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { openEditor } from './support/editor.ts'
import {
  config,
  contextia,
  decision,
  makeProject,
  readFile,
  readFiles,
  spec,
  task,
  writeFiles,
} from './support/project.ts'

const SPEC = '.contextia/system/specs/SPEC-1.md'
const TASK = '.contextia/work/tasks/TASK-1.md'
const CONFIG = '.contextia/config.yaml'
const BODY = `Lead.

## Due

A loan is due in 21 days.

### Holidays

It is never due on a holiday.

## Fines

A late loan costs a fine of ten cents a day.

- **FR-1**: Fines are capped.
- **FR-2**: Children pay none.`
const LIBRARY = {
  ...spec('SPEC-1', '', BODY),
  ...decision('DEC-1'),
  ...task('TASK-1', 'implements: ["SPEC-1#due"]'),
  ...config('links:\n  - paths: [vendor/]\n    specs: [SPEC-1#due]'),
  'docs/search.md': '# Search\n\n## Ranking\n\nTitles rank above authors.\n',
  'src/due.ts': '// @spec SPEC-1#due\nexport const days = 21\n',
  'src/holiday.py': '# @spec SPEC-1#holidays, FR-1\n',
  'src/search.rs': '/// @spec docs/search.md#ranking\nfn rank() {}\n',
  'test/due.test.ts': '// @test SPEC-1#due\n',
  'vendor/clock.js': '',
}

async function openLibrary(files = {}, options) {
  const root = makeProject({ ...LIBRARY, ...files })
  return { root, editor: await openEditor(root, options) }
}

describe('diagnostics', () => {
  test.each([
    ['an emoji', 'const a = "📚" // @spec SPEC-404\n'],
    ['a decomposed accent', '/* cafe\u0301 e\u0301 @spec SPEC-404 */\n'],
    ['a byte order mark', '\uFEFF// @spec SPEC-404\n'],
    ['tabs and CRLF', '\t/**\t@spec SPEC-1,\tSPEC-404 */\r\nconst a = 1\r\n'],
  ])('mark the target in unsaved text, after %s', async (_, text) => {
    const { editor } = await openLibrary()
    editor.type('src/new.ts', text)
    await expect.poll(editor.errors).toEqual(['src/new.ts:1 SPEC-404'])
    editor.close('src/new.ts')
    await expect.poll(editor.errors).toEqual([])
  })

  test('appear in comments, frontmatter and the config when a heading goes, and nothing is written', async () => {
    const { root, editor } = await openLibrary()
    const before = readFiles(root)
    editor.type(SPEC, readFile(root, SPEC).replace('## Due', '## Return'))
    await expect
      .poll(editor.errors)
      .toEqual([
        `${CONFIG}:3 SPEC-1#due`,
        `${TASK}:4 SPEC-1#due`,
        'src/due.ts:1 SPEC-1#due',
        'test/due.test.ts:1 SPEC-1#due',
      ])
    editor.type(SPEC, readFile(root, SPEC))
    await expect.poll(editor.errors).toEqual([])
    expect(readFiles(root)).toEqual(before)
  })

  test('follow the disk', async () => {
    const { root, editor } = await openLibrary({ 'a.go': '// @spec SPEC-2' })
    await expect.poll(editor.errors).toEqual(['a.go:1 SPEC-2'])
    writeFiles(root, { ...spec('SPEC-2'), 'docs/search.md': null })
    await expect.poll(editor.errors).toEqual(['src/search.rs:1 docs/search.md#ranking'])
  })

  test('follow the disk when the file of an unedited document goes, and the editor once it is edited', async () => {
    const { root, editor } = await openLibrary({ 'a.go': '// @spec DEC-1' })
    const DECISION = '.contextia/system/rationale/DEC-1.md'
    const text = readFile(root, DECISION)
    editor.type(DECISION)
    await expect.poll(() => editor.published.has(DECISION)).toBe(true)
    writeFiles(root, { [DECISION]: null })
    await expect.poll(editor.errors).toEqual(['a.go:1 DEC-1'])
    writeFiles(root, { '.contextia/system/rationale/moved.md': text })
    await expect.poll(editor.errors).toEqual([])
    editor.type(DECISION, `${text}Edited.`)
    await expect.poll(() => [...editor.published.values()].flat().map(({ code }) => code)).toContain('duplicate-id')
  })

  test('mark a new use of a dead link that the baseline accepts', async () => {
    const { root, editor } = await openLibrary({ 'z.ts': '// @spec GONE-1' })
    contextia(root, ['check', '--update-baseline'])
    await expect.poll(editor.errors).toEqual([])
    editor.type('a.ts', '// @spec GONE-1')
    await expect.poll(editor.errors).toContain('a.ts:1 GONE-1')
  })

  test('mark every link to text that has changed since its review', async () => {
    const root = makeProject(LIBRARY)
    contextia(root, ['review'])
    const editor = await openEditor(root)
    editor.type(SPEC, readFile(root, SPEC).replace('21', '28'))
    const stale = () =>
      [...editor.published].flatMap(([file, all]) => (all.some(({ code }) => code === 'stale-link') ? file : [])).sort()
    await expect.poll(stale).toEqual([CONFIG, 'src/due.ts', 'test/due.test.ts'])
  })

  test('tell of a config that breaks, while the rest goes on with the last good one', async () => {
    const { editor } = await openLibrary(config('annotations: { prefix: "%" }'))
    const place = editor.type('a.ts', '// %spec SPEC‸-1, SPEC-404')
    await expect.poll(editor.errors).toEqual(['a.ts:1 SPEC-404'])
    editor.type(CONFIG, 'context:\n  max_tokens: many\n')
    await expect.poll(editor.errors).toEqual([`${CONFIG}:2 many`, 'a.ts:1 SPEC-404'])
    expect((await editor.ask('hover', place)).contents.value).toContain('Lead.')
    await expect(editor.ask('rename', place, { newName: 'SPEC-2' })).rejects.toThrow('max_tokens')
  })

  test('tell of a config that is broken from the start, until it is mended', async () => {
    const { root, editor } = await openLibrary({ ...config('capture: maybe'), 'a.ts': '// @spec SPEC-404' })
    await expect.poll(editor.errors).toEqual([`${CONFIG}:1 maybe`])
    expect(await editor.ask('hover', editor.point('src/due.ts', 'SPEC‸-1'))).toBeNull()
    writeFiles(root, config(''))
    await expect.poll(editor.errors).toEqual(['a.ts:1 SPEC-404'])
  })
})

describe('projects', () => {
  const inFolder = (folder, files) =>
    Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]))
  const linking = { 'a.ts': '// @spec ONE-1, TWO-1, INNER-1' }

  test('each workspace folder and nested project has its own IDs', async () => {
    const root = makeProject({
      ...inFolder('one', { ...spec('ONE-1'), ...linking, ...inFolder('inner', { ...spec('INNER-1'), ...linking }) }),
      ...inFolder('two', { ...spec('TWO-1'), ...linking }),
    })
    const editor = await openEditor(root, { folders: ['one'] })
    await expect
      .poll(editor.errors)
      .toEqual(['one/a.ts:1 INNER-1', 'one/a.ts:1 TWO-1', 'one/inner/a.ts:1 ONE-1', 'one/inner/a.ts:1 TWO-1'])
    editor.changeFolders(['two'], ['one'])
    await expect.poll(editor.errors).toEqual(['two/a.ts:1 INNER-1', 'two/a.ts:1 ONE-1'])
  })

  test("one project sees another's unsaved spec", async () => {
    const root = makeProject({
      ...inFolder('platform', spec('SPEC-1', '', BODY)),
      ...inFolder('app', {
        ...config('sources: [{ preset: contextia, path: ../platform }]'),
        'a.ts': '// @spec SPEC-1#due',
      }),
    })
    const editor = await openEditor(root, { folders: ['app', 'platform'] })
    editor.type(`platform/${SPEC}`, readFile(root, `platform/${SPEC}`).replace('## Due', '## Return'))
    await expect.poll(editor.errors).toEqual(['app/a.ts:1 SPEC-1#due'])
  })

  test('a folder that is opened through a symlink keeps that spelling', async () => {
    const root = makeProject(inFolder('real', { 'a.ts': '// @spec GONE-1' }))
    symlinkSync(join(root, 'real'), join(root, 'link'), 'junction')
    const editor = await openEditor(root, { folders: ['link'] })
    await expect.poll(editor.errors).toEqual(['link/a.ts:1 GONE-1'])
  })

  test('a document that is no file gets no answer, and the server ends when told to', async () => {
    const { editor } = await openLibrary()
    const textDocument = { uri: 'untitled:1', languageId: 'text', version: 1, text: '// @spec SPEC-1' }
    editor.notify('textDocument/didOpen', { textDocument })
    expect(await editor.ask('hover', { textDocument, position: { line: 0, character: 10 } })).toBeNull()
    await editor.request('shutdown')
    editor.notify('exit')
    expect(await editor.exited).toBe(0)
  })
})

describe('completion', () => {
  async function complete(file, text) {
    const { editor } = await openLibrary()
    const place = editor.type(file, text)
    const items = await editor.ask('completion', place)
    return { editor, place, items, labels: items.map(({ label }) => label) }
  }

  test.each([
    ['// @spec ‸\nexport const lateFine = (days) => days * 10 // cents', 'SPEC-1#fines'],
    ['// @spec ‸\nexport const rankTitles = (titles, authors) => []', 'docs/search.md#ranking'],
    ['// @spec SPEC-1#‸\nexport const skipHoliday = (holiday) => {}', 'holidays'],
  ])('puts the likeliest for the code first: %s', async (text, first) => {
    expect((await complete('lib/a.ts', text)).labels[0]).toBe(first)
  })

  test.each([
    ['a.py', '# @decision ‸', ['DEC-1', 'docs/search.md']],
    ['a.sql', '-- @decision DEC-1,\n--   ‸', ['DEC-1', 'docs/search.md']],
    ['src/a.ts', '// @decision ../‸', ['../docs/search.md', 'DEC-1']],
    ['z.ts', '// @spec SPEC-1#fines-‸', ['FR-1', 'FR-2', 'due', 'fines', 'holidays']],
    ['a.html', '<!-- @spec SPEC-1#‸ -->', ['FR-1', 'FR-2', 'due', 'fines', 'holidays']],
    [TASK, '---\nid: TASK-1\ndecisions: [‸\n---\n', ['DEC-1', 'docs/search.md']],
    [CONFIG, 'links:\n  - paths: [src/]\n    specs:\n      - docs/search.md#‸', ['ranking', 'search']],
    [CONFIG, 'links:\n  - { paths: [src/], specs: [docs/search.md#‸', ['ranking', 'search']],
    ['a.ts', 'const text = " @spec ‸"', []],
    [TASK, '---\nid: TASK-1\ntitle: ‸\n---\n', []],
    [CONFIG, 'links:\n  - paths: [src/‸]\n    specs: [SPEC-1]', []],
  ])('in %s offers what fits at %j', async (file, text, expected) => {
    const { labels } = await complete(file, text)
    expect(labels.filter((label) => !label.includes('#')).sort()).toEqual(expected)
  })

  test('spells a target as the project does, and favours what the file links already', async () => {
    const { editor } = await openLibrary({ 'src/search.rs': null, 'docs/a.md': '# A\n\n## One\n\n## app.toml\n' })
    const [first] = await editor.ask(
      'completion',
      editor.type('a.rs', '/// @spec docs/a#apptoml\nfn x() {}\n\n/// @spec ‸\nfn y() {}'),
    )
    expect(first.label).toBe('docs/a#apptoml')
  })

  test('replaces the whole word, and shows the text of an item', async () => {
    const { editor, place, items } = await complete('a.ts', '/* 📚 @spec SPEC-1#f‸nes. */')
    const item = items.find(({ label }) => label === 'fines')
    expect(editor.describe({ ...place.textDocument, range: item.textEdit.range })).toBe('a.ts:1 fnes')
    expect((await editor.request('completionItem/resolve', item)).documentation.value).toContain('ten cents')
  })
})

describe('navigation', () => {
  test.each([
    ['src/due.ts', 'SPEC-1#d‸ue', `${SPEC}:8 Due`, 'due in 21 days'],
    ['src/holiday.py', 'FR-‸1', `${SPEC}:20 FR-1`, 'Fines are capped'],
    ['src/search.rs', 'docs/‸search', 'docs/search.md:3 Ranking', 'Titles rank'],
    [TASK, 'SPEC‸-1#due', `${SPEC}:8 Due`, 'due in 21 days'],
    [CONFIG, 'SPEC-1#due‸', `${SPEC}:8 Due`, 'due in 21 days'],
  ])('from %s leads to the section, and shows it', async (file, at, definition, text) => {
    const { editor } = await openLibrary()
    const place = editor.point(file, at)
    expect((await editor.ask('definition', place)).map(editor.describe)).toEqual([definition])
    const { value } = (await editor.ask('hover', place)).contents
    expect([value.includes(text), value.includes('ten cents')]).toEqual([true, false])
  })

  test('a heading has the links to itself and to its parts', async () => {
    const { editor } = await openLibrary()
    const found = await editor.ask('references', editor.point(SPEC, '## D‸ue'), {
      context: { includeDeclaration: false },
    })
    expect(found.map(editor.describe).sort()).toEqual([
      `${CONFIG}:3 SPEC-1#due`,
      `${TASK}:4 SPEC-1#due`,
      'src/due.ts:1 SPEC-1#due',
      'src/holiday.py:1 SPEC-1#holidays',
      'test/due.test.ts:1 SPEC-1#due',
    ])
  })

  test('lenses count a link in a test file as a test, unless that is skipped', async () => {
    const { editor } = await openLibrary()
    editor.type('test/due.test.ts', "// @spec SPEC-1#due\nit('a', f)\n// @test SPEC-1#due\nit.skip('b', f)\n")
    const [lens] = await editor.ask('codeLens', editor.type(SPEC))
    expect(lens.command.title).toBe('4 in code, 1 test, 1 skipped, 1 in frontmatter')
  })

  test('lenses count code and tests', async () => {
    const { editor } = await openLibrary()
    const lenses = await editor.ask('codeLens', editor.type(SPEC))
    expect(lenses.map(({ range, command }) => `${range.start.line + 1}: ${command.title}`)).toEqual([
      '2: 4 in code, 1 test, 1 in frontmatter',
      '8: 3 in code, 1 test, 1 in frontmatter',
      '12: 1 in code, 0 tests',
      '16: 1 in code, 0 tests',
      '20: 1 in code, 0 tests',
      '21: 0 in code, 0 tests',
    ])
  })
})

describe('rename', () => {
  test.each([
    [SPEC, 'id: SP‸EC-1', 'SPEC-1', 'SPEC-LOANS', ['SPEC-1', 'SPEC-LOANS']],
    ['src/due.ts', 'SP‸EC-1', 'SPEC-1', 'SPEC-LOANS', ['SPEC-1', 'SPEC-LOANS']],
    ['src/due.ts', '#d‸ue', 'due', 'due-date', ['SPEC-1#due', '#due-date']],
    [SPEC, '## D‸ue', 'Due', 'When it is due', ['SPEC-1#due', '#When it is due']],
    ['src/due.ts', '#d‸ue', 'due', 'SPEC-1#borrow', ['SPEC-1#due', '#borrow']],
    [SPEC, '## D‸ue', 'Due', 'Due in C# clients', ['SPEC-1#due', '#Due in C# clients']],
    [SPEC, 'FR‸-1', 'FR-1', 'FR-9', ['FR-1', 'FR-9']],
    ['src/search.rs', 'do‸cs', 'docs/search.md', 'guide/find.md', ['docs/search.md', 'guide/find.md']],
  ])('in %s at %s does what the command does', async (file, at, placeholder, newName, args) => {
    const [root, twin] = [makeProject(LIBRARY), makeProject(LIBRARY)]
    for (const folder of [root, twin]) contextia(folder, ['review'])
    expect(contextia(twin, ['rename', ...args]).status).toBe(0)
    const editor = await openEditor(root)
    const place = editor.point(file, at)
    expect((await editor.ask('prepareRename', place)).placeholder).toBe(placeholder)
    editor.apply(await editor.ask('rename', place, { newName }))
    expect(readFiles(root)).toEqual(readFiles(twin))
  })

  test("a heading's new word reaches its links in lower case", async () => {
    const { root, editor } = await openLibrary()
    editor.apply(await editor.ask('rename', editor.point(SPEC, '## D‸ue'), { newName: 'Deadline' }))
    expect([readFile(root, SPEC).includes('## Deadline'), readFile(root, 'test/due.test.ts')]).toEqual([
      true,
      '// @test SPEC-1#deadline\n',
    ])
  })

  test('edits unsaved text where it stands now', async () => {
    const { root, editor } = await openLibrary()
    const place = editor.type('src/due.ts', '\r\n\r\n/* e\u0301📚 @spec SPEC-1#d‸ue */\r\n')
    editor.apply(await editor.ask('rename', place, { newName: 'return' }))
    expect(readFile(root, 'src/due.ts')).toBe('\r\n\r\n/* e\u0301📚 @spec SPEC-1#return */\r\n')
    expect(contextia(root, ['check']).status).toBe(0)
  })

  test('in an editor that moves no files, an ID leaves its file where it is', async () => {
    const { root, editor } = await openLibrary({}, { capabilities: {} })
    editor.apply(await editor.ask('rename', editor.point(SPEC, 'id: SP‸EC-1'), { newName: 'SPEC-LOANS' }))
    expect([readFile(root, SPEC).includes('id: SPEC-LOANS'), contextia(root, ['check']).status]).toEqual([true, 0])
    await expect(editor.ask('rename', editor.point('src/search.rs', 'do‸cs'), { newName: 'a.md' })).rejects.toThrow(
      'cannot move files',
    )
  })

  test('refuses a name that is taken, and is not offered on other text', async () => {
    const { editor } = await openLibrary()
    await expect(editor.ask('rename', editor.point(SPEC, '## D‸ue'), { newName: 'Fines' })).rejects.toThrow(
      'already has a section',
    )
    await expect(editor.ask('rename', editor.point(SPEC, '## D‸ue'), { newName: 'DEC-1#due' })).rejects.toThrow(
      'within its artifact',
    )
    expect(await editor.ask('prepareRename', editor.point('src/due.ts', 'da‸ys'))).toBeNull()
  })
})

describe('quick fixes', () => {
  const fixesAt = (editor, { textDocument, position }) =>
    editor.ask('codeAction', { textDocument, range: { start: position, end: position }, context: { diagnostics: [] } })

  test('mend a near miss', async () => {
    const { root, editor } = await openLibrary()
    const [fix, ...others] = await fixesAt(editor, editor.type('a.ts', '// e\u0301 @spec SPEC-1#fi‸nse'))
    editor.apply(fix.edit)
    expect([fix.title, others, readFile(root, 'a.ts')]).toEqual([
      'Change to #fines',
      [],
      '// e\u0301 @spec SPEC-1#fines',
    ])
  })

  test('are for the link under the cursor, or else each names its link', async () => {
    const { editor } = await openLibrary()
    const titlesAt = async (text) => (await fixesAt(editor, editor.type('a.ts', text))).map(({ title }) => title)
    expect(await titlesAt('// @spec SPEC-1#finse, SPEC-1#fi‸nez')).toEqual(['Change to #fines'])
    expect(await titlesAt('‸// @spec SPEC-1#finse, SPEC-1#finez, SPEC-1#finse')).toEqual([
      'SPEC-1#finse (1:10): Change to #fines',
      'SPEC-1#finse: Change to #fines in all 2 places',
      'SPEC-1#finez (1:24): Change to #fines',
      'SPEC-1#finse (1:38): Change to #fines',
    ])
  })

  test('send all links after a document that has moved', async () => {
    const { root, editor } = await openLibrary({
      ...task('TASK-2', "links: ['docs/search.md']"),
      'docs/search.md': null,
      'guide/search.md': LIBRARY['docs/search.md'],
    })
    const fixes = await fixesAt(editor, editor.point('src/search.rs', 'do‸cs'))
    expect(fixes.map(({ title }) => title)).toEqual([
      'Change to guide/search.md',
      'Change to guide/search.md in all 2 places',
    ])
    editor.apply(fixes[1].edit)
    expect(contextia(root, ['check']).status).toBe(0)
  })
})

describe('the protocol', () => {
  test('an editor that shows no Markdown gets plain text', async () => {
    const { editor } = await openLibrary(
      {},
      { capabilities: { textDocument: { hover: { contentFormat: ['plaintext'] } } } },
    )
    const { contents } = await editor.ask('hover', editor.point('src/due.ts', 'SPEC-1#d‸ue'))
    expect(contents).toEqual({ kind: 'plaintext', value: expect.stringContaining('due in 21 days') })
    expect(contents.value).not.toContain('`')

    const items = await editor.ask('completion', editor.type('a.ts', '// @spec SPEC-‸'))
    expect((await editor.request('completionItem/resolve', items[0])).documentation.kind).toBe('plaintext')
  })

  test('after shutdown, every request is invalid', async () => {
    const { editor } = await openLibrary()
    const place = editor.point('src/due.ts', 'SPEC-1#d‸ue')
    await editor.request('shutdown')
    await expect(editor.ask('hover', place)).rejects.toMatchObject({ code: -32600 })
    await expect(editor.request('shutdown')).rejects.toMatchObject({ code: -32600 })
    await editor.notify('exit')
    expect(await editor.exited).toBe(0)
  })
})
