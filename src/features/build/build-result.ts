// What a build has found, and whether that fails it.
import type { CheckResult } from '../../checks/baseline.ts'
import { OUTPUT_CONFLICT } from '../../checks/output.ts'
import { type Diagnostic, formatTarget } from '../../model/diagnostic.ts'
import { digest } from '../../model/digest.ts'
import type { ContextiaError } from '../../model/error.ts'
import { type Project, readProjectFile } from '../../workspace/project.ts'

export type FailOn = 'error' | 'warning' | 'never'

/** Its `diagnostics` are those in this build's own files. It is plain data, since it is sent between threads. */
export interface BuildResult extends CheckResult {
  root: string
  failed: boolean
  /** Set if the config or the call is at fault, rather than a link. No `failOn` lets a build pass over that. */
  error?: Pick<ContextiaError, 'message' | 'reason' | 'place'>
  /** What fails the build, or would if `failOn` let it. */
  blocking: Diagnostic[]
  /** How many more of those there are in other packages. */
  elsewhere: number
  /**
   * A digest of the blocking problems, which stays the same when one only moves within its file. Empty if there are
   * none.
   */
  key: string
  /** The output folder, if the user has named one in an option or in the config. */
  chosenFolder?: string | undefined
  /** Set if the output is up to date on disk. */
  written?: { folder: string; bundles: number; changed: number }
}

export function toBuildResult(
  project: Project,
  result: CheckResult,
  failOn: FailOn,
  isOwn: (file: string) => boolean,
): BuildResult {
  const isSevere = ({ severity }: Diagnostic) =>
    severity === 'error' || (severity === 'warning' && failOn === 'warning')
  const isConflict = ({ code }: Diagnostic) => code === OUTPUT_CONFLICT.code
  // A baseline can't tell which of several equal broken links is the new one, so any of them in this build will do.
  const hasDuplicateHere = ({ code, related = [] }: Diagnostic) =>
    result.accepted > 0 && code.startsWith('broken-') && related.some(({ file }) => isOwn(file))
  const isHere = (diagnostic: Diagnostic) =>
    isOwn(diagnostic.file) || isConflict(diagnostic) || hasDuplicateHere(diagnostic)

  const diagnostics = result.diagnostics.filter(isHere)
  const blocking = diagnostics.filter((diagnostic) => isSevere(diagnostic) || isConflict(diagnostic))
  const names = blocking.map((diagnostic) => identify(project, diagnostic))
  return {
    ...result,
    ...{ root: project.root, diagnostics, blocking },
    failed: failOn !== 'never' && diagnostics.some(isSevere),
    elsewhere: result.diagnostics.filter((diagnostic) => isSevere(diagnostic) && !isHere(diagnostic)).length,
    key: blocking.length > 0 ? digest(names.sort().join('\n')) : '',
  }
}

/** Identifies a problem without its line number. */
function identify(project: Project, { code, file, line, target, message }: Diagnostic): string {
  // All mistakes in a file's frontmatter have one target, and many share their message.
  const text = code === 'malformed-frontmatter' ? readProjectFile(project, file)?.split('\n')[line - 1] : ''
  return JSON.stringify([code, file, formatTarget(target), message.replace(/line \d+/, ''), text])
}

export const failedBuild = (root: string, { message, reason, place }: ContextiaError): BuildResult => ({
  ...{ root, error: { message, reason, place }, failed: true, key: digest(reason) },
  ...{ diagnostics: [], blocking: [], accepted: 0, fixed: 0, elsewhere: 0 },
})
