// Renders one artifact at one depth, between its `<artifact>` tags.
import { type Artifact, type Section, type Span, UNFOLLOWED_KEYS } from '../model/artifact.ts'
import { getOrCreate, groupBy } from '../model/maps.ts'
import type { Depth } from '../model/output.ts'
import { stemOf } from '../model/paths.ts'
import { contains, mergeSpans, overlaps, spansOf } from '../model/spans.ts'
import { listSome, oneLine } from '../model/wording.ts'
import { type ArtifactText, CUT_MARK, escapeArtifactTags } from './artifact-text.ts'
import { describeLeftOut } from './left-out.ts'
import { type ItemCache, measure, type RenderCache } from './render-cache.ts'
import { openingOf, summaryOf } from './summary.ts'
import type { Choice, ClaimKind, Rendering } from './types.ts'

export const OMITTED: Rendering = {
  depth: 'omitted',
  spans: [],
  leftOutNote: 'none',
  pieces: [],
  size: 0,
  contentId: -1,
}

/** The `via` attribute. It shows no glob, since that could name one file, and several files may share a bundle. */
export function describeVia({ reason, via }: Choice): string {
  if (reason === 'path' || reason === 'annotation') return 'files'
  return via.at(-1) ?? reason
}

/** The text that goes before an item's sections, or stands for an item that has none. */
export function leadOf({ artifact, sections, asked, isBare }: Choice, renderCache: RenderCache): Span[] {
  if (isBare) return []
  const hasLinkedSections = sections.length > 0 && asked !== 'summary'
  if (!hasLinkedSections) return summaryOf(artifact, renderCache)
  return openingOf(artifact, sections, renderCache)
}

/** An item with all that a depth holds. */
export function renderItem(choice: Choice, depth: Choice['asked'], renderCache: RenderCache): Rendering {
  const named = depth === 'sections' || depth === 'summary' ? choice.sections.map(({ span }) => span).join() : ''
  const key = `${depth} ${choice.asked} ${describeVia(choice)} ${choice.note} ${choice.isBare} ${named}`
  const render = () => {
    const spans = {
      meta: () => [],
      summary: () => leadOf(choice, renderCache),
      sections: () => [...leadOf(choice, renderCache), ...spansOf(choice.sections)],
      full: () => [renderCache.artifactTextOf(choice.artifact).whole],
    }[depth]()
    return renderSpans(choice, { depth, spans, leftOutNote: depth === 'sections' ? 'all' : 'none' }, renderCache)
  }
  return hasFocus(choice) ? render() : getOrCreate(cacheOf(choice.artifact, renderCache).renderings, key, render)
}

const hasFocus = ({ claims }: Choice): boolean => claims.some(({ by }) => by !== 'link')

const cacheOf = (artifact: Artifact, { items }: RenderCache): ItemCache =>
  getOrCreate(items, artifact, () => ({ renderings: new Map(), bodies: new Map(), contents: new Map() }))

/** Whether the spans hold all of a section's text. */
export const holds = (spans: Span[], { span }: Pick<Section, 'span'>, text: ArtifactText): boolean =>
  !text.gaps(spans).some((gap) => overlaps(gap, span))

/** An item with just these lines of the body, each under its headings, and with every cut marked. */
export function renderSpans(
  choice: Choice,
  { depth, spans: unmerged, leftOutNote }: Pick<Rendering, 'depth' | 'spans' | 'leftOutNote'>,
  renderCache: RenderCache,
): Rendering {
  const { artifact, isBare } = choice
  const text = renderCache.artifactTextOf(artifact)
  const spans = mergeSpans(unmerged)
  const note = [choice.note, ...describeClaims(choice, spans, text)].filter(Boolean).join(' · ')
  const cache = cacheOf(artifact, renderCache)
  const listed =
    leftOutNote !== 'none' &&
    `${leftOutNote} ${choice.asked} ${choice.claims.map(({ section }) => section?.span).join()}`
  const key = `${depth} ${note} ${listed} ${isBare} ${spans.join()}`

  const body = getOrCreate(cache.bodies, key, () => {
    const shown = depth === 'full' ? spans : text.withParents(spans)
    const printed = text.printWithCuts(shown)
    const described = isBare ? withoutFacts(artifact) : artifact
    // A title that is taken from the first section must not stand above the others, as if they belonged to it.
    const hidesTitle = printed.length > 0 && isTitledByFirstSection(artifact)
    const head = renderHead(hidesTitle ? { ...described, title: artifact.file } : described, note, depth === 'full')
    const gaps = depth === 'full' ? [] : text.gaps(shown)
    const endsInCut = printed.length > 0 && gaps.at(-1)?.[1] === text.whole[1]
    const marks = [endsInCut && CUT_MARK, leftOutNote !== 'none' && describeLeftOut(choice, gaps, leftOutNote)]
      .filter(Boolean)
      .join('\n')
    // A mark right below a table or a list would be read as a part of it.
    const closing = marks ? [`${printed.length > 0 ? '\n' : ''}${marks}\n`] : []
    return {
      spans,
      pieces: [
        ...(head ? [head + (printed.length > 0 ? '\n\n' : '\n')] : []),
        ...printed,
        ...closing,
        '</artifact>\n\n',
      ],
      contentId: getOrCreate(cache.contents, `${depth} ${spans.join()}`, renderCache.nextSerial),
    }
  })
  const pieces = [openWrapper(artifact, depth, describeVia(choice)), ...body.pieces]
  return { ...body, depth, leftOutNote, pieces, size: measure(pieces, renderCache.count) }
}

/** The notes in an item's head that say which sections belong to the place asked about, and which search found. */
function describeClaims(
  { claims, reason, asked, sections: linked }: Choice,
  spans: Span[],
  text: ArtifactText,
): string[] {
  const list = (label: string, sections: Section[], max?: number) =>
    sections.length > 0 ? [`${label}: ${listSome([...new Set(sections.map(({ name }) => `#${name}`))], max)}`] : []
  const claimedBy = (kind: ClaimKind) =>
    claims.flatMap(({ by, section }) => (by === kind && section?.name ? section : []))
  const isDeclared = ({ span }: Section) => asked === 'full' || linked.some((other) => contains(other.span, span))
  const guesses =
    reason === 'search'
      ? []
      : claimedBy('search').filter((section) => !isDeclared(section) && holds(spans, section, text))
  return [...list('at this place', claimedBy('place')), ...list('found by search', guesses, Infinity)]
}

const isTitledByFirstSection = ({ title, outline }: Artifact): boolean =>
  outline.start === 0 && outline.headings[0]?.text === title

const withoutFacts = (artifact: Artifact): Artifact => ({
  ...artifact,
  ...{ summary: undefined, links: [], paths: [], tags: [], triggers: [], custom: [] },
})

const escapeAttribute = (text: string): string =>
  text.replace(/[&"<>\n\r]/g, (char) => ({ '&': '&amp;', '"': '&quot;', '<': '&lt;', '>': '&gt;' })[char] ?? ' ')

function openWrapper({ id, type, status, file }: Artifact, depth: Depth, via: string): string {
  const attribute = (name: string, value: string | undefined) => (value ? ` ${name}="${escapeAttribute(value)}"` : '')
  return `<artifact${attribute('id', id)} type="${type}"${attribute('status', status)} depth="${depth}"${attribute('via', via)}${attribute('source', file)}>\n`
}

export function renderHead(artifact: Artifact, note: string | undefined, withCustom: boolean): string {
  const { title, file, summary, links, paths, tags, triggers } = artifact
  const followed = links.filter(({ key }) => !UNFOLLOWED_KEYS.includes(key))
  const facts: [string, string | undefined][] = [
    ['paths', listSome(paths.flatMap(({ value, isImplied }) => (isImplied && value === '**' ? [] : value)))],
    ...[...groupBy(followed, ({ key }) => key)].map(([key, group]): [string, string] => [
      key,
      listSome(group.map(({ value }) => value)),
    ]),
    ['url', artifact.url],
    ['path', artifact.path?.value],
    ['triggers', listSome(triggers)],
    ['tags', listSome(tags)],
    ['date', artifact.date],
    ['session', artifact.session],
    ['expires', artifact.expires?.value],
    ['verified', artifact.verified?.value],
    ...artifact.custom.filter(([key]) => withCustom || key === 'date'),
  ]
  const line = [note, ...facts.map(([key, value]) => value && `${key}: ${value}`)].filter(Boolean).join(' · ')
  const isTitled = title !== file && (title !== stemOf(file) || artifact.outline.start > 0)
  return escapeArtifactTags([isTitled && `# ${oneLine(title)}`, summary, oneLine(line)].filter(Boolean).join('\n'))
}
