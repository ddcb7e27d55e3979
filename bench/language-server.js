import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createProtocolConnection, FileChangeType } from 'vscode-languageserver-protocol/node'
import { CLI } from './commands.js'
import { prepareNode } from './process.js'

const HEAP_PROBE = join(import.meta.dirname, 'heap-probe.cjs')

// Each keystroke gives a text that is new, and a dead link that only that text has.
export const KEYSTROKES = [
  {
    label: 'a keystroke in a comment',
    findFile: ({ modules }) => modules.findLast((module) => module.annotations.length > 0).file,
    edit: (text, target) => `// @spec ${target}\n${text}`,
  },
  {
    label: 'a keystroke in a spec',
    findFile: ({ root, artifacts }) => {
      const { id } = artifacts.find(({ type }) => type === 'spec')
      return JSON.parse(readFileSync(join(root, 'dist/context/index.json'), 'utf8')).artifacts[id].file
    },
    edit: (text, target) => `${text.replace('---\n', `---\nlinks: [${target}]\n`)}\nNow about ${target}.\n`,
  },
]

/**
 * Starts the language server in a built project. With `watchesFiles`, the client offers to report changes on disk as
 * VS Code does, though without that editor's own delay.
 */
export async function startLanguageServer(project, { watchesFiles = false } = {}) {
  const { flags, env, takeMemory } = prepareNode()
  const child = spawn(process.execPath, [...flags, '--expose-gc', '--require', HEAP_PROBE, CLI, 'lsp'], {
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
    env,
  })
  const connection = createProtocolConnection(child.stdout, child.stdin)
  let onDiagnostics
  connection.onNotification('textDocument/publishDiagnostics', ({ diagnostics }) => onDiagnostics?.(diagnostics))
  let onRefresh
  connection.onRequest('workspace/codeLens/refresh', () => onRefresh?.())
  connection.onRequest('client/registerCapability', () => null)
  connection.listen()
  /** The server asks for new code lenses after each compile, also after one that changes no diagnostic. */
  const nextCompile = () => new Promise((resolve) => (onRefresh = resolve))
  const started = nextCompile()
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: pathToFileURL(project.root).href,
    capabilities: {
      workspace: { codeLens: { refreshSupport: true }, didChangeWatchedFiles: { dynamicRegistration: true } },
    },
    initializationOptions: { watchesFiles },
  })
  await connection.sendNotification('initialized', {})
  await started

  /** The server compiles once more when its own watches are in place. */
  const watching = watchesFiles ? started : nextCompile()

  const waitForDiagnostic = (target) =>
    new Promise((resolve) => {
      onDiagnostics = (diagnostics) => diagnostics.some(({ message }) => message.startsWith(`${target} `)) && resolve()
    })

  const opened = new Map()
  let version = 0
  /** Times an edit until its diagnostic has arrived. */
  async function type(keystroke) {
    if (!opened.has(keystroke)) {
      const path = join(project.root, keystroke.findFile(project))
      const textDocument = {
        uri: pathToFileURL(path).href,
        languageId: 'text',
        version,
        text: readFileSync(path, 'utf8'),
      }
      opened.set(keystroke, textDocument)
      await connection.sendNotification('textDocument/didOpen', { textDocument })
    }
    const { uri, text } = opened.get(keystroke)
    const target = `TYPED-${++version}`
    const start = performance.now()
    const done = waitForDiagnostic(target)
    const contentChanges = [{ text: keystroke.edit(text, target) }]
    connection.sendNotification('textDocument/didChange', { textDocument: { uri, version }, contentChanges })
    await done
    return { ms: performance.now() - start }
  }

  function report(path, type) {
    if (!watchesFiles) return
    connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: [{ uri: pathToFileURL(path).href, type }],
    })
  }

  /** Times a new folder until the compile that follows it; or with a file in it, until that file's diagnostic. */
  async function makeFolder({ withFile }) {
    const target = `MADE-${++version}`
    const folder = join(project.root, 'src', target.toLowerCase())
    const done = withFile ? waitForDiagnostic(target) : nextCompile()
    const start = performance.now()
    mkdirSync(folder)
    if (withFile) writeFileSync(join(folder, 'new.ts'), `// @spec ${target}\n`)
    report(folder, FileChangeType.Created)
    await done
    const ms = performance.now() - start
    // Its dead link would fail the `check` that this is compared with.
    rmSync(folder, { recursive: true })
    report(folder, FileChangeType.Deleted)
    await nextCompile()
    return { ms }
  }

  /** Returns the server's peak memory. */
  async function stop() {
    connection.sendNotification('exit')
    await once(child, 'exit')
    return takeMemory()
  }

  const measureHeap = () => new Promise((resolve) => child.once('message', resolve).send('heap'))
  return { watching, type, makeFolder, measureHeap, stop }
}

/** Until the first compile is done and every folder is watched. */
export async function timeLanguageServerStart(project, options) {
  const start = performance.now()
  const server = await startLanguageServer(project, options)
  await server.watching
  const ms = performance.now() - start
  return { ms, memory: await server.stop() }
}
