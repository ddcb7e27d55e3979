import { spawnSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { diskFiles } from '../../src/workspace/files/files.ts'
import { runInProcess } from './in-process.ts'

export const REPO = fileURLToPath(new URL('../..', import.meta.url))
/** The built CLI; under `npm run test:quick`, the script that `source-cli.ts` makes of its source. */
export const BIN = process.env.SOURCE_CLI ?? join(REPO, 'dist/cli.cjs')

/** The environment of a user's shell: no test runner, no agent, no colours, and no `user.md` of whoever runs the tests. */
export const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(VITEST|NODE_ENV$|TEST$|FORCE_COLOR|CLAUDE|CODEX|GEMINI|OPENCODE|COPILOT|GITHUB_BASE_REF|CI_MERGE|CONTEXTIA_CACHE)/.test(
          name,
        ),
    ),
  ),
  NO_COLOR: '1',
  // Node 20 reads this file at every start, which takes about 70 ms. Only installs need it, and `run` gives it to them.
  NODE_EXTRA_CA_CERTS: undefined,
  XDG_CONFIG_HOME: join(tmpdir(), 'contextia-no-user'),
}

/** Writes each file; `null` removes one. */
export function writeFiles(root, files) {
  for (const [file, content] of Object.entries(files)) {
    const path = join(root, file)
    if (content === null) rmSync(path, { recursive: true, force: true })
    else {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, content)
    }
  }
  return root
}

/** A temporary folder with these files, removed when the test ends. */
export function makeProject(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'contextia-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }))
  return writeFiles(root, files)
}

/** Makes this package, and the named packages that it has installed, importable from a project. */
export function linkPackages(root, ...names) {
  for (const name of ['unplugin-contextia', ...names]) {
    const link = join(root, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(name === 'unplugin-contextia' ? REPO : join(REPO, 'node_modules', name), link, 'junction')
  }
  return root
}

export const readFile = (root, file) =>
  existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8') : undefined

export function readFiles(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : []
  return Object.fromEntries(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name.replaceAll('\\', '/'), readFile(folder, name)]),
  )
}

export function run(command, args, { env, ...options } = {}) {
  const { NODE_EXTRA_CA_CERTS } = command === process.execPath ? ENV : process.env
  const { status, stdout, stderr } = spawnSync(command, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    // On Windows these are scripts, which only a shell runs.
    shell: process.platform === 'win32' && /^np[mx]$/.test(command),
    env: { ...ENV, NODE_EXTRA_CA_CERTS, ...env },
    ...options,
  })
  return { status, stdout, stderr, output: stdout + stderr }
}

/** Node reads these only when it starts. */
const START_VARIABLE = /^(NODE_|LANG|LC_|TZ$)/

/** Runs the CLI in a project. It gets a process of its own only for an option that needs one, such as `timeout`. */
export function contextia(root, args, { env = {}, input, ...options } = {}) {
  if (Object.keys(options).length > 0 || Object.keys(env).some((name) => START_VARIABLE.test(name)))
    return run(process.execPath, [BIN, ...args], { cwd: root, env, input, ...options })
  const { status, stdout, stderr } = runInProcess(BIN, args, { cwd: root, env: { ...ENV, ...env }, input })
  return { status, stdout, stderr, output: stdout + stderr }
}

export const git = (root, ...args) =>
  run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args], {
    cwd: root,
  })

// In these artifacts, line 2 is `id`, line 3 is `title`, and `fields` start on line 4.
const artifactsIn =
  (folder) =>
  (id, fields = '', body = `Text of ${id}.`) => ({
    [`.contextia/${folder}/${id}.md`]: `---\nid: ${id}\ntitle: ${id} title\n${fields ? `${fields}\n` : ''}---\n\n${body}\n`,
  })
export const spec = artifactsIn('system/specs')
export const decision = artifactsIn('system/rationale')
export const norm = artifactsIn('system/norms')
export const pattern = artifactsIn('system/patterns')
export const reference = artifactsIn('system/references')
export const skill = artifactsIn('system/skills')
export const task = artifactsIn('work/tasks')
export const log = (taskId, id, date, body) => artifactsIn(`work/active/${taskId}/logs`)(id, `date: ${date}`, body)
export const identity = (body = 'Lends books.') => ({ '.contextia/system/identity.md': `# Library\n\n${body}\n` })
export const config = (yaml) => ({ '.contextia/config.yaml': `${yaml}\n` })

/** A paragraph of about this many tokens. */
export const prose = (tokens) => 'Each loan ends. '.repeat(Math.ceil(tokens / 4)).trim()

/** Diagnostics as `code file:line:column`. */
export const brief = (diagnostics) =>
  diagnostics.map(({ code, file, line, column }) => `${code} ${file}:${line}:${column}`)

/** Waits until the files written so far are old enough for their times to be trusted. */
export async function letFilesAge() {
  const probe = makeProject({ probe: '' })
  await expect.poll(() => diskFiles(probe).info('probe').version).toBeDefined()
}

export function commit(root, files = {}) {
  git(writeFiles(root, files), 'add', '-A')
  git(root, 'commit', '--allow-empty', '-m', 'Change')
  return root
}

/** A repository whose `main` has these files. */
export function makeRepository(files) {
  const root = makeProject()
  git(root, 'init', '-b', 'main')
  return commit(root, files)
}
