import type { UnpluginOptions } from 'unplugin'
import { TAGGED } from '../model/annotation.ts'
import type { LoadedModule } from '../workspace/reading/loaded-modules.ts'

/**
 * The hook that feeds the compiler: it passes on each module that may hold a tag, as the bundler sees it, and changes
 * nothing. `Context` is the bundler's own plugin context.
 */
export function createTransform<Context>(
  feed: (context: Context, module: Required<Pick<LoadedModule, 'id' | 'code'>>) => void,
): UnpluginOptions['transform'] {
  const hook = {
    // After a TypeScript plugin the comments are gone. Rollup ignores `enforce`, so the hook has an order of its own.
    order: 'pre',
    filter: { code: TAGGED },
    handler(this: unknown, code: string, id: string): undefined {
      feed(this as Context, { id, code })
    },
  }
  return hook
}
