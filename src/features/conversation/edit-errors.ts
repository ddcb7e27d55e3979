// The errors that one edit has left in a project.
import { idKey } from '../../graph/targets.ts'
import type { Diagnostic } from '../../model/diagnostic.ts'
import { readIndex } from '../../workspace/output-files.ts'
import { createPast } from '../../workspace/past.ts'
import type { Project } from '../../workspace/project.ts'
import { compare } from '../comparison/comparison.ts'
import { keepNew } from '../comparison/diagnostics.ts'
import { findOutputFolder } from '../status.ts'

/**
 * The errors that an edit has caused, in its file or elsewhere. `before` is the file's earlier text. Without it, every
 * error that concerns the file is returned.
 */
export function findBrokenByEdit(project: Project, file: string, before: string | undefined): Diagnostic[] {
  const errors = project.check({ live: true }).diagnostics.filter(({ severity }) => severity === 'error')
  if (before === undefined) return errors.filter(createConcernTest(project, file))
  const past = createPast(project, new Map([[file, Buffer.from(before)]]), 'before this edit')
  return keepNew(compare(project, past), errors)
}

/**
 * Returns a test for errors that concern a file: those located in it, and those that name its artifact, by its current
 * ID or by its ID in the last build.
 */
function createConcernTest(project: Project, file: string): (error: Diagnostic) => boolean {
  const built = readIndex(project.files, `${findOutputFolder(project)}/`)?.artifacts ?? {}
  const artifacts = [...project.graph.artifacts, ...Object.entries(built).map(([id, entry]) => ({ ...entry, id }))]
  const ids = artifacts.flatMap((artifact) => (artifact.file === file ? idKey(artifact.id) : []))
  const namesIt = (name: string) => ids.some((id) => [...'./'].some((mark) => (name + mark).startsWith(id + mark)))
  return ({ target, related, ...place }) =>
    place.file === file || related?.[0]?.file === file || namesIt(idKey(target.name))
}
