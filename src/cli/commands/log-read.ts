import { findTask } from '../../features/lookup/lookup.ts'
import { printShown, show } from '../../features/lookup/show.ts'
import { logsOf } from '../../graph/lifetimes.ts'
import { printable } from '../../model/wording.ts'
import { type CommonFlags, openProject, report } from '../io.ts'

export function run(name: string, flags: CommonFlags & { all?: boolean }): void {
  const { project } = openProject(flags)
  const task = findTask(project, name)
  const logs = logsOf(task, project.graph)
    .slice(flags.all ? 0 : -1)
    .map((artifact) => show(project, { artifact }))
  report(flags, { logs }, () => printable(logs.map(printShown).join('\n\n')) || `${task.id} has no log yet.`)
}
