// The thread in which `in-process.ts` runs the CLI. It stands in for a new process on each run: the CLI's own modules
// are evaluated afresh, and only Node and the libraries stay loaded.
const builtin = process.getBuiltinModule
const { Console } = builtin('node:console')
const fs = builtin('node:fs')
const { createRequire } = builtin('node:module')
const { dirname } = builtin('node:path')
const { Readable, Writable } = builtin('node:stream')
const { compileFunction } = builtin('node:vm')
const { bin, port, isDone } = builtin('node:worker_threads').workerData

/** The current run: its standard files, and what it has opened and scheduled. */
let run
const { cwd } = process

// A thread shares descriptors 0 to 2 with its process, so calls on them are sent to the run's own files.
for (const name of ['fstatSync', 'openSync', 'readFileSync', 'readSync', 'writeFileSync', 'writeSync']) {
  const original = fs[name]
  fs[name] = (file, ...rest) => {
    if (typeof file === 'number') return original(run?.stdio[file] ?? file, ...rest)
    if (name !== 'writeFileSync') run?.opened.add(String(file))
    return original(file, ...rest)
  }
}

// A timer that keeps no process alive would otherwise fire during a later run.
for (const name of ['setTimeout', 'setInterval']) {
  const original = globalThis[name]
  globalThis[name] = (...args) => {
    const timer = original(...args)
    run?.timers.push(timer)
    return timer
  }
}

function openStreams() {
  const writeTo = (descriptor) =>
    new Writable({ write: (bytes, _, done) => (fs.writeFileSync(descriptor, bytes), done()) })
  const stdin = new Readable({ read: () => (stdin.push(fs.readFileSync(0)), stdin.push(null)) })
  for (const [name, value] of Object.entries({ stdin, stdout: writeTo(1), stderr: writeTo(2) }))
    Object.defineProperty(process, name, { value, configurable: true })
  globalThis.console = new Console(process.stdout, process.stderr)
}

const compiled = new Map()

/** Like `require`, but the files beside `bin` are kept in `modules`, which lasts for one run. They are compiled once. */
function evaluate(file, modules) {
  if (modules.has(file)) return modules.get(file).exports
  if (!compiled.has(file)) {
    const parameters = ['module', 'exports', 'require', '__filename', '__dirname']
    const start = compileFunction(fs.readFileSync(file, 'utf8'), parameters, { filename: file })
    compiled.set(file, { start, load: createRequire(file) })
  }
  const { start, load } = compiled.get(file)
  const requireAfresh = (name) => (/^\.\/[^/]+\.cjs$/.test(name) ? evaluate(load.resolve(name), modules) : load(name))
  const module = { exports: {} }
  modules.set(file, module)
  start(module, module.exports, Object.assign(requireAfresh, load), file, dirname(file))
  return module.exports
}

/** Does what Node does when a process ends, and reports to the test. After a crash the thread is not used again. */
function finish(error) {
  if (error) {
    console.error(error)
    process.exitCode = 1
  }
  if (!run.isExiting) {
    run.isExiting = true
    process.emit('exit', process.exitCode ?? 0)
  }
  run.timers.forEach(clearTimeout)
  for (const event of ['exit', 'SIGXFSZ']) process.removeAllListeners(event)
  port.postMessage({ status: Number(process.exitCode ?? 0), opened: [...run.opened], hasCrashed: Boolean(error) })
  process.exitCode = run = undefined
  port.ref()
  Atomics.store(isDone, 0, 1)
  Atomics.notify(isDone, 0)
}

process.on('beforeExit', () => run && finish())
process.on('uncaughtException', (error) => run && finish(error))

port.on('message', ({ args, stdio }) => {
  run = { stdio, opened: new Set(), timers: [] }
  process.argv = [process.execPath, bin, ...args]
  // graceful-fs 4 replaces this function by one that keeps its first answer until its own thread changes folder.
  process.cwd = cwd
  openStreams()
  // Now only the CLI's own work keeps the thread busy, so `beforeExit` comes just when its process would end.
  port.unref()
  evaluate(bin, new Map())
})
