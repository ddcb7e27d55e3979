import { type Handoff, writeLog } from '../../features/authoring/capture.ts'
import { findTask } from '../../features/lookup/lookup.ts'
import { type CommonFlags, openProject, report } from '../io.ts'

export function run(task: string, flags: CommonFlags & Handoff): void {
  const { project } = openProject(flags)
  report(flags, writeLog(project, findTask(project, task), flags), ({ id, file }) => `Wrote ${id} to ${file}.`)
}
