import { type Compiler, type CompilerOptions, createCompiler } from './compiler.ts'

/** A guess. */
const IDLE_MS = 500

/**
 * A compiler that lives as long as its process, and saves its own caches. It does so at exit, and also soon after each
 * load, since a server is often ended by a signal. By then they hold what the caller has gone on to count or parse.
 */
export function createSavingCompiler(root: string, options?: CompilerOptions): Compiler {
  const compiler = createCompiler(root, options)
  const save = () => compiler.saveCache()
  let idle: NodeJS.Timeout | undefined
  process.once('exit', save)
  return {
    ...compiler,
    load() {
      const project = compiler.load()
      clearTimeout(idle)
      idle = setTimeout(save, IDLE_MS).unref()
      return project
    },
  }
}
