import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import {
  commit,
  git,
  linkPackages,
  makeProject,
  makeRepository,
  readFile,
  REPO,
  spec,
  writeFiles,
} from '../support/project.ts'
import { openWindow } from './support/code-server.ts'

const FINES = '.contextia/system/specs/SPEC-FINES.md'
const BODY = 'See [the cap](#cap).\n\n## Cap\n\nTen euros.\n\n## Cap for children\n\nOne.\n\n## Rate\n\nTen cents.'
const LIBRARY = {
  '.gitignore': 'node_modules\n',
  ...spec('SPEC-FINES', '', BODY),
  ...spec('SPEC-LOANS', '', '## Cap\n\nFive books.'),
  // VS Code shows no completions until TypeScript has loaded the project.
  'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"], "types": [] } }',
  'README.md': `[Fines](${FINES}#cap)\n`,
  'src/fine.ts': '// @spec SPEC-FINES#cap\nexport const cap = 10\n',
  // This error shows when the server has started.
  'src/broken.py': '# @spec SPEC-FINES#capp, SPEC-LOANS#capp\n',
}
const KNOWN_ERRORS = 2

async function openLibrary(root = linkPackages(makeProject(LIBRARY))) {
  const editor = await openWindow(root)
  await expect.poll(editor.errors).toBe(KNOWN_ERRORS)
  return { root, editor }
}

test('a checkout that deletes or moves a spec counts, though its tab is open', async () => {
  const root = linkPackages(makeRepository(LIBRARY))
  git(root, 'checkout', '-b', 'deleted')
  commit(root, { [FINES]: null })
  git(root, 'checkout', '-b', 'moved')
  commit(root, { '.contextia/system/specs/money/fines.md': LIBRARY[FINES], 'src/broken.py': null })
  git(root, 'checkout', 'main')
  const { editor } = await openLibrary(root)
  await editor.open(FINES)
  await editor.page.locator('.codelens-decoration a').first().waitFor()

  git(root, 'checkout', 'deleted')
  await expect.poll(editor.errors).toBe(KNOWN_ERRORS + 1)

  // A new server has never seen the file. While there is no server, there are no errors.
  const stopped = editor.page.waitForFunction(() =>
    /^\D*0/.test(document.getElementById('status.problems').textContent),
  )
  await Promise.all([stopped, editor.command('Contextia: Restart Server')])
  await expect.poll(editor.errors).toBe(KNOWN_ERRORS + 1)

  git(root, 'checkout', 'moved')
  await expect.poll(editor.errors).toBe(0)
})

test('VS Code reports the changes in a project of many folders', async () => {
  const root = linkPackages(makeProject(LIBRARY))
  for (let index = 0; index < 1000; index++) mkdirSync(join(root, `many/${index}`), { recursive: true })
  const { editor } = await openLibrary(root)
  // The server compares the project with the disk a second after a compile. After that, only an event tells it of a change.
  async function change(make, errors) {
    await editor.page.waitForTimeout(4000)
    make()
    await expect.poll(editor.errors).toBe(errors)
  }
  await change(() => writeFiles(root, { 'many/7/new/deep/a.py': '# @spec GONE-1\n' }), KNOWN_ERRORS + 1)
  await change(() => writeFiles(root, { 'many/7/new/deep/a.py': '# @spec GONE-1, GONE-2\n' }), KNOWN_ERRORS + 2)
  await change(() => renameSync(join(root, 'many/7'), join(root, 'node_modules/7')), KNOWN_ERRORS)
})

describe('the package', () => {
  test('is asked for when it is missing, and started once it is there', async () => {
    const root = makeProject(LIBRARY)
    const editor = await openWindow(root)
    await expect.poll(editor.messages).toEqual([expect.stringContaining('npm install --save-dev unplugin-contextia')])
    expect(await editor.isOff()).toBe(true)
    linkPackages(root)
    await expect.poll(editor.errors).toBe(KNOWN_ERRORS)
    expect(await editor.isOff()).toBe(false)
  })

  test('gets one plain message when it is damaged, and is started once it is whole', async () => {
    const root = makeProject(LIBRARY)
    // It has none of its dependencies.
    for (const name of ['package.json', 'dist']) {
      cpSync(join(REPO, name), join(root, 'node_modules/unplugin-contextia', name), { recursive: true })
    }
    const editor = await openWindow(root)
    await expect
      .poll(editor.messages)
      .toEqual([
        expect.stringMatching(/node_modules\/unplugin-contextia is damaged: Cannot find module '[^']+'\. Install/),
      ])
    rmSync(join(root, 'node_modules'), { recursive: true })
    linkPackages(root)
    await expect.poll(editor.errors).toBe(KNOWN_ERRORS)
  })

  test('is not asked for until a folder has .contextia/', async () => {
    const root = makeProject({ 'a.py': '' })
    const editor = await openWindow(root)
    await editor.command('Developer: Show Running Extensions')
    await editor.page.locator('.runtime-extensions-editor .extension', { hasText: 'Contextia' }).waitFor()
    expect([await editor.messages(), await editor.isOff()]).toEqual([[], false])
    cpSync(join(makeProject(LIBRARY), '.contextia'), join(root, '.contextia'), { recursive: true })
    await expect.poll(editor.isOff).toBe(true)
  })
})

describe('rename', () => {
  async function rename(editor, name) {
    await editor.keyboard.press('F2')
    const box = editor.page.locator('.rename-box input')
    await box.fill(name)
    await box.press('Enter')
  }

  test('of a heading mends its Markdown links too', async () => {
    const { root, editor } = await openLibrary()
    await editor.open(FINES, 8, 5)
    await editor.page.locator('.codelens-decoration a').first().waitFor()
    await rename(editor, 'Upper limit')
    await expect.poll(() => readFile(root, 'src/fine.ts')).toContain('SPEC-FINES#upper-limit\n')
    await expect.poll(() => readFile(root, FINES)).toContain('[the cap](#upper-limit).\n\n## Upper limit\n')
    await expect.poll(() => readFile(root, 'README.md')).toBe(`[Fines](${FINES}#upper-limit)\n`)
  })

  test('of a section takes a whole link as the new name', async () => {
    const { root, editor } = await openLibrary()
    await editor.open('src/fine.ts', 1, 22)
    await rename(editor, 'SPEC-FINES#limit')
    await expect.poll(() => readFile(root, FINES)).toContain('\n## Limit\n')
  })
})

test('completion lists every section after #, and leaves Enter alone after a complete link', async () => {
  const { root, editor } = await openLibrary()
  const { keyboard, suggestions } = editor
  const type = (text) => keyboard.type(text, { delay: 30 })
  const expectList = (...labels) => expect.poll(async () => (await suggestions()).sort()).toEqual(labels)
  await editor.open('src/fine.ts', 3)
  await type('// @spec ')
  await expect.poll(suggestions).toContain('SPEC-LOANS')
  await type('SPEC-FINES#')
  await expectList('cap', 'cap-for-children', 'rate')
  await type('cap')
  await expectList()
  await keyboard.press('Enter')

  // The list comes back for a longer name, and Enter accepts from it.
  await type('// @spec SPEC-FINES#')
  await expectList('cap', 'cap-for-children', 'rate')
  await type('cap')
  await expectList()
  await type('-')
  await expectList('cap-for-children')
  await keyboard.press('Enter')
  await expectList()
  await keyboard.press('Enter')

  await type('// @spec SPEC-LOAN')
  await expect.poll(suggestions).toContain('SPEC-LOANS')
  await type('S')
  await expectList()
  await keyboard.press('Enter')
  await editor.save()
  expect(readFile(root, 'src/fine.ts').split('\n').slice(2)).toEqual([
    '// @spec SPEC-FINES#cap',
    '// @spec SPEC-FINES#cap-for-children',
    '// @spec SPEC-LOANS',
    '',
  ])
})

test('a quick fix mends the link under the cursor, or says which it mends', async () => {
  const { root, editor } = await openLibrary()
  /** The first press may come to nothing in a file that has just been opened. */
  async function listFixes() {
    const list = editor.page.locator('.action-widget .action').first()
    if (!(await list.isVisible())) await editor.keyboard.press('ControlOrMeta+.')
    await list.waitFor({ timeout: 5000 })
    return (await editor.textsOf('.action-widget .action .title')).filter((text) => /Change/.test(text))
  }
  await editor.open('src/broken.py', 1, 1)
  await expect
    .poll(listFixes)
    .toEqual(['SPEC-FINES#capp (1:9): Change to #cap', 'SPEC-LOANS#capp (1:26): Change to #cap'])
  await editor.keyboard.press('Escape')

  await editor.open('src/broken.py', 1, 30)
  await expect.poll(listFixes).toEqual(['Change to #cap'])
  await editor.keyboard.press('Enter')
  await expect.poll(editor.errors).toBe(1)
  await editor.save()
  expect(readFile(root, 'src/broken.py')).toBe('# @spec SPEC-FINES#capp, SPEC-LOANS#cap\n')
})
