import { type Compiler, type CompilerOptions, createCompiler } from './compiler.ts'

const IDLE_MS = 500
/** A guess. A large project's caches are megabytes, which is too much to write at every pause in typing. */
const TYPING_IDLE_MS = 30_000

export interface SavingCompiler extends Compiler {
  /** Saves the caches a last time, for a compiler that is dropped before its process ends. */
  close(): void
}

/**
 * A compiler that lives as long as its process, and saves its own caches. It does so at exit, and also soon after each
 * load, since a server is often ended by a signal. By then they hold what the caller has gone on to count or parse.
 */
export function createSavingCompiler(root: string, options?: CompilerOptions): SavingCompiler {
  const compiler = createCompiler(root, options)
  let delay = IDLE_MS
  function save(): void {
    compiler.saveCache()
    if (options?.isLongLived) delay = TYPING_IDLE_MS
  }
  let idle: NodeJS.Timeout | undefined
  // A server may hold any number of projects, and Node warns of a leak at the eleventh listener.
  process.setMaxListeners(process.getMaxListeners() + 1)
  process.once('exit', save)
  return {
    ...compiler,
    load() {
      const project = compiler.load()
      clearTimeout(idle)
      idle = setTimeout(save, delay).unref()
      return project
    },
    close() {
      clearTimeout(idle)
      process.off('exit', save)
      save()
    },
  }
}
