import { toPublicDiagnostic } from '../../checks/checks.ts'
import type { BuildResult } from '../../features/build/build-result.ts'
import { createBuild } from '../../features/build/build.ts'
import { DEFAULT_OUT_DIR } from '../../model/config.ts'
import { describeFailure, describeSuccess } from '../../reporters/build.ts'
import { colorsFor } from '../../reporters/terminal.ts'
import { resolveRoot } from '../../workspace/files/root.ts'
import { createSavingCompiler } from '../../workspace/saving-compiler.ts'
import { openWorkspace } from '../../workspace/workspace.ts'
import { type CommonFlags, print, toProjectPath } from '../io.ts'
import { withProgress } from '../progress.ts'

interface Flags extends CommonFlags {
  outDir?: string
  watch?: boolean
}

export async function run(flags: Flags): Promise<void> {
  const root = resolveRoot(flags.root)
  const outDir = flags.outDir === undefined ? undefined : toProjectPath(root, flags.outDir) || '.'
  const workspace = withProgress((onProgress) => {
    const opened = openWorkspace(root, { asOf: flags.asOf, onProgress }, createSavingCompiler)
    opened.load()
    return opened
  })
  const build = createBuild(workspace, { outDir, failOn: 'error', emit: true })

  let lastText = ''
  function show(result: BuildResult): void {
    const isBad = result.failed || !result.written
    const text = isBad ? describeFailure(result, colorsFor(process.stderr)) : `contextia: ${describeSuccess(result)}`
    if (text === lastText && !result.written?.changed) return
    lastText = text
    if (flags.json && !result.error) print(JSON.stringify(toJson(result)))
    else if (isBad) process.stderr.write(`${text}\n`)
    else print(text)
  }

  if (flags.watch) {
    build.watch(show)
    // The watcher does not keep a process alive.
    setInterval(() => undefined, 2 ** 30)
  }
  const result = await build.write(DEFAULT_OUT_DIR)
  show(result)
  if (flags.watch) return
  await build.close()
  process.exitCode = result.error ? 2 : Number(result.failed)
}

const toJson = ({ written, diagnostics }: BuildResult) => ({
  outDir: written?.folder ?? null,
  bundles: written?.bundles ?? 0,
  changed: written?.changed ?? 0,
  diagnostics: diagnostics.map(toPublicDiagnostic),
})
