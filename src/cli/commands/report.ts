import { existsSync, lstatSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { readTestRun } from '../../features/test-run.ts'
import { DEFAULT_OUT_DIR } from '../../model/config.ts'
import { ContextiaError, describeError, errorCode } from '../../model/error.ts'
import { REPORT_FILE } from '../../model/output.ts'
import { isOutside } from '../../model/paths.ts'
import { renderReport, REPORT_MARK } from '../../reporters/html/page.ts'
import { removeAbandonedDrafts, replaceFile } from '../../workspace/atomic-write.ts'
import { fromRoot, readIfThere, realPath } from '../../workspace/disk.ts'
import { diskFiles } from '../../workspace/files.ts'
import { listOwnFiles } from '../../workspace/output-files.ts'
import { makeFolder } from '../../workspace/ownership.ts'
import type { Project } from '../../workspace/project.ts'
import { type CommonFlags, openProject, print } from '../io.ts'
import { withProgress } from '../progress.ts'

interface Flags extends CommonFlags {
  out?: string
  results?: string[]
}

export function run(flags: Flags): void {
  const { out = REPORT_FILE } = flags
  const { project } = openProject(flags)
  const testRun = flags.results && readTestRun(project, flags.results)
  const path = realPath(resolve(out))
  const refuse = (cause: string) => new ContextiaError(`Cannot write ${out}: ${cause}. Name another file with --out.`)
  if (isInOutput(path, project)) throw refuse("it would lie in a build's output, which is often published")

  try {
    const existing = lstatSync(path, { throwIfNoEntry: false })
    if (existing?.isDirectory() || /[/\\]$/.test(out)) throw refuse('that is a folder')
    if (existing && !(existing.isFile() && readIfThere(path)?.startsWith(REPORT_MARK)))
      throw refuse('it exists, and is not an earlier report')
    makeFolder(dirname(path))
    removeAbandonedDrafts(project.root)
    const page = withProgress(
      (onProgress) => renderReport(project, { searchAll: true, onProgress, testRun }),
      'Matching files',
    )
    replaceFile(project.root, path, page)
  } catch (error) {
    throw errorCode(error) ? refuse(describeError(error)) : error
  }
  print(`Wrote ${out}`)
}

/** Whether a path lies in a package's `dist`, the configured output folder, or any other folder that holds bundles. */
function isInOutput(path: string, { root, config }: Project): boolean {
  const holds = (folder: string) => !isOutside(fromRoot(realPath(resolve(root, folder)), path))
  if (holds('dist') || holds(config.outDir ?? DEFAULT_OUT_DIR)) return true
  for (let folder = dirname(path); folder !== root && folder !== dirname(folder); folder = dirname(folder)) {
    const isDist = basename(folder) === 'dist' && existsSync(join(folder, '../package.json'))
    if (isDist || listOwnFiles(diskFiles(folder)).length > 0) return true
  }
  return false
}
