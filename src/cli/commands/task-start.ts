import { setStatus } from '../../features/authoring/task-status.ts'
import { findTask } from '../../features/lookup/lookup.ts'
import { type CommonFlags, openProjectToChange, report } from '../io.ts'

export function run(name: string, flags: CommonFlags): void {
  const { project } = openProjectToChange(flags)
  const task = findTask(project, name)
  const { id, file } = task
  const status = setStatus(project, task, 'start')
  report(flags, { id, file, status }, () => `${id} is ${status}. For its bundle, run: contextia context ${id}`)
}
