// Where else drift shows: in live answers, the hook, the MCP server, the editor and the report.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { getEncoding } from 'js-tiktoken'
import { describe, expect, onTestFinished, test } from 'vitest'
import { code, findings, guide } from './support/drift.ts'
import { openEditor } from './support/editor.ts'
import {
  BIN,
  commit,
  config,
  contextia,
  ENV,
  git,
  makeRepository,
  prose,
  readFile,
  readFiles,
  spec,
  writeFiles,
} from './support/project.ts'
import { expectLines, panel, useReports } from './support/report.ts'

const BODY =
  '## Place\n\nIt is in `src/old.ts`,\nand nowhere else.\n\n| Call | Does |\n| - | - |\n| `renewLoan()` | Renews |\n\n```sh\nnode src/old.ts\n```\n\nThe end.'
const MOVED = '[Out of date: src/old.ts has moved to src/new.ts]'

/** A project whose spec has gone stale. */
function makeStale(more = {}) {
  const files = {
    'package.json': '{}',
    '.gitignore': 'node_modules\n',
    'src/a.ts': code('renewLoan'),
    'src/old.ts': code('old'),
  }
  const root = makeRepository({ ...files, ...spec('SPEC-1', 'paths: [src]', BODY), ...more })
  return commit(root, { 'src/a.ts': 'export {}\n', 'src/old.ts': null, 'src/new.ts': code('old') })
}
const context = (root, ...flags) => contextia(root, ['context', 'src/a.ts', ...flags], { env: { PATH: '' } }).stdout

function converse(root) {
  const session = { session_id: randomUUID(), cwd: root }
  return (hook_event_name, fields = {}) => {
    const { stdout, stderr } = contextia(root, ['hook'], {
      input: JSON.stringify({ ...session, hook_event_name, ...fields }),
    })
    expect(stderr).toBe('')
    const { reason, hookSpecificOutput: output = {} } = JSON.parse(stdout || '{}')
    return reason ?? output.additionalContext ?? output.permissionDecisionReason ?? ''
  }
}

describe('a live answer', () => {
  test('marks what is known after its block, without git, and no emitted file does', () => {
    const root = makeStale()
    expect(context(root)).not.toContain('Out of date')
    expect(findings(root)).toHaveLength(3)
    const marked = BODY.replace('else.', `else. ${MOVED}`)
      .replace('Renews |', 'Renews | [Out of date: renewLoan is no longer defined in src/a.ts]')
      .replace('\n\nThe end.', `\n${MOVED}$&`)
    expect(context(root)).toContain(marked)
    expect(contextia(root, ['show', 'SPEC-1#place']).stdout).toContain(marked)
    contextia(root, ['build'])
    expect(Object.values(readFiles(join(root, 'dist'))).join()).not.toContain('Out of date')
  })

  test('marks a dead link with no run of drift, and keeps to its budget', () => {
    const sections = Array.from({ length: 20 }, (_, n) => `## Part ${n}\n\n${prose(20)} [More](gone-${n}.md)`)
    const root = makeStale(spec('SPEC-1', 'paths: [src]', sections.join('\n\n')))
    const text = context(root, '--budget', '400')
    expect(text.match(/\(gone-\d+\.md\).*/g)).toEqual(
      text.match(/\(gone-\d+\.md\) \[Out of date: \S+ does not exist\]/g),
    )
    expect(text).toContain('Out of date')
    expect(getEncoding('o200k_base').encode(text).length).toBeLessThanOrEqual(400)
  })

  test('follows an edit of the document, and drops the marks once the things are back', () => {
    const root = makeStale()
    findings(root)
    expect(context(writeFiles(root, spec('SPEC-1', 'paths: [src]', 'First.\n\nNow `src/old.ts` is here.')))).toContain(
      `is here. ${MOVED}`,
    )
    git(root, 'checkout', '--force', 'HEAD^')
    expect(context(root)).toContain(BODY)
  })
})

describe('the hook', () => {
  const edit = (file, more) => ({ tool_name: 'Edit', tool_input: { file_path: file, ...more } })

  test('has drift looked for at the start of a conversation, and then marks it', async () => {
    const root = makeStale()
    converse(root)('SessionStart')
    await expect
      .poll(() => converse(root)('PostToolUse', { tool_name: 'Read', tool_input: { file_path: 'src/a.ts' } }))
      .toContain(MOVED)
  })

  test('holds no edit for text that is out of date, but does for a sound section beside it', () => {
    const root = makeStale()
    findings(root)
    expect(converse(root)('PreToolUse', edit('src/a.ts'))).toBe('')
    writeFiles(root, spec('SPEC-1', 'paths: [src]', `${BODY}\n\n## Fines\n\nTen cents.`))
    expect(converse(root)('PreToolUse', edit('src/a.ts'))).toContain(MOVED)
  })

  const FILES = {
    ...guide('Due in 21 days.\n\nSee `src/mine.ts` and `src/theirs.ts`, and [fees](fees.md).'),
    ...{
      'src/due.ts': '// @spec docs/guide.md#use\nexport const days = 21\n',
      'src/mine.ts': code('mine'),
      'src/theirs.ts': code('theirs'),
    },
  }
  function work(files) {
    const root = writeFiles(makeRepository(files), { 'src/theirs.ts': null })
    const send = converse(root)
    expect(send('Stop')).toBe('')
    writeFiles(root, { 'src/due.ts': FILES['src/due.ts'].replace('21', '28') })
    send('PostToolUse', edit('src/due.ts', { old_string: '21', new_string: '28' }))
    return { root, send }
  }

  test('tells an agent that is about to stop what its own edits made wrong, each thing once', () => {
    const { root, send } = work(FILES)
    const entries = (text) => text.match(/^- .*/gm)
    send('SessionStart', { source: 'compact' })
    expect(entries(send('Stop'))).toEqual(['- docs/guide.md:5:8 21 is now 28 in src/due.ts:2'])
    expect(send('Stop')).toBe('')
    expect(contextia(root, ['context', 'src/due.ts']).stdout).toContain(
      '21 days. [Out of date: 21 is now 28 in src/due.ts:2]',
    )

    writeFiles(root, { 'src/mine.ts': null })
    send('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'git rm -q src/mine.ts' } })
    commit(root)
    expect(entries(send('Stop'))).toEqual(['- docs/guide.md:7:6 src/mine.ts no longer exists'])
  })

  test('sees a file that one command moves and commits', () => {
    const root = makeRepository(FILES)
    const send = converse(root)
    git(root, 'mv', 'src/mine.ts', 'src/ours.ts')
    commit(root)
    send('PostToolUse', {
      tool_name: 'Bash',
      tool_input: { command: 'git mv src/mine.ts src/ours.ts && git commit -m Move' },
    })
    expect(send('Stop')).toContain('src/mine.ts has moved to src/ours.ts')
  })

  test('says nothing if the agent has mended the document, or the config turns it off', () => {
    const { root, send } = work(FILES)
    writeFiles(root, { 'docs/guide.md': FILES['docs/guide.md'].replace('21', '28') })
    expect(send('Stop')).toBe('')
    expect(work({ ...FILES, ...config('hook: { drift: false }') }).send('Stop')).toBe('')
  })
})

test('the MCP server offers drift', async () => {
  const root = makeStale()
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: root, env: ENV }))
  onTestFinished(() => client.close())
  const call = async (input) => (await client.callTool({ name: 'drift', arguments: input })).content[0].text
  expect(await call({})).toContain('SPEC-1.md:14: renewLoan is no longer defined in src/a.ts')
  expect(await call({ since: 'HEAD' })).toContain('nothing is out of date')
})

test('the editor marks dead names in an open document, with their fix', async () => {
  const root = makeStale(guide('First `src/old.ts`, then [fees](fees.md).'))
  const editor = await openEditor(root)
  const { textDocument, position } = editor.point('docs/guide.md', 'src/o‸ld')
  const marked = () =>
    editor.published
      .get('docs/guide.md')
      ?.map(({ range, code }) => `${code} ${editor.describe({ uri: textDocument.uri, range })}`)
  await expect.poll(marked).toEqual(['dead-path docs/guide.md:5 src/old.ts', 'dead-link docs/guide.md:5 fees.md'])
  const [fix] = await editor.ask('codeAction', {
    textDocument,
    range: { start: position, end: position },
    context: { diagnostics: [] },
  })
  editor.apply(fix.edit)
  expect(readFile(root, 'docs/guide.md')).toContain('First `src/new.ts`, then')
})

describe('the report', { tags: 'e2e' }, () => {
  const open = useReports()

  test('lists the documents to mend, those that agents get first', async () => {
    const page = await open(
      makeStale({ 'a.md': '[a](1.md) [b](2.md) [c](3.md) [d](<b>.md) [e](4.md)', 'AGENTS.md': 'See `src/old.ts`.' }),
    )
    const documents = panel(page, 'Documents to mend').locator('summary')
    await expectLines(documents).toEqual([
      '.contextia/system/specs/SPEC-1.md 3 findings agents are given it',
      'AGENTS.md 1 finding agents are given it',
      'a.md 4 findings',
    ])
    await documents.nth(1).click()
    await expectLines(panel(page, 'Documents to mend').locator('article b')).toEqual([
      expect.stringContaining('src/old.ts has moved to src/new.ts'),
    ])
  })
})
