import { type Drift, findDrift, toPublicFindings } from '../../features/drift/drift.ts'
import { type FixPlan, isFixable, planFixes } from '../../features/drift/fix.ts'
import { findDocumentPaths } from '../../features/lookup/lookup.ts'
import { printDiff } from '../../features/impact/line-diff.ts'
import { ContextiaError } from '../../model/error.ts'
import { oneLine, plural } from '../../model/wording.ts'
import { decode } from '../../parse/encoding.ts'
import { formatGithub, formatSarif } from '../../reporters/ci.ts'
import { DRIFT_RULES, formatDrift, formatDriftList, summarizeDrift, toDiagnostics } from '../../reporters/drift.ts'
import { COMMENT_BYTES, textStyle } from '../../reporters/impact.ts'
import { applyAll } from '../../workspace/writing/edits.ts'
import { loadPast } from '../../workspace/past.ts'
import type { Project } from '../../workspace/project.ts'
import { type CommonFlags, openProjectToChange, paint, print, resultLimit, toProjectPath } from '../io.ts'
import { withProgress } from '../progress.ts'

interface Flags extends CommonFlags {
  since?: string
  fix?: boolean
  dryRun?: boolean
  format?: keyof typeof FORMATS
}

/** `plan` is set with `--fix` or `--dry-run`. */
type Format = (drift: Drift, project: Project, plan: FixPlan | undefined, flags: Flags) => string

const FORMATS = {
  text(drift, project, plan, flags) {
    const closing = [summarizeDrift(drift), ...describeFixes(drift, plan, flags), ...drift.notes].map(oneLine)
    const diffs = plan && flags.dryRun ? plan.changes.map(formatChange) : []
    const findings = diffs.length > 0 ? diffs : formatDrift(drift, project.files, paint)
    const text = [...findings, closing.join('\n')].join('\n\n')
    const limit = resultLimit(flags)?.bytes ?? Infinity
    return Buffer.byteLength(text) > limit ? formatDriftList(drift, false, limit) : text
  },
  json: (drift, _, plan) =>
    JSON.stringify(
      {
        ...toPublicFindings(drift),
        ...(plan && { fixed: toPublicFindings({ mentions: plan.fixed, outdated: [] }).mentions }),
        notes: drift.notes,
      },
      null,
      2,
    ),
  markdown: (drift) => formatDriftList(drift, true, COMMENT_BYTES),
  github: (drift, { root }) =>
    [...formatGithub(toDiagnostics(drift), root), summarizeDrift(drift), ...drift.notes.map(oneLine)].join('\n'),
  sarif(drift, { root }) {
    for (const note of drift.notes) process.stderr.write(`contextia: ${oneLine(note)}\n`)
    return formatSarif(
      toDiagnostics(drift),
      root,
      DRIFT_RULES,
      () => '"npx contextia drift" shows each place. Put <!-- contextia-ignore --> on a line that is right as it is.',
    )
  },
} satisfies Record<string, Format>

export function run(written: string[], flags: Flags): void {
  const { project: first, compiler } = openProjectToChange(flags, flags.fix === true && !flags.dryRun)
  const paths =
    written.length > 0
      ? findDocumentPaths(
          first,
          written.map((path) => toProjectPath(first.root, path)),
        )
      : undefined
  if (flags.since?.trim() === '') throw new ContextiaError('--since needs a branch, tag or commit.')
  const search = (project: Project) =>
    withProgress((onProgress) =>
      findDrift(project, { paths, onProgress, past: flags.since ? loadPast(project, flags.since) : undefined }),
    )

  let [project, drift] = [first, search(first)]
  const plan = flags.fix || flags.dryRun ? planFixes(project, drift.mentions) : undefined
  if (plan?.changes.length && !flags.dryRun) {
    applyAll(project, plan.changes)
    project = compiler.load()
    drift = search(project)
  }
  print(FORMATS[flags.format ?? (flags.json ? 'json' : 'text')](drift, project, plan, flags))
  if (drift.mentions.length + drift.outdated.length > 0) process.exitCode = 1
}

function formatChange({ file, before, after }: FixPlan['changes'][number]): string {
  const lines = printDiff(decode(before!)!.trimEnd(), decode(after!)!.trimEnd()).filter((line) => /^[+-]/.test(line))
  return `${paint.bold(`File ${oneLine(file)}`)}\n${textStyle(paint).diff(lines.map(oneLine))}`
}

function describeFixes({ mentions }: Drift, plan: FixPlan | undefined, { dryRun }: Flags): string[] {
  if (plan) {
    const count = `${plural(plan.fixed.length, 'finding')} in ${plural(plan.changes.length, 'file')}`
    return [dryRun ? `--fix would mend ${count}.` : `That is what is left, after mending ${count}.`]
  }
  const fixable = mentions.filter(isFixable).length
  return [
    ...(fixable > 0 ? [`--fix mends ${fixable} of them, and --dry-run shows how.`] : []),
    ...(mentions.length > fixable ? ['If a line is right as it is, put <!-- contextia-ignore --> on it.'] : []),
  ]
}
