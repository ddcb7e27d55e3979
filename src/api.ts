import { joinContents } from './bundle/output.ts'
import { type PublicDiagnostic, toPublicDiagnostic } from './checks/checks.ts'
import { withManifest } from './emit/manifest.ts'
import { type ContextIndex, INDEX_FILE } from './model/output.ts'
import { createCompiler } from './workspace/compiler.ts'
import { requireRecords } from './workspace/records/records.ts'
import { resolveRoot } from './workspace/files/root.ts'

export type { ContextIndex, PublicDiagnostic as Diagnostic }

export interface CompileOptions {
  /**
   * The project's root.
   * @default the nearest folder with a `.contextia/`, from the working folder up
   */
  root?: string
}

export interface Compilation {
  diagnostics: PublicDiagnostic[]
  /** The content of `index.json`. */
  index: ContextIndex
  /** What a build would write: the text of each file, by its path in the output folder. */
  files: Record<string, string>
}

/** Compiles a project without writing its output. Diagnostics are returned; only a config that can't be used rejects. */
export function compile({ root }: CompileOptions = {}): Promise<Compilation> {
  return new Promise((resolve) => resolve(compileAt(resolveRoot(root))))
}

function compileAt(root: string): Compilation {
  const compiler = createCompiler(root)
  const project = compiler.load()
  requireRecords(project)
  const diagnostics = project.check().diagnostics.map(toPublicDiagnostic)
  const files = Object.fromEntries(joinContents(withManifest(project.render().contents)))
  compiler.saveCache()
  return { diagnostics, index: JSON.parse(files[INDEX_FILE]!) as ContextIndex, files }
}
