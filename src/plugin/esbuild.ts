// In esbuild, a plugin's `transform` would only ever see the file on disk, so `onLoad` names the modules instead.
import { dirname, join, resolve } from 'node:path'
import type { OnStartResult, PartialMessage, PluginBuild } from 'esbuild'
import type { BuildResult } from '../features/build/build-result.ts'
import { formatPlace } from '../model/diagnostic.ts'
import { describeSuccess, toBuildReport } from '../reporters/build.ts'
import { describeRest, type DiagnosticGroup, headline } from '../reporters/terminal.ts'
import { fromRoot } from '../workspace/files/disk.ts'
import type { ResolvedOptions } from './options.ts'
import { openBuild } from './thread/plugin-build.ts'
import { createRebuildSignal } from './rebuild-signal.ts'

/** How long after a build the plugin starts to watch, if esbuild has not disposed of it by then. A guess. */
const WATCH_DELAY_MS = 100

export function applyToEsbuild(esbuild: PluginBuild, options: ResolvedOptions): void {
  const { absWorkingDir = '.', outdir, outfile, write, platform = 'browser', logLevel } = esbuild.initialOptions
  const bundlerRoot = resolve(absWorkingDir)
  const build = openBuild(options, bundlerRoot)
  const output = outdir ?? (outfile && dirname(outfile))
  const folder = output && write !== false ? resolve(bundlerRoot, output, 'context') : undefined
  const reported = new Set<string>()
  const signal = createRebuildSignal()
  let watching: NodeJS.Timeout | undefined
  let checked: BuildResult | undefined
  let isClean: (path: string) => boolean = () => false

  /** Leaves out what this build has reported already. */
  function toMessages(result: BuildResult): OnStartResult {
    const { groups, notes } = toBuildReport(result)
    const keyOf = (group: DiagnosticGroup) => formatPlace(group) + group.message
    const fresh = groups.filter((group) => !reported.has(keyOf(group)))
    for (const group of fresh) reported.add(keyOf(group))
    const messages = fresh.map((group, index): PartialMessage => {
      const { file, line, column, lineText, length } = group
      // esbuild counts columns in bytes, from 0.
      const bytes = (from: number, to: number) => Buffer.byteLength(lineText.slice(from, to))
      const span = { line, lineText, column: bytes(0, column - 1), length: bytes(column - 1, column - 1 + length) }
      return {
        text: headline(group),
        location: file ? { file: fromRoot(bundlerRoot, join(result.root, file)), ...span } : null,
        notes: [...describeRest(group), ...(index === fresh.length - 1 ? notes : [])].map((text) => ({ text })),
      }
    })
    return result.failed ? { errors: messages } : { warnings: messages }
  }

  function rebuildIfChanged({ key }: BuildResult): void {
    if (key !== checked?.key || (key === '' && reported.size > 0)) signal.raise()
  }

  // Errors from `onEnd` are not logged, and come after the output is written.
  esbuild.onStart(async () => {
    reported.clear()
    signal.lower()
    build.start(folder !== undefined)
    const [result, cleanFiles] = await Promise.all([build.check([]), build.listCleanFiles()])
    isClean = cleanFiles ? createCleanTest(result.root, new Set(cleanFiles)) : () => true
    return toMessages((checked = result))
  })

  // Only this hook can add a watch. With no `contents`, it leaves the file to the next plugin.
  esbuild.onLoad({ filter: /.*/, namespace: 'file' }, async ({ path }) => ({
    watchFiles: [signal.file],
    ...(!isClean(path) && toMessages(await build.checkModule({ id: path }))),
  }))

  esbuild.onEnd(async ({ errors }) => {
    build.refresh()
    const result = errors.length > 0 ? undefined : await build.write(folder)
    // A plugin can't tell whether esbuild watches. A single build is disposed of before this timer fires.
    watching ??= setTimeout(() => build.watch(rebuildIfChanged), WATCH_DELAY_MS).unref()
    if (!result) return undefined
    const messages = toMessages(result)
    if (logLevel === 'silent') return messages
    if (messages.errors)
      console.error((await esbuild.esbuild.formatMessages(messages.errors, { kind: 'error' })).join(''))
    else if (logLevel !== 'error' && logLevel !== 'warning')
      console.error(`contextia: ${describeSuccess(result, platform === 'browser')}`)
    return messages
  })

  esbuild.onDispose(() => {
    clearTimeout(watching)
    signal.remove()
    build.close().catch(() => undefined)
  })
}

/** Whether a module needs no check of its own: it is a dependency, or was scanned and has no diagnostic. */
function createCleanTest(root: string, cleanFiles: Set<string>): (path: string) => boolean {
  return (path) => {
    const file = fromRoot(root, path)
    return /(^|\/)node_modules\//.test(file) || cleanFiles.has(file)
  }
}
