// Finds which of a project's diagnostics a change has caused.
import { type Diagnostic, formatTarget } from '../../model/diagnostic.ts'
import { groupBy } from '../../model/maps.ts'
import { type Project, readProjectFile } from '../../workspace/project.ts'
import type { Comparison } from './comparison.ts'

const keyOf = ({ code, target }: Diagnostic, file: string): string => `${code} ${file} ${formatTarget(target)}`

const lineOf = (project: Project, { file, line }: Diagnostic): string | undefined =>
  readProjectFile(project, file)?.split('\n')[line - 1]?.trim()

/**
 * The diagnostics of `current` that the past did not have. If a file has more equal ones than before, those on changed
 * lines are taken as the new ones.
 */
export function keepNew({ now, past, newName }: Comparison, current: Diagnostic[]): Diagnostic[] {
  if (current.length === 0) return []
  const { diagnostics } = past.project.check({ live: true, withoutBaseline: true })
  const earlier = groupBy(diagnostics, (diagnostic) => keyOf(diagnostic, newName(diagnostic.file)))
  const added = [...groupBy(current, (diagnostic) => keyOf(diagnostic, diagnostic.file))].flatMap(([key, group]) => {
    const old = earlier.get(key) ?? []
    if (old.length === 0 || old.length >= group.length) return group.slice(old.length)
    const oldLines = new Set(old.map((diagnostic) => lineOf(past.project, diagnostic)))
    const isOnNewLine = (diagnostic: Diagnostic) => Number(!oldLines.has(lineOf(now, diagnostic)))
    return group.sort((a, b) => isOnNewLine(a) - isOnNewLine(b)).slice(old.length)
  })
  const isAdded = new Set(added)
  return current.filter((diagnostic) => isAdded.has(diagnostic))
}

/** The links and paths that lead nowhere because of the change, whether or not the baseline accepts them. */
export function findBroken(comparison: Comparison): Diagnostic[] {
  const { diagnostics } = comparison.now.check({ live: true, withoutBaseline: true })
  return keepNew(
    comparison,
    diagnostics.filter(({ code }) => code.startsWith('broken-')),
  )
}
