import { findTarget } from '../../features/lookup/lookup.ts'
import { exceeds, showWithin } from '../../features/context/result-limit.ts'
import { printShown, show } from '../../features/lookup/show.ts'
import type { AskedDepth } from '../../model/config.ts'
import { printable } from '../../model/wording.ts'
import { type CommonFlags, openProject, report, resultLimit } from '../io.ts'

export function run(target: string, flags: CommonFlags & { depth?: AskedDepth; implementations?: boolean }): void {
  const { project } = openProject(flags)
  const found = findTarget(project, target)
  const limit = resultLimit(flags)
  report(flags, show(project, found, flags.depth, flags.implementations), (shown) => {
    const text = printShown(shown)
    return printable(exceeds(text, limit) ? showWithin(project, found, limit) : text)
  })
}
