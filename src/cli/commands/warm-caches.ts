import { warmCaches } from '../../features/warm-up.ts'
import { type CommonFlags, openProject } from '../io.ts'

/** The hook starts this in the background. It is not among the commands for users. */
export function run(flags: CommonFlags & { file?: string }): void {
  const { project, compiler } = openProject(flags)
  // The hook's next call needs these most, so they don't wait for the index.
  compiler.saveCache()
  warmCaches(project, flags.file)
}
