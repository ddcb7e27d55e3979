import { renamePath } from '../../features/rename/names.ts'
import { applyRename, planRename, type RenamePlan } from '../../features/rename/plan.ts'
import { formatPlace } from '../../model/diagnostic.ts'
import { oneLine, plural } from '../../model/wording.ts'
import { decode } from '../../parse/encoding.ts'
import { type CommonFlags, openProjectToChange, paint, report, toProjectPath } from '../io.ts'

interface Flags extends CommonFlags {
  dryRun?: boolean
}

const MAX_LEFTOVERS = 10

export function run(from: string, to: string, flags: Flags): void {
  const { project } = openProjectToChange(flags, !flags.dryRun)
  const plan = planRename(project, { from, to }, { locate: (path) => toProjectPath(project.root, path) })
  if (!flags.dryRun) applyRename(project.root, plan)

  const { renaming, rewrites, records, leftovers } = plan
  const data = {
    kind: renaming.kind,
    edits: rewrites.flatMap(({ edits }) => edits),
    moves: renaming.pending.paths,
    records: records.map(({ file }) => file),
    leftovers,
  }
  report(flags, data, () =>
    [...(flags.dryRun ? formatDiff(plan) : []), ...conclude(plan, flags).map(oneLine)].join('\n'),
  )
}

/** No edit adds or removes a line, so the two texts compare line by line. */
function formatDiff({ renaming, rewrites }: RenamePlan): string[] {
  return rewrites.flatMap(({ file, before, after, edits }) => {
    const [old = [], fresh = []] = [before, after].map((bytes) => decode(bytes!)?.split('\n').map(keepTabs))
    return [
      paint.bold(`--- a/${oneLine(file)}\n+++ b/${oneLine(renamePath(renaming.pending, file.normalize()))}`),
      ...[...new Set(edits.map(({ line }) => line))].flatMap((line) => [
        paint.cyan(`@@ -${line} +${line} @@`),
        paint.red(`-${old[line - 1]}`),
        paint.green(`+${fresh[line - 1]}`),
      ]),
      '',
    ]
  })
}

const keepTabs = (line: string): string => line.split('\t').map(oneLine).join('\t')

function conclude({ renaming, rewrites, records, leftovers }: RenamePlan, { dryRun }: Flags): string[] {
  const [rename, move, update] = dryRun
    ? ['Would rename', 'Would move', 'Would update']
    : ['Renamed', 'Moved', 'Updated']
  const count = rewrites.reduce((sum, { edits }) => sum + edits.length, 0)
  const rest = leftovers.length - MAX_LEFTOVERS
  return [
    `${rename} ${renaming.from} to ${renaming.to}: ${plural(count, 'edit')} in ${plural(rewrites.length, 'file')}.`,
    ...renaming.pending.paths.map(({ from, to }) => `${move} ${from} to ${to}.`),
    ...records.map(({ file }) => `${update} ${file}.`),
    ...(leftovers.length > 0 ? ['The old name also stands in other text, which is left as it is:'] : []),
    ...leftovers.slice(0, MAX_LEFTOVERS).map((place) => `  ${formatPlace(place)}`),
    ...(rest > 0 ? [`  … and ${rest} more; --json lists them all.`] : []),
  ]
}
