// A build's result as text.
import { summarize } from '../checks/baseline.ts'
import type { BuildResult } from '../features/build-result.ts'
import { formatPlace, placeIn, rangeIn } from '../model/diagnostic.ts'
import { plural } from '../model/wording.ts'
import { diskFiles } from '../workspace/files.ts'
import { createFramer } from './frame.ts'
import {
  adviseBaseline,
  type Colors,
  describeCounts,
  describeHidden,
  describeRest,
  type DiagnosticGroup,
  formatGroup,
  groupDiagnostics,
  headline,
  PLAIN,
} from './terminal.ts'

export interface BuildReport {
  groups: DiagnosticGroup[]
  /** The counts, and the lines that follow the groups. */
  counts: string[]
  notes: string[]
}

function listCounts(result: BuildResult): string[] {
  const { elsewhere } = result
  return [
    ...describeCounts(summarize(result)),
    ...(elsewhere > 0 ? [`${plural(elsewhere, 'problem')} in other packages`] : []),
  ]
}

/** The problems that fail the build, or would under a stricter `failOn`. */
export function toBuildReport(result: BuildResult): BuildReport {
  const frame = createFramer(diskFiles(result.root))
  if (result.error) {
    const { place = placeIn(''), reason: message } = result.error
    const group: DiagnosticGroup = {
      ...place,
      ...frame(rangeIn(place.file, place)),
      severity: 'error',
      message,
      others: [],
    }
    return { groups: [group], counts: [], notes: [] }
  }
  const { groups, hidden } = groupDiagnostics(result.blocking, frame)
  return {
    groups,
    counts: listCounts(result),
    notes: [...describeHidden(hidden), ...adviseBaseline(summarize(result))],
  }
}

/** The one line that a successful build prints. */
export function describeSuccess(result: BuildResult, isDeployed = false): string {
  const { written } = result
  const counts = listCounts(result)
  const done = written ? `${plural(written.bundles, 'bundle')} in ${written.folder}` : 'links checked'
  const rest = counts.length > 0 ? ` (${counts.join(', ')}; see "contextia check")` : ''
  const isExposed = isDeployed && written && !written.isChosen
  return (
    done +
    rest +
    (isExposed ? '. That folder gets deployed with the app; out_dir in .contextia/config.yaml moves it.' : '')
  )
}

export function describeFailure(result: BuildResult, paint: Colors = PLAIN): string {
  const { groups, counts, notes } = toBuildReport(result)
  const closing = [...(counts.length > 0 ? [`Found ${counts.join(', ')}.`] : []), ...notes].join('\n')
  return [...groups.map((group) => formatGroup(group, paint)), closing].filter(Boolean).join('\n\n')
}

/** For a bundler that prints each error, and its place, by itself. */
export function describeEachFailure(result: BuildResult): { place: string; text: string }[] {
  const { groups, counts, notes } = toBuildReport(result)
  const otherCounts = counts.filter((count) => !/^[\d,]+ (error|warning)s?$/.test(count))
  return groups.map((group, index) => {
    const closing = index === groups.length - 1 ? [...otherCounts.map((count) => `Also ${count}.`), ...notes] : []
    const lines = [headline(group), group.frame, ...describeRest(group), ...closing]
    return { place: group.file && formatPlace(group), text: lines.filter(Boolean).join('\n') }
  })
}
