import { findFiles } from '../../features/lookup.ts'
import { sourceFilesOf } from '../../features/suggest/source-files.ts'
import { type Suggestion, suggestLinks } from '../../features/suggest/suggest.ts'
import { writeComments, writeConfig, type WriteResult } from '../../features/suggest/write.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { ContextiaError } from '../../model/error.ts'
import { groupBy } from '../../model/maps.ts'
import { oneLine, plural } from '../../model/wording.ts'
import { WRITE_SCORE } from '../../rank/link-scores.ts'
import { printLink } from '../../workspace/config-editor.ts'
import type { Project } from '../../workspace/project.ts'
import { type CommonFlags, openProjectToChange, paint, report, toProjectPath } from '../io.ts'
import { withProgress } from '../progress.ts'

interface Flags extends CommonFlags {
  limit: number
  minScore?: number
  write?: 'comments' | 'config'
  dryRun?: boolean
}

/** When no path is named, weaker suggestions are not printed, since they would bury the good ones. A guess. */
const MIN_PRINTED_SCORE = 0.1

export function run(paths: string[], flags: Flags): void {
  const { project } = openProjectToChange(flags, flags.write !== undefined && !flags.dryRun)
  const { limit, dryRun = false } = flags
  const isWriting = flags.write !== undefined || dryRun
  const minScore = flags.minScore ?? (isWriting ? WRITE_SCORE : undefined)
  const files = paths.length > 0 ? selectFiles(project, paths) : undefined
  const suggestions = withProgress(
    (onProgress) => suggestLinks(project, { files, limit, minScore, onProgress }),
    'Matching files',
  )
  if (!isWriting) {
    const isWorthReading = ({ score }: Suggestion) => files !== undefined || score >= (minScore ?? MIN_PRINTED_SCORE)
    const printed = suggestions.filter(isWorthReading).sort((a, b) => b.score - a.score)
    const hidden = suggestions.length - printed.length
    const rest =
      hidden > 0
        ? [`${plural(hidden, 'suggestion')} under ${MIN_PRINTED_SCORE} not shown. Name a path to see them.`]
        : []
    return report(flags, { suggestions: suggestions.map(toJson) }, () =>
      [...list(printed), ...rest, advise(printed, minScore)].join('\n'),
    )
  }

  const result = (flags.write === 'config' ? writeConfig : writeComments)(project, suggestions, dryRun)
  const { inComments, inConfig, ...rest } = result
  const linked = new Set([...inComments, ...inConfig])
  const written = suggestions.filter((suggestion) => linked.has(suggestion))
  report(flags, { suggestions: written.map(toJson), ...rest }, () =>
    [...list(written), ...conclude(result, dryRun, minScore!)].join('\n'),
  )
}

/** A folder stands for its source files. A file that is named may be of any kind. */
function selectFiles(project: Project, paths: string[]): string[] {
  const sources = new Set(sourceFilesOf(project))
  return paths.flatMap((written) => {
    const path = toProjectPath(project.root, written).normalize()
    const files = findFiles(project, path)
    if (files[0] !== path) return files.filter((file) => sources.has(file))
    if (project.graph.documents.has(path)) return files
    throw new ContextiaError(`${oneLine(written)} is not among the project's files: it is missing, empty or ignored.`)
  })
}

function toJson({ file, target, score, reasons }: Suggestion) {
  return { file, target, score, reasons }
}

const countFiles = (suggestions: Suggestion[]): string =>
  plural(new Set(suggestions.map(({ file }) => file)).size, 'file')

const list = (suggestions: Suggestion[]): string[] =>
  [...groupBy(suggestions, ({ file }) => file)].flatMap(([file, forFile]) => [
    // No line starts with the user's text, which GitHub Actions could run as a command even if it is indented.
    paint.bold(`File ${oneLine(file)}`),
    ...forFile.flatMap(({ target, score, reasons }) => [
      `  ${score.toFixed(3)}  ${oneLine(target)}`,
      ...reasons.map((reason) => paint.dim(`         ${oneLine(reason)}`)),
    ]),
    '',
  ])

function advise(suggestions: Suggestion[], minScore = WRITE_SCORE): string {
  if (suggestions.length === 0) return 'Nothing to suggest.'
  const sure = suggestions.filter(({ score }) => score >= minScore)
  const start = `Suggestions for ${countFiles(suggestions)}.`
  if (sure.length === 0)
    return `${start} None scores ${minScore}; --write with a lower --min-score adds those that you agree with.`
  return `${start} --write adds the ${plural(sure.length, 'link')} with a score of ${minScore} or more. A score is for the document, so check the section.`
}

function conclude(
  { inComments, inConfig, skipped, links = [] }: WriteResult,
  isDryRun: boolean,
  minScore: number,
): string[] {
  const linked = new Set(inConfig.map(({ file }) => file))
  const added = (suggestions: Suggestion[], where: string) =>
    suggestions.length > 0 ? [`${isDryRun ? 'Would add' : 'Added'} ${plural(suggestions.length, 'link')} ${where}`] : []
  const done = [
    ...added(inComments, `to ${countFiles(inComments)}.`),
    ...added(inConfig, `for ${countFiles(inConfig)} to ${CONFIG_FILE}:`),
  ]
  const nothing = skipped.length > 0 ? 'Nothing was added.' : `Nothing to add with a score of ${minScore} or more.`
  return [
    ...skipped.map(({ file, reason }) =>
      linked.has(file)
        ? oneLine(`No comment in ${file}, so its link goes in the config: ${reason}`)
        : paint.yellow(oneLine(`Skipped ${file}: ${reason}`)),
    ),
    ...(done.length > 0 ? done : [nothing]),
    ...links.map((entry) => `  - ${oneLine(printLink(entry))}`),
  ]
}
