// Runs the CLI within the test's process, which spares each run the start of Node and the loading of the libraries.
// The CLI is asynchronous and the tests are not, so it runs in a thread while the test waits.
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { MessageChannel, receiveMessageOnPort, SHARE_ENV, Worker } from 'node:worker_threads'

const TIMEOUT_MS = 120_000
/** About that of a process. With a thread's usual 4 MB, a recursion that fails for users could pass here. */
const STACK_MB = 1.15

/**
 * The caches trust a file's times only after 20 ms (`versionOf` in src/workspace/files/files.ts), and Node takes longer than
 * that to start. Without this pause, a run would not use the caches as a process does.
 */
const START_MS = 21

function startThread(bin) {
  const { port1: port, port2: itsPort } = new MessageChannel()
  const isDone = new Int32Array(new SharedArrayBuffer(4))
  const worker = new Worker(new URL('cli-thread.cjs', import.meta.url), {
    workerData: { bin, port: itsPort, isDone },
    transferList: [itsPort],
    env: SHARE_ENV,
    execArgv: [],
    resourceLimits: { stackSizeMb: STACK_MB },
  })
  worker.unref()
  return { worker, port, isDone }
}

const threads = new Map()

function runInThread(bin, args, stdio) {
  if (!threads.has(bin)) threads.set(bin, startThread(bin))
  const { worker, port, isDone } = threads.get(bin)
  Atomics.store(isDone, 0, 0)
  Atomics.wait(isDone, 0, 0, START_MS)
  port.postMessage({ args, stdio })
  Atomics.wait(isDone, 0, 0, TIMEOUT_MS)
  const result = receiveMessageOnPort(port)?.message
  if (!result || result.hasCrashed) {
    threads.delete(bin)
    void worker.terminate()
  }
  if (!result) throw new Error(`"${args.join(' ')}" did not end within ${TIMEOUT_MS / 1000} seconds.`)
  return result
}

function setEnvironment(env) {
  for (const name of Object.keys(process.env)) if (env[name] === undefined) delete process.env[name]
  for (const [name, value] of Object.entries(env))
    if (value !== undefined && process.env[name] !== value) process.env[name] = value
}

/** As `spawnSync` would run the CommonJS script `bin`. `opened` lists the files that it opened to read or write. */
export function runInProcess(bin, args, { cwd, env, input = '' }) {
  const own = { cwd: process.cwd(), env: { ...process.env } }
  const folder = mkdtempSync(join(tmpdir(), 'contextia-stdio-'))
  const files = ['stdin', 'stdout', 'stderr'].map((name) => join(folder, name))
  writeFileSync(files[0], input)
  const stdio = files.map((file, descriptor) => openSync(file, descriptor === 0 ? 'r' : 'w'))
  try {
    // A thread has the working folder and the environment of its process.
    process.chdir(cwd)
    setEnvironment(env)
    const { status, opened } = runInThread(bin, args.map(String), stdio)
    return { status, stdout: readFileSync(files[1], 'utf8'), stderr: readFileSync(files[2], 'utf8'), opened }
  } finally {
    process.chdir(own.cwd)
    setEnvironment(own.env)
    for (const descriptor of stdio) closeSync(descriptor)
    rmSync(folder, { recursive: true })
  }
}
