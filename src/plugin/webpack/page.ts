// How a result reaches a page that webpack serves: a script in the bundle fetches it from the server's memory.
import { join } from 'node:path'
import type { Compilation, Compiler } from 'webpack'
import type { OverlayState } from '../overlay/protocol.ts'

const STATE_FILE = '__contextia.json'

/** Adds `setUp` to every entry. In a page, `start` is then called with the URL of the state. */
export function addPageScript(compiler: Compiler, setUp: string, start: string): void {
  // A page may load several entries, each with a runtime and so a copy of its own.
  const code = `${setUp};
const url = __webpack_public_path__ + '${STATE_FILE}', started = Symbol.for(url)
if (typeof document !== 'undefined' && !document[started]) document[started] = true, ${start}(url)`
  const request = `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`
  // An entry without a name joins every other.
  new compiler.webpack.EntryPlugin(compiler.context, request, { name: undefined }).apply(compiler)
}

/** As an asset, the state would be held back beside a syntax error, unless `emitOnErrors` is on. */
export function saveState(compilation: Compilation, state: OverlayState): Promise<void> {
  const { outputPath, outputFileSystem } = compilation.compiler
  const path = join(compilation.getPath(outputPath, {}), STATE_FILE)
  // This fails if nothing has been emitted yet, and then there is no page either.
  return new Promise((resolve) => outputFileSystem!.writeFile(path, JSON.stringify(state), () => resolve()))
}
