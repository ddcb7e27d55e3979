import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect } from 'vitest'
import {
  BIN,
  contextia,
  decision,
  git,
  identity,
  linkPackages,
  makeProject,
  norm,
  run,
  spec,
} from '../../support/project.ts'

const SESSION = fileURLToPath(new URL('session.js', import.meta.url))

/** Every text has a word of its own, by which it is counted in a request. */
const SHOP = {
  'package.json': '{}',
  '.gitignore': 'node_modules\n',
  ...identity('MARK_IDENTITY'),
  ...norm('NORM-1', 'always: true', 'MARK_ALWAYS'),
  ...spec('SPEC-AUTH', 'paths: [src/auth]\ndecisions: [DEC-1]', 'MARK_AUTH'),
  ...decision('DEC-1', '', 'MARK_DECISION'),
  ...spec('SPEC-PAY', 'paths: [src/pay]', 'MARK_PAY'),
  'src/auth/login.ts': '// @spec SPEC-AUTH\nexport const ttl = 3600\n',
  'src/pay/pay.ts': 'export const cents = 1\n',
}

/** A committed project, after `init`. */
export function setUpShop(agents, files = {}, flags = []) {
  const root = linkPackages(makeProject({ ...SHOP, ...files }))
  mkdirSync(join(root, 'node_modules/.bin'))
  symlinkSync(BIN, join(root, 'node_modules/.bin/contextia'))
  git(root, 'init', '-b', 'main')
  expect(contextia(root, ['init', '--agents', agents, ...flags])).toMatchObject({ status: 0 })
  git(root, 'add', '.')
  git(root, 'commit', '-m', 'Set up')
  return root
}

/** The requests that the model got, as JSON text. Each holds the whole conversation so far. For Gemini CLI, `flags` replace those that approve every tool. */
export function converse(agent, root, calls = [], folder = '.', prompt = 'Do the job.', flags = undefined) {
  const [home, scratch] = [makeProject(), makeProject()]
  const result = join(scratch, 'requests.json')
  const input = JSON.stringify({ agent, root, cwd: join(root, folder), home, calls, prompt, result, flags })
  const isolation = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user']
  const { status, output } = run('unshare', [...isolation, process.execPath, SESSION], { input })
  expect(status, output).toBe(0)
  expect(output).not.toMatch(/^\s+at .*node:internal/m)
  return JSON.parse(readFileSync(result, 'utf8')).map((request) => JSON.stringify(request))
}

/** The marks in a request, sorted, each as often as it stands there. */
export const marksIn = (request) => (request.match(/(?<=MARK_)[A-Z]+|## Project context/g) ?? []).sort()
