// Which lines of which artifacts a conversation has been given. Each fact is a short text, a key, which the hook stores.
import { createArtifactText, withoutMarks } from '../../bundle/artifact-text.ts'
import type { Graph } from '../../graph/graph.ts'
import type { Artifact, Span } from '../../model/artifact.ts'
import { digest } from '../../model/digest.ts'
import { mergeSpans } from '../../model/spans.ts'

export const WHOLE = 'whole'

/** Names a fact about an artifact as it reads now, so that an edit makes it new again. */
export const keyOf = ({ id, title, status, body }: Artifact, fact: string): string =>
  `${id} ${digest(`${title} ${status} ${body}`)} ${fact}`

export function keysOfLines(artifact: Artifact, spans: Span[]): string[] {
  const prefix = keyOf(artifact, 'lines ')
  return spans.flatMap(([start, end]) => (start < end ? `${prefix}${start}-${end}` : []))
}

export function linesGiven(artifact: Artifact, keys: Set<string>): Span[] {
  if (keys.has(keyOf(artifact, WHOLE))) return [[0, Infinity]]
  const prefix = keyOf(artifact, 'lines ')
  const ranges = [...keys].flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []))
  return mergeSpans(ranges.map((range) => range.split('-').map(Number) as Span))
}

/**
 * The keys of what came another way: in an instruction file, or as the answer of a tool. It counts only if it stands
 * there word for word, since that file may be stale and that answer cut.
 */
export function findGivenIn({ artifacts }: Graph, marked: string): string[] {
  const text = withoutMarks(marked)
  const items = new Map<string, string>()
  for (const [item, source] of text.matchAll(/<artifact [^\n]* source="([^"]*)">\n[^]*?<\/artifact>/g)) {
    items.set(source!, (items.get(source!) ?? '') + item)
  }
  return artifacts.flatMap((artifact) => {
    // `show` prints no wrapper, but names the source on its first line.
    const item = items.get(artifact.file) ?? (text.includes(` · ${artifact.file}\n`) && text)
    if (!item) return []
    const artifactText = createArtifactText(artifact, 0)
    const pieces = [
      ...artifactText.parts,
      ...artifact.outline.sections.flatMap(({ kind, span }) => (kind === 'heading' ? [] : [span])),
    ]
    const held = mergeSpans(pieces.filter((span) => item.includes(artifactText.print([span]).join('').trim())))
    return artifactText.gaps(held).length === 0 ? keyOf(artifact, WHOLE) : keysOfLines(artifact, held)
  })
}
