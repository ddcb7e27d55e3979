// The list that ends an answer: the sections that ranked next, by document. A reader picks well from their titles.
import type { Artifact } from '../model/artifact.ts'
import { getOrCreate } from '../model/maps.ts'
import { overlaps } from '../model/spans.ts'
import { oneLine } from '../model/wording.ts'
import { holds } from './item.ts'
import type { Listing } from './listing.ts'
import type { RenderCache } from './render-cache.ts'
import type { RuleHit, TitledHit } from './search-hits.ts'
import type { Item } from './types.ts'

const HEADING = 'Further sections, with their lines'
/** In characters. A guess. */
const MAX_TITLE_LENGTH = 80

/** As many of the hits that `items` don't hold as fit in `maxSize`. `hits` are best first. */
export function listFurther(
  hits: (TitledHit | RuleHit)[],
  items: Item[],
  maxSize: number,
  renderCache: RenderCache,
): Listing {
  const { count } = renderCache
  const given = new Map(items.map(({ artifact, rendering }) => [artifact, rendering.spans]))
  function isGiven(hit: TitledHit | RuleHit): boolean {
    const spans = given.get(hit.artifact)
    if (!spans) return false
    const text = renderCache.artifactTextOf(hit.artifact)
    return ('parts' in hit ? hit.parts : [hit.span]).every((span) => holds(spans, { span }, text))
  }

  const byDocument = new Map<Artifact, TitledHit[]>()
  const missing = hits.filter((hit) => !isGiven(hit))
  if (missing.length === 0) return { heading: HEADING, entries: [] }
  const total = new Set(missing.map(({ artifact }) => artifact)).size
  let size = count(`## ${HEADING}\n\n`) + count(`- … ${total} more\n\n`)
  for (const hit of missing) {
    const listed = byDocument.get(hit.artifact)
    if (listed?.some(({ span }) => overlaps(span, hit.span))) continue
    size += count(` ${describeSection(hit)};`) + (listed ? 0 : count(`- ${hit.artifact.file}:`))
    if (size > maxSize && byDocument.size > 0) break
    getOrCreate(byDocument, hit.artifact, () => []).push(hit)
  }
  const entries = [...byDocument].map(([{ file }, listed]) =>
    oneLine(
      `- ${file}: ${listed
        .sort((a, b) => a.span[0] - b.span[0])
        .map(describeSection)
        .join('; ')}`,
    ),
  )
  return { heading: HEADING, entries, total }
}

function describeSection({ artifact: { bodyLine }, title, span }: TitledHit): string {
  const characters = [...title]
  const shown = characters.length > MAX_TITLE_LENGTH ? `${characters.slice(0, MAX_TITLE_LENGTH).join('')}…` : title
  return `${shown} ${bodyLine + span[0]}-${bodyLine + span[1] - 1}`
}
