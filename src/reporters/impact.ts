// Formats the result of `impact` for a terminal or a pull request, within a size limit.
import type {
  ChangedFile,
  ChangedLink,
  ChangedSection,
  Impact,
  LinkingCode,
  Orphan,
  Untested,
} from '../features/impact/types.ts'
import { groupBy } from '../model/maps.ts'
import { listSome, oneLine, plural } from '../model/wording.ts'
import { listFindings } from './drift.ts'
import { codeBlock, codeSpan } from './markdown.ts'
import { type Colors, PLAIN } from './terminal.ts'

export interface Style {
  heading(level: number, text: string): string
  /** Escapes text that comes from the user's files. */
  quote: (text: string) => string
  diff(lines: string[]): string
  /** Collapses a long text, where the format can. `label` is not escaped, so it must not hold the user's text. */
  fold(label: string, text: string): string
}

/** The `|` before each line of a diff keeps GitHub Actions from running that line as a command. */
export const textStyle = (paint: Colors = PLAIN): Style => ({
  heading: (level, text) => paint.bold(level === 2 ? `${text}:` : text),
  quote: oneLine,
  fold: (_, text) => text,
  diff: (lines) =>
    lines
      .map((line) => `  | ${(line[0] === '+' ? paint.green : line[0] === '-' ? paint.red : paint.dim)(line)}`.trimEnd())
      .join('\n'),
})

const MAX_UNFOLDED_LINES = 14
const MAX_PLACES_IN_FILE = 4

export const MARKDOWN_STYLE: Style = {
  heading: (level, text) => `${'#'.repeat(level + 1)} ${text}`,
  quote: codeSpan,
  fold: (label, text) =>
    text.split('\n').length > MAX_UNFOLDED_LINES
      ? `<details><summary>${label}</summary>\n\n${text}\n\n</details>`
      : text,
  diff: (lines) => codeBlock(lines.map((line) => line.replace(/^\s(?=\s*::)/, '·')).join('\n'), 'diff'),
}

/** GitHub takes 65,536 characters in a comment. This leaves room for what a workflow puts around it. */
export const COMMENT_BYTES = 64_000

/** The most sections, entries in a list, lines in a diff, and characters in a line that are shown. */
type Limits = [sections: number, entries: number, diffLines: number, lineLength: number]

/** Tried in order until the text fits. */
const LIMITS: Limits[] = [
  [Infinity, Infinity, Infinity, Infinity],
  [Infinity, 100, 60, 2000],
  [100, 40, 30, 1000],
  [60, 20, 16, 600],
  [40, 10, 10, 400],
  [20, 8, 8, 300],
  [8, 5, 6, 200],
  [3, 3, 4, 100],
  [0, 0, 0, 0],
]

export function formatImpact(impact: Impact, style: Style, maxBytes = Infinity): string {
  let text = ''
  for (const limits of LIMITS) {
    text = print(impact, style, limits)
    if (limits !== LIMITS[0])
      text += `\n\nShortened to fit. ${style.quote('contextia impact --format json')} gives all.`
    if (Buffer.byteLength(text) <= maxBytes) break
  }
  return text
}

const TOUCHED: Record<LinkingCode['touched'], string> = {
  nothing: 'not touched',
  file: 'not touched, but its file is',
  code: 'changed too',
}

function print(impact: Impact, style: Style, [maxSections, maxEntries, maxDiffLines, maxLength]: Limits): string {
  const { base, drift, orphaned, untested, sections, code, links, lost, unreviewed, notes } = impact
  const { quote } = style
  const quoteSome = (values: string[]) => listSome(values.map(quote), maxEntries)
  const list = (entries: string[], max = maxEntries, indent = '') =>
    [...entries.slice(0, max), ...(entries.length > max ? [`… and ${entries.length - max} more`] : [])]
      .map((entry) => `${indent}- ${entry}`)
      .join('\n')
  const chapter = (title: string, blocks: string[]) =>
    blocks.some(Boolean) ? [style.heading(2, title), ...blocks] : []
  const place = ({ file, line }: { file: string; line: number }) => quote(`${file}:${line}`)

  function printSection({ target, was, change, diff, code: linking, paths, ...at }: ChangedSection): string[] {
    const lines = diff.slice(0, maxDiffLines).map((line) => {
      const plain = line.split('\t').map(oneLine).join('\t')
      return plain.length > maxLength ? `${[...plain].slice(0, maxLength).join('')} […]` : plain
    })
    const cut = diff.length > lines.length ? [`… ${plural(diff.length - lines.length, 'more line')}`] : []
    const groups = groupBy(linking, ({ file, tag, touched }) => `${touched} ${tag === 'test'} ${file}`)
    const entries = Array.from(groups.values(), (group) => printLinking(group, target))
    const places = [list(entries), paths.length > 0 && `- by its paths: ${quoteSome(paths)}`].filter(Boolean).join('\n')
    const untouched = linking.filter(({ touched }) => touched !== 'code').length
    return [
      style.heading(3, `${quote(target)}, ${was ? `renamed from ${quote(was)}` : change} (${place(at)})`),
      diff.length > 0 ? style.fold(`The diff, of ${plural(diff.length, 'line')}`, style.diff([...lines, ...cut])) : '',
      places
        ? style.fold(`${plural(linking.length, 'link')}, ${untouched} not touched`, places)
        : was
          ? ''
          : 'No code links it.',
    ]
  }

  /** The links in one file. */
  function printLinking(group: LinkingCode[], target: string): string {
    const { tag, touched } = group[0]!
    const places = group.map((link, index) =>
      [index === 0 ? place(link) : `line ${link.line}`, link.symbol && quote(link.symbol)].filter(Boolean).join(' '),
    )
    const others = [...new Set(group.map((link) => link.target))].filter((linked) => linked !== target)
    const notes = [TOUCHED[touched], ...(others.length > 0 ? [`links ${listSome(others.map(quote), 2)}`] : [])]
    return `${tag === 'test' ? 'test ' : ''}${listSome(places, MAX_PLACES_IN_FILE)} (${notes.join('; ')})`
  }

  function printFile({ file, was, change, targets, pieces }: ChangedFile): string {
    const note = was ? ` (moved from ${quote(was)})` : change === 'changed' ? '' : ` (${change})`
    const unlinked = pieces.flatMap((piece) => (piece.targets.length === 0 ? piece.symbol! : []))
    const inner = pieces
      .filter((piece) => piece.targets.length > 0)
      .map(
        (piece) =>
          `${piece.symbol ? `${quote(piece.symbol)}, ` : ''}${piece.change === 'removed' ? 'removed' : `line ${piece.line}`}: ${quoteSome(piece.targets)}`,
      )
    if (unlinked.length > 0) inner.push(`no link: ${listSome(unlinked.map(quote))}`)
    return [quote(file) + note + (targets.length > 0 ? `: ${quoteSome(targets)}` : ''), list(inner, maxEntries, '  ')]
      .filter(Boolean)
      .join('\n')
  }

  /** Removed files that had the same rules share one line. */
  const printFiles = (files: ChangedFile[]) =>
    Array.from(groupBy(files, (one) => (one.change === 'removed' ? one.targets.join() : one)).values(), (group) =>
      group.length === 1
        ? printFile(group[0]!)
        : `${listSome(
            group.map(({ file }) => quote(file)),
            MAX_PLACES_IN_FILE - 1,
          )} (removed): ${quoteSome(group[0]!.targets)}`,
    )

  const printLink = (link: ChangedLink) =>
    `${place(link)}${link.symbol ? ` ${quote(link.symbol)}` : ''}: ${quote(link.target)}`
  /** Many links to one target, as when a folder is deleted, share one line. */
  const printLinks = (changed: ChangedLink[]) => {
    const entries = [...groupBy(changed, ({ target }) => target)].flatMap(([target, group]) =>
      group.length > MAX_PLACES_IN_FILE
        ? `${listSome(group.map(place), MAX_PLACES_IN_FILE - 1)}: ${quote(target)}`
        : group.map(printLink),
    )
    return [style.fold(plural(changed.length, 'link'), list(entries))]
  }
  const isGoverned = ({ targets, pieces }: ChangedFile) =>
    [targets, ...pieces.map((piece) => piece.targets)].flat().length > 0
  const governed = code.filter(isGoverned)
  const ungoverned = code.filter((file) => !isGoverned(file) && file.change !== 'removed').map(({ file }) => file)
  const losses = groupBy(lost, ({ artifacts }) => artifacts.join('\0')).values()
  const printOrphan = ({ target, code: files, ...at }: Orphan) =>
    `${quote(target)} (${place(at)}), linked from ${listSome(files.map(quote), MAX_PLACES_IN_FILE)}`
  const printUntested = ({ target, tests, ...at }: Untested) =>
    `${quote(target)} (${place(at)}), was tested in ${listSome(tests.map(quote), MAX_PLACES_IN_FILE)}`
  const chapters = [
    ...chapter('Documents that are now wrong', [list(listFindings(drift, quote, MAX_PLACES_IN_FILE))]),
    ...chapter('Documents that lost their code, and were not edited', [list(orphaned.map(printOrphan))]),
    ...chapter('Requirements that lost their last test', [list(untested.map(printUntested))]),
    ...chapter('Links that lead nowhere', printLinks(links.broken)),
    ...chapter('Files that lost an artifact', [
      list(
        Array.from(losses, (group) => `${quoteSome(group.map(({ file }) => file))}: ${quoteSome(group[0]!.artifacts)}`),
      ),
    ]),
    ...chapter('Changed sections, and the code that links them', [
      ...sections.slice(0, maxSections).flatMap(printSection),
      sections.length > maxSections ? `… and ${plural(sections.length - maxSections, 'more section')}` : '',
    ]),
    ...chapter('Changed code, and what governs it', [
      style.fold(plural(governed.length, 'file'), list(printFiles(governed), maxEntries * 3)),
      ungoverned.length > 0 ? `No link covers the changes in ${quoteSome(ungoverned)}.` : '',
    ]),
    ...chapter('Links removed', printLinks(links.removed)),
    ...chapter('Links added', printLinks(links.added)),
  ]
  const unwatched = `Not watched until ${quote('contextia review')} is run: ${plural(unreviewed.length, 'linked target')}, ${listSome(unreviewed.map(quote), Math.min(maxEntries, 8))}.`
  return [
    style.heading(
      1,
      `What this branch does to the links, since ${quote(base.ref)} at ${quote(base.commit.slice(0, 8))}`,
    ),
    chapters.length > 0 ? summarize(impact) : 'It changes no rule, code or link.',
    ...chapters,
    unreviewed.length > 0 ? unwatched : '',
    ...notes.map(quote),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function summarize({ drift, orphaned, untested, sections, code, links, lost }: Impact): string {
  const { added, removed, broken } = links
  const untouched = sections.filter((section) => section.code.some(({ touched }) => touched !== 'code')).length
  const countFiles = (places: { file: string }[]) => plural(new Set(places.map(({ file }) => file)).size, 'document')
  const wrong = [...drift.mentions, ...drift.outdated]
  return [
    ...(wrong.length > 0 ? [`Now wrong: ${countFiles(wrong)}.`] : []),
    ...(orphaned.length > 0 ? [`Left without code: ${countFiles(orphaned)}.`] : []),
    ...(untested.length > 0 ? [`Left without a test: ${plural(untested.length, 'requirement')}.`] : []),
    `Changed: ${plural(sections.length, 'section')}${untouched > 0 ? ` (${untouched} with code that is not touched)` : ''} and ${plural(code.length, 'file')} of code.`,
    `Links: ${added.length} added, ${removed.length} removed, ${broken.length} broken.`,
    ...(lost.length > 0 ? [`${plural(lost.length, 'file')} lost an artifact.`] : []),
  ].join(' ')
}
