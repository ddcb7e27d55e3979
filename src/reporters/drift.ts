// What `drift` has found, for a terminal, a pull request, a CI service or a program.
import type { Drift } from '../features/drift/drift.ts'
import { describeOutdated, type Findings } from '../features/drift/known.ts'
import {
  defineRule,
  diagnose,
  type Diagnostic,
  formatPlace,
  placeIn,
  type Place,
  rangeIn,
  type Rule,
} from '../model/diagnostic.ts'
import { groupBy, memoize } from '../model/maps.ts'
import { type Commit, type DeadMention, MENTION_KINDS, type MentionKind } from '../model/mention.ts'
import { listSome, oneLine, plural } from '../model/wording.ts'
import { type Files, readText } from '../workspace/files.ts'
import { createFramer, type Framer } from './frame.ts'
import { codeSpan } from './markdown.ts'
import { type Colors, formatGroup, PLAIN } from './terminal.ts'

const DEAD: Record<MentionKind, Rule> = {
  link: defineRule('dead-link', 'error', 'A link leads to no file or heading'),
  path: defineRule('dead-path', 'error', 'A document names a file or folder that no longer exists'),
  import: defineRule('dead-import', 'error', "An example imports what the project's package does not export"),
  command: defineRule('dead-command', 'error', 'A document names a script or target that no longer exists'),
  identifier: defineRule(
    'dead-identifier',
    'error',
    'A document names an identifier, flag or variable that no longer exists',
  ),
}
const OUTDATED = defineRule(
  'outdated-value',
  'error',
  'A section states a value that the branch has changed in the code',
)
export const DRIFT_RULES = [...Object.values(DEAD), OUTDATED]

const shortId = ({ id }: Commit): string => id.slice(0, 8)

export const toDiagnostics = ({ mentions, outdated }: Findings): Diagnostic[] => [
  ...mentions.map(({ kind, text, message, removedIn, now, edits, ...at }) =>
    diagnose(DEAD[kind], rangeIn(at.file, at, text), {
      target: { name: text },
      message: removedIn ? `${message}, since ${shortId(removedIn)}` : message,
      ...(now && {
        fixes: [
          {
            title: `Change to ${edits?.[0]?.to ?? now}`,
            edits: edits ?? [{ ...placeIn(at.file, at), from: text, to: now }],
          },
        ],
      }),
    }),
  ),
  ...outdated.map((value) =>
    diagnose(OUTDATED, rangeIn(value.file, value, value.text), {
      ...{ target: { name: value.target }, message: describeOutdated(value) },
      related: [placeIn(value.code.file, { line: value.code.line, column: 1 })],
    }),
  ),
]

export const formatLineOf = (finding: Diagnostic): string => oneLine(`${formatPlace(finding)} ${finding.message}`)

/**
 * The findings that one commit has caused, or those with no commit. `findings` has one list of places for each message.
 */
interface Cause {
  commit: Commit | undefined
  title: string
  findings: Diagnostic[][]
}

/**
 * Groups the findings by commit. Groups with a dead link or path come first, then by `MENTION_KINDS`, then larger
 * before smaller.
 */
function groupByCause({ mentions, outdated }: Findings): Cause[] {
  const rankOf = ({ kind }: DeadMention) => MENTION_KINDS.indexOf(kind)
  const byMessage = (diagnostics: Diagnostic[]) => [...groupBy(diagnostics, ({ message }) => message).values()]
  const causes = [
    ...groupBy(
      mentions.toSorted((a, b) => rankOf(a) - rankOf(b)),
      ({ removedIn }) => removedIn?.id,
    ).values(),
  ]
    .sort((a, b) => Math.max(1, rankOf(a[0]!)) - Math.max(1, rankOf(b[0]!)) || b.length - a.length)
    .map((group): Cause => {
      const findings = byMessage(
        toDiagnostics({ mentions: group.map((one) => ({ ...one, removedIn: undefined })), outdated: [] }),
      )
      return { commit: group[0]!.removedIn, title: 'With no commit to name', findings }
    })
  const values = {
    commit: undefined,
    title: 'Values that the code has changed',
    findings: byMessage(toDiagnostics({ mentions: [], outdated })),
  }
  return [...causes, ...(outdated.length > 0 ? [values] : [])]
}

export function summarizeDrift({ mentions, outdated, documents }: Drift): string {
  const all = [...mentions, ...outdated]
  const read = `Read ${plural(documents, 'document')}`
  if (all.length === 0) return `${read}: nothing is out of date.`
  return `${read}: ${plural(all.length, 'finding')} in ${plural(new Set(all.map(({ file }) => file)).size, 'file')}.`
}

/**
 * Code frames for prose, whose lines are long and may hold other mentions: only the one line, up to its next link or
 * code span.
 */
function createLineFramer(files: Files): Framer {
  const frame = createFramer(files)
  const linesOf = memoize((file: string) => (readText(files, file) ?? '').split('\n'))
  return (range) => {
    const line = linesOf(range.file)[range.line - 1] ?? ''
    const rest = line.slice(range.end.column).replace(/(?<=\s)[`[].*/, '…')
    return frame({ ...range, sourceText: '\n'.repeat(range.line - 1) + line.slice(0, range.end.column) + rest })
  }
}

const MAX_FRAMES = 50
/** A commit that deleted a folder may have a hundred findings, which should not crowd out the other commits. */
const MAX_FRAMES_OF_CAUSE = 10

/** The first findings have a code frame, and the others one line. */
export function formatDrift(drift: Findings, files: Files, paint: Colors = PLAIN): string[] {
  const frame = createLineFramer(files)
  let frames = MAX_FRAMES
  return groupByCause(drift).flatMap(({ commit, title, findings }) => {
    const framed = findings.slice(0, Math.min(frames, MAX_FRAMES_OF_CAUSE))
    frames -= framed.length
    const heading = commit ? `Made wrong by ${shortId(commit)} of ${commit.date}, "${commit.subject}"` : title
    const brief = findings.slice(framed.length).flat().map(formatLineOf)
    return [
      paint.bold(oneLine(`${heading}:`)),
      ...framed.map(([first, ...others]) => formatGroup({ ...first!, ...frame(first!), others }, paint)),
      ...(brief.length > 0 ? [brief.join('\n')] : []),
    ]
  })
}

/** One list entry for each message, with its places. `quote` keeps the user's text from acting as markup. */
export function listFindings(drift: Findings, quote: (text: string) => string, maxPlaces: number): string[] {
  const place = ({ file, line }: Place) => quote(`${file}:${line}`)
  return groupByCause(drift).flatMap(({ commit, findings }) =>
    findings.map(
      (group) =>
        `${listSome([...new Set(group.map(place))], maxPlaces)}: ${quote(group[0]!.message)}${commit ? ` (${shortId(commit)})` : ''}`,
    ),
  )
}

const MAX_PLACES = 50

/** The findings as a list of at most `maxBytes`, for a comment on a pull request or for an agent. */
export function formatDriftList(drift: Drift, asMarkdown: boolean, maxBytes: number): string {
  const quote = asMarkdown ? codeSpan : oneLine
  const opening = [
    ...(asMarkdown ? ['## Documents that are out of date'] : []),
    summarizeDrift(drift),
    ...drift.notes.map(quote),
  ].join('\n\n')
  const entries = listFindings(drift, quote, MAX_PLACES).map((entry) => `- ${entry}\n`)
  const rest = (count: number) => `- … and ${count} more. ${quote('contextia drift --json')} gives all.\n`
  let left = maxBytes - Buffer.byteLength(opening + rest(entries.length)) - 2
  const shown = entries.filter((entry) => (left -= Buffer.byteLength(entry)) >= 0)
  return `${opening}\n\n${shown.join('')}${shown.length < entries.length ? rest(entries.length - shown.length) : ''}`.trimEnd()
}
