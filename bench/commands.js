// A command is `{ label, run }`: `run` prepares the project, times one process and checks what it did.
import { randomUUID } from 'node:crypto'
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { findPeer } from './peers.js'
import { timeNode } from './process.js'
import { composeSentence, composeTitle } from './workload/prose.js'
import { createRandom } from './workload/random.js'

export const CLI = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url))
const FLOOR = fileURLToPath(new URL('floor.js', import.meta.url))
const OUTPUT = 'dist/context'
export const INDEX = `${OUTPUT}/index.json`
export const VITE = 'node_modules/vite/bin/vite.js'

function sumBytes(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)))
  return entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0)
}

function hasContext({ root, modules, artifacts }) {
  if (!existsSync(join(root, INDEX))) return false
  const index = JSON.parse(readFileSync(join(root, INDEX), 'utf8'))
  return (
    index.annotations.length >= modules.flatMap((module) => module.annotations).length &&
    artifacts.every(({ id, type }) => type !== 'task' || existsSync(join(root, OUTPUT, `tasks/${id}.md`)))
  )
}

function clear({ root }) {
  for (const folder of ['dist', 'node_modules/.cache']) rmSync(join(root, folder), { recursive: true, force: true })
}

/** With no output and no cache. */
export function cold(command, project, options) {
  const { label, run } = command(project, options)
  return {
    label: `cold ${label}`,
    run() {
      clear(project)
      return run()
    },
  }
}

/** Right after the same command, so that neither side of a pair finds, or has to delete, what the other left. */
export function warm(command, project, options) {
  const { label, run } = command(project, options)
  return {
    label: `warm ${label}`,
    async run() {
      clear(project)
      await run()
      return run()
    },
  }
}

/**
 * As in CI: every file is new to the disk, the project lies at another path, and there is no output. Only the caches are
 * there, copied from a run in another checkout.
 */
export function restored(command, project, options) {
  const [saved, cacheDir] = ['saved-cache', 'restored-cache'].map((name) => `${project.root}.${name}`)
  const checkout = { ...project, root: `${project.root}.checkout` }
  const first = command(project, { ...options, env: { CONTEXTIA_CACHE_DIR: saved } })
  const { label, run } = command(checkout, { ...options, env: { CONTEXTIA_CACHE_DIR: cacheDir } })
  let isSaved = false
  return {
    label: `${label}, on a fresh checkout with a restored cache`,
    async run() {
      if (!isSaved) {
        clear(project)
        await first.run()
        isSaved = true
      }
      clear(project)
      for (const folder of [checkout.root, cacheDir]) rmSync(folder, { recursive: true, force: true })
      cpSync(project.root, checkout.root, { recursive: true, verbatimSymlinks: true })
      // A command that keeps no cache has saved none.
      if (existsSync(saved)) cpSync(saved, cacheDir, { recursive: true })
      return run()
    },
  }
}

export const check = ({ root }) => ({
  label: '`contextia check`',
  run: () => timeNode([CLI, 'check', '--root', root], { cwd: root, succeeded: (run) => run.stdout || run.stderr }),
})

// A crash also exits with 1, so the findings are counted.
export const failingCheck = ({ root }, { deadLinks }) => ({
  label: '`contextia check`',
  run: () =>
    timeNode([CLI, 'check', '--json', '--root', root], {
      cwd: root,
      exitCode: 1,
      succeeded: ({ stdout }) =>
        stdout &&
        JSON.parse(stdout).diagnostics.filter(({ code }) => code === 'broken-annotation').length === deadLinks,
    }),
})

export const build = (project, { nodeFlags = [] } = {}) => ({
  label: '`contextia build`',
  async run() {
    const args = [...nodeFlags, CLI, 'build', '--root', project.root]
    const sample = await timeNode(args, { cwd: project.root, succeeded: () => hasContext(project) })
    return { ...sample, bytes: sumBytes(join(project.root, OUTPUT)) }
  },
})

/** A request of a few sentences, which differs with `seed`. */
export function composeRequest(seed) {
  const random = createRandom(seed)
  return [composeTitle(random), '', composeSentence(random), composeSentence(random)].join('\n')
}

/** A new request finds sections whose tokens have not been counted before. */
export function query({ root, modules }, { isNew }) {
  let seed = 1
  return {
    label: `\`contextia context --query\`, ${isNew ? 'a new request' : 'the same request again'}`,
    run() {
      if (isNew) seed++
      return timeNode([CLI, 'context', '--root', root, '--query', composeRequest(seed), modules[seed].file], {
        cwd: root,
        succeeded: ({ stdout }) => stdout.includes('via="search"'),
      })
    },
  }
}

/** The same request again, after a sentence has been added to one of `files`. */
export function queryAfterEdit(project, files) {
  const { run } = query(project, { isNew: false })
  const random = createRandom(3)
  return {
    label: '`contextia context --query`, after one document was edited',
    run() {
      appendFileSync(join(project.root, random.pick(files)), `\n${composeSentence(random)}\n`)
      return run()
    },
  }
}

/** With no lowest score, nearly every file gets suggestions, even where ten times as many specs make each one unsure. */
export const suggest = ({ root, modules }) => ({
  label: '`contextia suggest`',
  run: () =>
    timeNode([CLI, 'suggest', '--min-score', '0', '--json', '--root', root], {
      cwd: root,
      succeeded: ({ stdout }) => JSON.parse(stdout).suggestions.length > modules.length / 2,
    }),
})

/** The branch makes two findings, and the history before it `oldFindings` more. */
export const drift = ({ root, oldFindings }, { since } = {}) => ({
  label: since ? '`contextia drift --since`' : '`contextia drift`',
  run: () =>
    timeNode([CLI, 'drift', '--json', '--root', root, ...(since ? ['--since', since] : [])], {
      cwd: root,
      exitCode: 1,
      succeeded({ stdout }) {
        const { mentions, outdated } = JSON.parse(stdout)
        return mentions.length + outdated.length === (since ? 2 : oldFindings + 1)
      },
    }),
})

const composeRead = (root, file) =>
  JSON.stringify({
    hook_event_name: 'PostToolUse',
    // A session is told about an artifact only once.
    session_id: randomUUID(),
    cwd: root,
    tool_name: 'Read',
    tool_input: { file_path: join(root, file) },
  })

const warmUpRecordOf = (root) => join(root, 'node_modules/.cache/contextia/warm-up-started')

/** Waits for the process that the hook has left to fill the caches, if there is one. A cache file has its ID. */
async function awaitWarmUp(root) {
  const file = warmUpRecordOf(root)
  const [, pid] = (existsSync(file) && /"pid":(\d+)/.exec(readFileSync(file, 'utf8'))) || []
  const isRunning = () => {
    try {
      return process.kill(Number(pid), 0)
    } catch {
      return false
    }
  }
  while (pid && isRunning()) await setTimeout(100)
}

/** On a file of the large workload that nothing governs. A hook that has not finished starts a warm-up. */
export const hookOnUngoverned = ({ root, sources }, { mustFinish }) => ({
  label: '`contextia hook`, on a file that nothing governs',
  async run() {
    rmSync(warmUpRecordOf(root), { force: true })
    const sample = await timeNode([CLI, 'hook', '--root', root], {
      cwd: root,
      input: composeRead(root, sources[0]),
      succeeded: ({ stderr }) => !stderr && !(mustFinish && existsSync(warmUpRecordOf(root))),
    })
    await awaitWarmUp(root)
    return sample
  },
})

export function hook({ root, modules }) {
  const { file, annotations } = modules.find((module) => module.annotations.length > 0)
  return {
    label: '`contextia hook`',
    run: () =>
      timeNode([CLI, 'hook', '--root', root], {
        cwd: root,
        input: composeRead(root, file),
        succeeded: ({ stdout }) =>
          stdout && JSON.parse(stdout).hookSpecificOutput?.additionalContext?.includes(annotations[0].id),
      }),
  }
}

export const viteBuild = (project, { plugin, env }) => ({
  label: plugin ? '`vite build` with the plugin' : '`vite build`',
  run: () =>
    timeNode([VITE, 'build', '--config', plugin ? 'vite.config.js' : 'vite.bare.config.js'], {
      cwd: project.root,
      env,
      // Minified, a module takes about 1 KB, unless the bundler has dropped it.
      succeeded: () =>
        sumBytes(join(project.root, 'dist/assets')) > project.modules.length * 800 && (!plugin || hasContext(project)),
    }),
})

export const bareNode = ({ root }) => ({
  label: 'a bare Node start',
  run: () => timeNode(['--eval', '0'], { cwd: root, succeeded: () => true }),
})

export const floor = ({ root, modules }) => ({
  label: 'the floor',
  run: () => timeNode([FLOOR], { cwd: root, succeeded: ({ stdout }) => parseInt(stdout) > modules.length }),
})

export function latCheck({ root }) {
  const { script, version } = findPeer('lat.md')
  return {
    label: `\`lat check\` ${version}`,
    run: () =>
      timeNode([script, 'check'], { cwd: root, succeeded: ({ stdout }) => stdout.includes('All checks passed') }),
  }
}

export function repomix({ root, modules }) {
  const { script, version } = findPeer('repomix')
  // Outside the project, where it would be an input of every later run.
  const output = `${root}.repomix.md`
  return {
    label: `repomix ${version}`,
    run() {
      rmSync(output, { force: true })
      return timeNode([script, '--style', 'markdown', '--no-security-check', '--output', output], {
        cwd: root,
        succeeded: () => existsSync(output) && statSync(output).size > modules.length * 2500,
      })
    },
  }
}
