import { setStatus } from '../../features/authoring/task-status.ts'
import { toMatch } from '../../features/search/find.ts'
import { findTask } from '../../features/lookup/lookup.ts'
import { type CommonFlags, openProjectToChange, report } from '../io.ts'

export function run(name: string, flags: CommonFlags): void {
  const { project } = openProjectToChange(flags)
  const { graph } = project
  const task = findTask(project, name)
  const status = setStatus(project, task, 'complete')
  const proposals = graph
    .workOf(task)
    .filter((item) => item.type === 'proposal' && !graph.isRetired(item))
    .map(toMatch)
  const left = proposals.map(({ title, file }) => `  ${file}: ${title}`)
  const advice =
    left.length > 0 ? ['Move each proposal that holds to .contextia/system/, and delete the others:', ...left] : []
  report(flags, { id: task.id, file: task.file, status, proposals }, () =>
    [`${task.id} is ${status}.`, ...advice].join('\n'),
  )
}
