// Lets each of two threads call the other's functions. Calls start in the order in which they were made.
import type { MessagePort, Worker } from 'node:worker_threads'

/** Arguments and results must be plain data, since they are copied from one thread to the other. */
type Functions<T> = { [Name in keyof T]: (...args: never[]) => unknown }

export interface Channel<Other extends Functions<Other>> {
  call<Name extends keyof Other>(
    name: Name,
    ...args: Parameters<Other[Name]>
  ): Promise<Awaited<ReturnType<Other[Name]>>>
  /**
   * Blocks this thread until the call has ended, whether or not it succeeds. For an `exit` listener, which can't await.
   */
  callBlocking<Name extends keyof Other>(name: Name, ...args: Parameters<Other[Name]>): void
  /** Rejects every call that is waiting for an answer, and all later ones. */
  fail(error: Error): void
}

/** `ended` is a flag in shared memory, on which the caller of `callBlocking` waits. */
type Request = { id: number; name: string; args: never[]; ended?: Int32Array }
type Answer = { id: number; value: unknown } | { id: number; error: Error }

/** A process must still be able to exit if the other thread is stuck. A guess. */
const MAX_BLOCKING_MS = 10_000

/** `own` holds the functions that the other thread may call. */
export function openChannel<Own extends Functions<Own>, Other extends Functions<Other>>(
  port: MessagePort | Worker,
  own: Own,
): Channel<Other> {
  const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>()
  let lastId = 0
  let failure: Error | undefined

  async function answer({ id, name, args, ended }: Request): Promise<void> {
    try {
      port.postMessage({ id, value: await own[name as keyof Own](...args) })
    } catch (error) {
      port.postMessage({ id, error })
    }
    if (!ended) return
    Atomics.store(ended, 0, 1)
    Atomics.notify(ended, 0)
  }

  port.on('message', (message: Request | Answer) => {
    if ('name' in message) return void answer(message)
    const caller = waiting.get(message.id)
    waiting.delete(message.id)
    if ('error' in message) caller?.reject(message.error)
    else caller?.resolve(message.value)
  })

  return {
    call: (name, ...args) =>
      new Promise((resolve, reject) => {
        if (failure) throw failure
        waiting.set(++lastId, { resolve, reject })
        port.postMessage({ id: lastId, name, args })
      }),
    callBlocking(name, ...args) {
      if (failure) return
      const ended = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT))
      port.postMessage({ id: ++lastId, name, args, ended })
      Atomics.wait(ended, 0, 0, MAX_BLOCKING_MS)
    },
    fail(error) {
      failure = error
      for (const caller of waiting.values()) caller.reject(error)
      waiting.clear()
    },
  }
}
