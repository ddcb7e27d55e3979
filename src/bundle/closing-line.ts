// The line that ends a bundle which has no room for some items: `[No room for SPEC-1 (specs/a.md), and 2 more…]`.
import type { Artifact } from '../model/artifact.ts'
import { escapeArtifactTags } from './artifact-text.ts'
import type { RenderCache } from './render-cache.ts'
import type { Choice } from './types.ts'

const countOmitted = (count: number): string => `[No room for ${count} more, which index.json names.]\n\n`

/** The room that is always enough for the closing line: that for counting all of the choices, and naming none. */
export const closingSize = (choices: Choice[], renderCache: RenderCache): number =>
  renderCache.count(countOmitted(choices.length))

/** Names as many of the omitted artifacts as fit in `room`, and counts the others. Empty if none is omitted. */
export function nameOmitted(omitted: Artifact[], room: number, renderCache: RenderCache): string {
  if (omitted.length === 0) return ''
  let line = countOmitted(omitted.length)
  for (let named = 1; named <= omitted.length; named++) {
    const names = omitted.slice(0, named).map(({ id, file }) => `${id} (${file})`)
    const others = named < omitted.length ? `, and ${omitted.length - named} more, which index.json names` : ''
    const longer = escapeArtifactTags(`[No room for ${names.join(', ')}${others}.]\n\n`)
    if (renderCache.count(longer) > room) break
    line = longer
  }
  return line
}
