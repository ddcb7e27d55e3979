// Fits a bundle into a hook's answer, without what the conversation already has.
import type { ArtifactText } from '../../bundle/artifact-text.ts'
import { assemble, openWith, textOf } from '../../bundle/bundle.ts'
import { byPosition } from '../../bundle/selection.ts'
import type { Choice, Claim, Item } from '../../bundle/types.ts'
import type { Section } from '../../model/artifact.ts'
import { contains, intersect } from '../../model/spans.ts'
import type { Project } from '../../workspace/project.ts'
import { characterCacheFor } from '../context/live-rendering.ts'
import { keyOf, keysOfLines, linesGiven, WHOLE } from './given.ts'
import type { Answer, Recipient } from './recipient.ts'

export interface Rules extends Answer {
  /**
   * Whether the answer is worth blocking an edit for. It must quote text that is declared for this file, is new to the
   * conversation, and is not marked as out of date.
   */
  hasRules: boolean
}

/**
 * Drops the sections that the conversation has already been given. Sections that did not fit into the first answer
 * about a file were listed there by name. They are offered again only for another file, or when the agent reaches the
 * code that links them.
 */
function withoutGiven(choice: Choice, file: string, keys: Set<string>, text: ArtifactText): Choice[] {
  const { artifact, asked } = choice
  const has = (fact: string) => keys.has(keyOf(artifact, fact))
  const given = linesGiven(artifact, keys)
  if (has(WHOLE) || (asked === 'meta' && (has('meta') || given.length > 0))) return []
  // A hook can't refuse to answer, so a required artifact that is too long is shortened.
  if (given.length === 0 && !has('started')) return [{ ...choice, pin: choice.pin && 'core' }]
  if (asked === 'summary') return []

  const isAnswered = has(`for ${file}`)
  const all: Section = { kind: 'heading', name: '', label: '', span: text.whole }
  const wanted: Claim[] = [
    ...choice.claims.filter(({ by }) => by !== 'link' || !isAnswered),
    ...(asked === 'full' && !isAnswered ? [{ by: 'link' as const, section: all, order: Infinity }] : []),
  ]
  const lacking = text.gaps(given)
  const claims = wanted.flatMap(({ section, ...claim }) =>
    section ? intersect(lacking, [section.span]).map((span) => ({ ...claim, section: { ...section, span } })) : [],
  )
  const sections = claims.map(({ section }) => section).sort(byPosition)
  return claims.length > 0 ? [{ ...choice, pin: undefined, asked: 'sections', sections, claims, isBare: true }] : []
}

/**
 * The keys that record what an item gave: `WHOLE`, `meta` (its title and facts), or for a part its lines, `started` and
 * `for FILE`. An item that was cut to its title or left out gets none, and so is offered again.
 */
function keysOfItem({ artifact, asked, rendering: { depth, spans } }: Item, file: string): string[] {
  if (depth === 'omitted' || (depth === 'meta' && asked !== 'meta')) return []
  if (depth === 'full' || depth === 'meta') return [keyOf(artifact, depth === 'full' ? WHOLE : 'meta')]
  const facts = ['started', `for ${file}`]
  return [...facts.map((fact) => keyOf(artifact, fact)), ...keysOfLines(artifact, spans)]
}

/**
 * The test behind `Rules.hasRules`, for one item. Implicit links, and guides that cover all files by default, do not
 * count.
 */
function givesRules({ artifact, reason, via, rendering }: Item, keys: Set<string>, text: ArtifactText): boolean {
  const isGuideForAll = reason === 'path' && via[0] === '**' && artifact.paths.some(({ isImplied }) => isImplied)
  if (reason === 'mention' || isGuideForAll) return false
  const upToDate = text.parts.filter((part) => !text.marks.some(({ line }) => contains(part, [line, line + 1])))
  return intersect(intersect(upToDate, rendering.spans), text.gaps(linesGiven(artifact, keys))).length > 0
}

export function renderMissingText(
  project: Project,
  { keys, sizeOf }: Recipient,
  file: string,
  all: Choice[],
  budget: number,
): Rules {
  const renderCache = characterCacheFor(project, sizeOf)
  const choices = all.flatMap((choice) => withoutGiven(choice, file, keys, renderCache.artifactTextOf(choice.artifact)))
  if (choices.length === 0) return { text: '', keys: [], hasRules: false }
  const bundle = assemble({ opening: openWith(`What governs ${file}`), choices, budget }, renderCache)
  return {
    text: textOf(bundle),
    keys: bundle.items.flatMap((item) => keysOfItem(item, file)),
    hasRules: bundle.items.some((item) => givesRules(item, keys, renderCache.artifactTextOf(item.artifact))),
  }
}
