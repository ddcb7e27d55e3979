// Starts the worker thread, of which a process has one, and keeps the process alive only while a call is awaited.
import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'
import { lockFolder, type Unlock } from '../../emit/lock.ts'
import type { BuildResult } from '../../features/build/build-result.ts'
import { ContextiaError } from '../../model/error.ts'
import type { BuildHost, BuildService } from './build-service.ts'
import { type Channel, openChannel } from './channel.ts'

export interface BuildThread extends Pick<Channel<BuildService>, 'call' | 'callBlocking'> {
  /** Makes a call that nobody waits for. If it fails, so does the next call that needs its work. */
  send: <Name extends keyof BuildService>(name: Name, ...args: Parameters<BuildService[Name]>) => void
  /** The listener of each build that watches. */
  listeners: Map<number, (result: BuildResult) => void>
}

let running: BuildThread | undefined

export const openBuildThread = (): BuildThread => (running ??= startThread())

function startThread(): BuildThread {
  const { resolve } = createRequire(import.meta.url)
  // The bundler's own flags may not suit this script: with `--input-type`, Node refuses to run any file.
  // Under Yarn's Plug'n'Play this package lies in a zip file, which Node alone can't read.
  const execArgv = process.versions.pnp ? ['--require', resolve('pnpapi')] : []
  const worker = new Worker(resolve('#dist/worker.cjs'), { name: 'contextia', execArgv })
  const listeners: BuildThread['listeners'] = new Map()
  const locks = new Map<number, Unlock>()
  let awaited = 0
  /** Set from the start of a compile until a bundler has taken a result. */
  let isCompiling = false

  const channel = openChannel<BuildHost, BuildService>(worker, {
    announce: (id, result) => listeners.get(id)?.(result),
    lock: async (id, root, folder) => void locks.set(id, await lockFolder(root, folder)),
    async unlock(id) {
      const unlock = locks.get(id)
      locks.delete(id)
      await unlock?.()
    },
  })
  worker.unref()

  // Node runs no `exit` listener in a worker, so the compilers would miss their last save. But a bundler that has
  // stopped on an error of its own must not wait for a compile that it no longer needs.
  const saveCaches = () => isCompiling || channel.callBlocking('saveCaches')
  process.once('exit', saveCaches)

  // The thread has run out of memory, for example. A build that is opened later gets a new one.
  worker.once('error', ({ message }: Error) => {
    const error = new ContextiaError(`The compiler's thread has stopped: ${message}`)
    running = undefined
    process.off('exit', saveCaches)
    channel.fail(error)
    for (const unlock of locks.values()) void unlock()
    if (listeners.size > 0) console.warn(`contextia: ${error.message}. Restart to bring the context up to date.`)
  })

  return {
    listeners,
    callBlocking: (name, ...args) => channel.callBlocking(name, ...args),
    send(name, ...args) {
      if (name === 'start') isCompiling = true
      channel.call(name, ...args).catch(() => undefined)
    },
    call(name, ...args) {
      if (awaited++ === 0) worker.ref()
      return channel.call(name, ...args).finally(() => {
        isCompiling = false
        if (--awaited === 0) worker.unref()
      })
    },
  }
}
