// What `init` writes must hold up on a slow machine, on one without Node, and without a terminal.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { contextia, makeRepository, readFile, writeFiles } from '../support/project.ts'
import { converse, setUpShop } from './support/converse.ts'
import { DRIVERS } from './support/drivers.js'

const SETTINGS = ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json', '.github/hooks/contextia.json']

const sleep = (ms) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)),0,0,${ms})`

function editFiles(root, files, edit) {
  for (const file of files.filter((name) => readFile(root, name)))
    writeFiles(root, { [file]: edit(readFile(root, file)) })
  return root
}

/** Whether the agent gets to write a new file. */
function writes(agent, root) {
  converse(agent, root, [DRIVERS[agent].write(join(root, 'new.ts'), 'new')])
  return readFile(root, 'new.ts') !== undefined
}

test('Codex waits for a server that takes three seconds to start', () => {
  const root = editFiles(setUpShop('codex'), ['.codex/config.toml'], (text) =>
    text.replace('try{', `${sleep(3000)};try{`),
  )
  const hasTools = () => converse('codex', root)[0].includes('find_spec')
  expect(hasTools()).toBe(true)
  editFiles(root, ['.codex/config.toml'], (text) => text.replace(/^mcp_optional.*/, ''))
  expect(hasTools()).toBe(false)
})

test.each([
  ['claude', 'claude'],
  ['codex', 'codex'],
  ['copilot', 'copilot'],
  ['copilot', 'claude,copilot'],
])("%s, set up for %s, still edits where the hook's program is missing", (agent, agents) => {
  const root = editFiles(setUpShop(agents), SETTINGS, (text) => text.replaceAll('"node -e', '"no-node -e'))
  expect(writes(agent, root)).toBe(true)
})

test('Gemini CLI still edits for a teammate who lacks the global install', () => {
  const root = makeRepository({})
  contextia(root, ['init', '--agents', 'gemini'])
  expect(writes('gemini', root)).toBe(true)
})

test.each(['claude', 'codex', 'gemini', 'copilot'])('%s gives up on a hook that hangs, and edits', (agent) => {
  // The time-out is cut to a tenth, in whichever unit it is. A hook that is left to finish refuses the edit.
  const hang = (text) =>
    text
      .replaceAll('try{', `${sleep(20_000)};console.error('No');process.exit(2);try{`)
      .replace(/("timeout\w*": 3)0/g, '$1')
  expect(writes(agent, editFiles(setUpShop(agent), SETTINGS, hang))).toBe(true)
})

test('without a terminal, the flag that init names gives Gemini CLI the tools that read, and none that writes', () => {
  const root = setUpShop('none')
  const flags = /--allowed-tools \S+/.exec(contextia(root, ['init', '--agents', 'gemini']).stdout)[0].split(' ')
  const requests = converse(
    'gemini',
    root,
    [DRIVERS.gemini.tool('load_context', { target: 'src/pay' })],
    '.',
    undefined,
    flags,
  )
  expect([...new Set(requests[0].match(/(?<="name":"mcp_contextia_)\w+/g))].sort()).toEqual([
    'check',
    'drift',
    'find_spec',
    'impact',
    'load_context',
    'show',
  ])
  expect(requests.at(-1)).toContain('MARK_PAY')
})
