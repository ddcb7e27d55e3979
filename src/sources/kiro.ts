// Kiro: each feature's requirements, and the steering files.
import type { Token } from 'markdown-it'
import type { Artifact, Heading, Section, Span } from '../model/artifact.ts'
import { groupBy } from '../model/maps.ts'
import { parseBlocks } from '../parse/blocks.ts'
import { asText } from '../parse/values.ts'
import { definePreset, hyphenate, pathInSource, type PresetFile, readLooseGlobs } from './preset.ts'

const REQUIREMENTS = /^specs\/(.+)\/requirements\.md$/i
const STEERING = /^steering\/(?!(?:.*\/)?readme\.md$)(.+)\.md$/i

export const kiroPreset = definePreset(
  { usualPaths: ['.kiro'], relate: separateIds },
  { files: REQUIREMENTS, type: 'spec', id: hyphenate, fallbackTitle: ({ id }) => id, finish: finishSpec },
  {
    files: STEERING,
    type: 'norm',
    id: hyphenate,
    fields: {
      inclusion: (norm, field) => norm.custom.push(['inclusion', asText(field)]),
      file_match_pattern: readLooseGlobs,
    },
    finish: applyInclusion,
  },
)

/** A steering file that is named like a spec gets the ID `steering/NAME`. */
function separateIds(places: PresetFile[]): PresetFile[] {
  const nameBy = (pattern: RegExp, { source, file }: PresetFile) =>
    hyphenate(pattern.exec(pathInSource(source, file))?.[1] ?? '')
  const specs = new Set(places.map((place) => nameBy(REQUIREMENTS, place).toLowerCase()))
  return places.map((place) => {
    const name = nameBy(STEERING, place)
    return name && specs.has(name.toLowerCase()) ? { ...place, known: { id: `steering/${name}` } } : place
  })
}

/**
 * Applies a steering file's `inclusion`, which defaults to `always`. A file that is `manual` or `auto` gets into a
 * bundle only through a link.
 */
function applyInclusion(norm: Artifact): void {
  const inclusion = norm.custom.pop()?.[1].toLowerCase() ?? 'always'
  norm.always = inclusion === 'always' && !norm.damaged
  if (inclusion !== 'filematch') norm.paths = []
}

function finishSpec(spec: Artifact): void {
  // Kiro gives every spec this title.
  if (/^requirements( document)?$/i.test(spec.title)) spec.title = `${spec.title}: ${spec.id}`
  const tokens = parseBlocks(spec.body)
  const numbers = numberHeadings(spec.outline.headings)
  const criteria = [
    ...findNumberedParagraphs(tokens),
    ...spec.outline.headings.flatMap((heading) => findListedCriteria(heading, numbers, spec, tokens)),
  ]
  const taken = new Set(spec.outline.sections.map(({ label }) => label))
  for (const criterion of criteria) {
    if (!taken.has(criterion.label)) spec.outline.sections.push(criterion)
    taken.add(criterion.label)
  }
}

const toSection = (label: string, span: Span): Section => ({ kind: 'item', name: label, label, span })

/** "Requirement 2", "Yêu cầu 2: Payment", "Exigence n° 2", "要件2" or "2. Payment". */
const NUMBERED_HEADING = /^[^\p{L}\d]*((?:[\p{L}\p{M}°.'’]+[ -]){0,3}[\p{L}\p{M}°]*)[#:]? ?(\d+(?:\.\d+)*)(?![a-z\d])/iu

/**
 * Maps each requirement's heading to its number. A heading with several words before the number may be any title, such
 * as "Move to Vue 3", so it counts only if those words are the commonest start of the document's numbered headings.
 */
function numberHeadings(headings: Heading[]): Map<Heading, string> {
  const numbered = headings.flatMap((heading) => {
    const [, words = '', number] = NUMBERED_HEADING.exec(heading.text.normalize('NFKC')) ?? []
    return number && heading.level > 1 ? { heading, number, words: words.trim().toLowerCase() } : []
  })
  const [usual] = [...groupBy(numbered, ({ words }) => words)].sort(([, a], [, b]) => b.length - a.length)
  const requirements = numbered.filter(({ words }) => !words.includes(' ') || words === usual![0])
  return new Map(requirements.map(({ heading, number }) => [heading, number]))
}

/** The fourth item of the numbered list under requirement 2 is `2.4`. */
function findListedCriteria(
  heading: Heading,
  numbers: Map<Heading, string>,
  { outline }: Artifact,
  tokens: Token[],
): Section[] {
  const { span } = heading
  const requirement = numbers.get(heading)
  if (!requirement) return []
  const inner = outline.headings.filter((other) => other.span[0] > span[0] && other.span[0] < span[1])
  // A numbered heading above numbered headings only groups requirements.
  if (inner.some((other) => numbers.has(other))) return []
  const [start, end] = inner.find((other) => /acceptance criteria/i.test(other.text))?.span ?? span

  const sections: Section[] = []
  let number = 0
  for (const token of tokens.filter(({ map }) => map && map[0] >= start && map[0] < end)) {
    // As when it is rendered, a list counts on from its first number.
    if (token.type === 'ordered_list_open' && token.level === 0) number = Number(token.attrGet('start') ?? 1)
    if (token.type === 'list_item_open' && token.level === 1 && token.info) {
      sections.push(toSection(`${requirement}.${number++}`, token.map!))
    }
  }
  return sections
}

/** Criteria that spell out their whole number, as in "2.4 WHEN…". Several may share a paragraph. */
function findNumberedParagraphs(tokens: Token[]): Section[] {
  return tokens.flatMap(({ type, map, content }, index) => {
    if (type !== 'inline' || tokens[index - 1]?.type !== 'paragraph_open') return []
    const starts = content.split('\n').flatMap((line, offset) => {
      const label = /^\s*\**(\d+\.\d+)[.:*]*\s/.exec(line)?.[1]
      return label ? { label, line: map![0] + offset } : []
    })
    if (starts[0]?.line !== map![0]) return []
    return starts.map(({ label, line }, at) => toSection(label, [line, starts[at + 1]?.line ?? map![1]]))
  })
}
