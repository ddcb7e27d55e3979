import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const PRELOAD = fileURLToPath(new URL('peak-memory.cjs', import.meta.url))

// Extra certificates alone add tens of milliseconds to every Node start. The others change what runs.
const UNSET = ['NODE_EXTRA_CA_CERTS', 'NODE_OPTIONS', 'NODE_ENV', 'NODE_COMPILE_CACHE', 'FORCE_COLOR', 'CONTEXTIA']

function takePeakMemory(file) {
  if (!existsSync(file)) return undefined
  const kilobytes = readFileSync(file, 'utf8').trim().split('\n').map(Number)
  rmSync(file)
  return Math.max(...kilobytes) * 1024
}

/** The flags and the environment for a measured Node process. Once that has exited, `takeMemory` gives its peak. */
export function prepareNode(extra) {
  const memoryFile = join(tmpdir(), `contextia-bench-memory-${randomUUID()}`)
  const env = { ...process.env, ...extra, NO_COLOR: '1', BENCH_MEMORY_FILE: memoryFile }
  for (const name of UNSET) delete env[name]
  return { flags: ['--require', PRELOAD], env, takeMemory: () => takePeakMemory(memoryFile) }
}

/** Starts Node. `finished` gives its exit code, its output, its lifetime in `ms` and its peak `memory` in bytes. */
export function startNode(args, { cwd, input, env: extra }) {
  const { flags, env, takeMemory } = prepareNode(extra)
  const start = performance.now()
  const child = spawn(process.execPath, [...flags, ...args], { cwd, env })
  const output = { stdout: '', stderr: '' }
  for (const stream of Object.keys(output)) {
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text))
  }
  // A process that dies before reading its input is reported by its exit code.
  child.stdin.on('error', () => {})
  // Vite's dev server stops when its input ends, so without `input` that stays open.
  if (input !== undefined) child.stdin.end(input)

  const finished = once(child, 'close').then(([code, signal]) => ({
    ms: performance.now() - start,
    code: code ?? signal,
    memory: takeMemory(),
    ...output,
  }))
  return { child, finished }
}

export const describeOutput = ({ stdout, stderr }) => `${stdout.slice(-2000)}\n${stderr.slice(-2000)}`.trim()

/** Times one process, and throws unless it did its work: a crash must not look fast. */
export async function timeNode(args, { exitCode = 0, input = '', succeeded, ...options }) {
  const result = await startNode(args, { input, ...options }).finished
  const fail = (reason) => new Error(`node ${args.join(' ')} ${reason}\n${describeOutput(result)}`)
  if (result.code !== exitCode) throw fail(`ended with ${result.code}, not ${exitCode}`)
  if (!succeeded(result)) throw fail('did not give the expected output')
  return { ms: result.ms, memory: result.memory }
}
