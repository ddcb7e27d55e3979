// Gives out a bundle's room to the chosen artifacts, in the order that docs/reference/output.md describes.
import { spansOf } from '../model/spans.ts'
import { escapeArtifactTags } from './artifact-text.ts'
import { holds, leadOf, OMITTED, renderItem } from './item.ts'
import type { RenderCache } from './render-cache.ts'
import { createRoom, type Room, type Slot } from './room.ts'
import type { Choice, Claim, Claimant, Rendering } from './types.ts'

export interface Fitted {
  /** One for each choice, in their order. */
  renderings: Rendering[]
  /** The line about those omitted. */
  closing: string
  size: number
  /** Which of the choices are required but have no room. If any are, the rest means nothing. */
  overflow: number[]
}

/** Of the room that the place asked about leaves, what search may take before anything that is only linked. */
const SEARCH_SHARE = 1 / 2

/** Of that same room, the most that conventions take. Measured on the cases in bench/score/README.md. */
const CONVENTION_SHARE = { alone: 0.8, besideSpecs: 0.3 }

/** Implicit links get what the declared ones leave. If those are too long to come whole anyway, they get this much. A guess. */
const MENTION_SHARE = 1 / 4

/** What is held back from the last linked sections, so that the items before them can name their other headings. */
const REST_SHARE = 1 / 10

const countOmitted = (count: number): string => `[No room for ${count} more, which index.json names.]\n\n`

/** The most that the closing line needs. */
export const closingSize = (choices: Choice[], renderCache: RenderCache): number =>
  renderCache.count(countOmitted(choices.length))

/**
 * `choices` come in priority order. Once all are named, `reserve` is kept free for what follows them.
 *
 * @spec SPEC-BUDGET#fitting
 */
export function fit(choices: Choice[], size: number, reserve: number, renderCache: RenderCache): Fitted {
  if (!choices.some((choice) => isRanked(choice) || choice.claims.some(isByRank))) {
    const whole = choices.map((choice) => renderItem(choice, choice.asked, renderCache))
    const needed = whole.reduce((sum, rendering) => sum + rendering.size, 0)
    if (needed <= size - reserve) return { renderings: whole, closing: '', size: needed, overflow: [] }
  }
  return shorten(choices, size, reserve, renderCache)
}

/** Only what ranks high enough of it is given, and it need not be named: a find of search, or a document of conventions. */
export const isRanked = ({ reason, isBare, asked, sections }: Choice): boolean =>
  reason === 'search' || (isBare === true && asked === 'sections' && sections.length === 0)

/** A spec's requirement that matches a request is needed far more often than one more convention or title. */
export const hasFoundSpecs = (choices: Choice[]): boolean =>
  choices.some(({ artifact, claims }) => artifact.type === 'spec' && claims.some(({ by }) => by === 'search'))

const isByRank = ({ by }: Claim): boolean => by === 'search' || by === 'convention'

const isOmitted = ({ rendering }: Slot): boolean => rendering === OMITTED

function shorten(choices: Choice[], size: number, reserve: number, renderCache: RenderCache): Fitted {
  const slots = choices.map((choice): Slot => ({ choice, rendering: OMITTED }))
  const room = createRoom(size, renderCache)
  const declared = slots.filter(({ choice }) => !isRanked(choice))
  const [required, core, others] = ['required', 'core', undefined].map((pin) =>
    declared.filter(({ choice }) => choice.pin === pin),
  ) as [Slot[], Slot[], Slot[]]
  const forClosing = closingSize(choices, renderCache)

  const sizeAt = (group: Slot[], depth?: 'meta') =>
    group.reduce((sum, { choice }) => sum + renderItem(choice, depth ?? choice.asked, renderCache).size, 0)
  const raiseAll = (group: Slot[], keep: number, depth?: 'meta') =>
    sizeAt(group, depth) <= room.left - keep &&
    group.every((slot) => room.raiseTo(slot, depth ?? slot.choice.asked, keep))

  const overflow = required
    .filter((slot) => !room.raiseTo(slot, slot.choice.asked, required.length < declared.length ? forClosing : 0))
    .map((slot) => slots.indexOf(slot))
  if (!raiseAll(core, others.length > 0 ? forClosing : 0)) {
    for (const slot of core) room.raiseTo(slot, 'meta', forClosing)
    serveClaims(room, core, ['place', 'header', 'link'], forClosing)
    // A task that is cut anyway leaves some room to name what it links.
    deepen(room, core, forClosing, Math.max(forClosing, Math.min(sizeAt(others, 'meta'), size / 4)), renderCache)
  }

  servePlace(room, others, forClosing, renderCache)
  serveClaims(room, others, ['header'], forClosing)
  for (const slot of others) if (!isOmitted(slot)) nameRest(room, slot, forClosing)
  const unnamed = others.filter(isOmitted)
  if (!raiseAll(unnamed, core.some(isOmitted) ? forClosing : 0, 'meta')) {
    for (const slot of unnamed) if (!room.raiseTo(slot, 'meta', forClosing)) break
  }
  const closing = nameOmitted(declared.filter(isOmitted), room.left, renderCache)
  room.left -= closing ? renderCache.count(closing) : 0

  const named = others.filter((slot) => !isOmitted(slot))
  const searched = [...named, ...slots.filter(({ choice }) => isRanked(choice))]
  const conventionShare = CONVENTION_SHARE[hasFoundSpecs(choices) ? 'besideSpecs' : 'alone']
  serveClaims(room, searched, ['convention'], reserve + (room.left - reserve) * (1 - conventionShare))
  const hasDeclaredText = named.some(({ choice }) => choice.asked !== 'meta')
  if (hasDeclaredText) serveClaims(room, searched, ['search'], reserve + (room.left - reserve) * (1 - SEARCH_SHARE))
  const mentioned = named.filter(({ choice }) => choice.reason === 'mention')
  const firstMention = mentioned[0]?.choice.distance ?? Infinity
  const nearer = named.filter(({ choice }) => choice.distance < firstMention)
  const further = named.filter((slot) => slot.choice.reason !== 'mention' && slot.choice.distance >= firstMention)
  serveClaims(room, nearer, ['link'], reserve + size * REST_SHARE)
  if (mentioned.length > 0) {
    const owed = sizeAt(nearer) - nearer.reduce((sum, { rendering }) => sum + rendering.size, 0)
    const keep = owed <= room.left - reserve ? reserve + owed : Math.max(reserve, room.left - size * MENTION_SHARE)
    serveClaims(room, mentioned, ['link'], keep)
    for (const slot of mentioned) room.raiseTo(slot, slot.choice.asked, keep)
  }
  serveClaims(room, further, ['link'], reserve + size * REST_SHARE)
  for (const slot of named) if (slot.choice.sections.length > 0) room.addRest(slot, reserve, 'asked')
  for (const slot of named) if (slot.rendering.spans.length > 0) room.addRest(slot, reserve)
  serveClaims(room, [...nearer, ...further], ['link'], reserve)
  deepen(room, nearer, reserve, reserve, renderCache)
  deepen(room, [...mentioned, ...further], reserve, reserve, renderCache)
  serveClaims(room, searched, ['search'], reserve)

  return { renderings: slots.map(({ rendering }) => rendering), closing, size: size - room.left, overflow }
}

const nameRest = (room: Room, slot: Slot, keep: number): boolean =>
  room.addRest(slot, keep) || room.addRest(slot, keep, 'asked')

/** A section of the place that is too long gets its start, and the lines of the rest, before anything else gets room. */
function servePlace(room: Room, slots: Slot[], keep: number, renderCache: RenderCache): void {
  serveClaims(room, slots, ['place'], keep)
  for (const { slot, section } of claimsOf(slots, 'place')) {
    if (!section || holds(slot.rendering.spans, section, renderCache.artifactTextOf(slot.choice.artifact))) continue
    const isNamed = !isOmitted(slot) || room.raiseTo(slot, 'meta', keep)
    if (isNamed && room.addRest(slot, keep, 'asked')) room.addStart(slot, section, keep)
  }
}

/** In the order in which they are served. */
const claimsOf = (slots: Slot[], claimant: Claimant) =>
  slots
    .filter(({ choice: { asked } }) => claimant === 'search' || asked === 'full' || asked === 'sections')
    .flatMap((slot) => slot.choice.claims.flatMap((claim) => (claim.by === claimant ? { slot, ...claim } : [])))
    .sort((a, b) => a.order - b.order)

/** Each claim is met whole or not at all. */
function serveClaims(room: Room, slots: Slot[], claimants: Claimant[], keep: number): void {
  for (const claimant of claimants) {
    for (const { slot, section, parts } of claimsOf(slots, claimant)) {
      if (section) room.addSpans(slot, parts ?? spansOf([section]), keep)
      else room.raiseTo(slot, slot.choice.asked, keep)
    }
  }
}

/** Brings the items that are named nearer to the depth asked for, each step for all of them before the next. */
function deepen(room: Room, slots: Slot[], keep: number, keepFromParts: number, renderCache: RenderCache): void {
  const short = () => slots.filter((slot) => !isOmitted(slot) && slot.rendering.depth !== slot.choice.asked)
  const holdsGuesses = ({ choice }: Slot) => choice.asked !== 'full' && choice.claims.some(isByRank)
  const hasText = ({ rendering }: Slot) => rendering.spans.length > 0

  // A linked section that is too long to come whole gets what parts of it fit, ahead of any opening text.
  for (const slot of short().filter(({ choice }) => choice.asked === 'sections')) {
    if (nameRest(room, slot, keep)) room.addParts(slot, keepFromParts)
  }
  for (const slot of slots.filter((slot) => !isOmitted(slot) && slot.choice.asked !== 'meta')) {
    if (hasText(slot) || slot.rendering.rest !== 'none') room.addSpans(slot, leadOf(slot.choice, renderCache), keep)
    else room.raiseTo(slot, 'summary', keep)
  }
  for (const slot of short().filter((one) => !holdsGuesses(one))) {
    const { asked, artifact } = slot.choice
    if (room.raiseTo(slot, asked, keep) || asked !== 'full' || artifact.preset !== 'claude') continue
    // The narrowest Claude rule is often the longest, and the broader ones after it would take all of its room.
    room.addParts(slot, Math.max(keepFromParts, room.left / 2))
  }
  for (const slot of slots) {
    const { depth } = slot.rendering
    if (depth === 'sections' || (depth !== 'omitted' && depth !== slot.choice.asked)) room.addRest(slot, keep)
  }
  for (const slot of short()) if (slot.choice.asked === 'full') room.addParts(slot, keepFromParts)
}

function nameOmitted(omitted: Slot[], room: number, renderCache: RenderCache): string {
  if (omitted.length === 0) return ''
  let line = countOmitted(omitted.length)
  for (let named = 1; named <= omitted.length; named++) {
    const names = omitted.slice(0, named).map(({ choice: { artifact } }) => `${artifact.id} (${artifact.file})`)
    const others = named < omitted.length ? `, and ${omitted.length - named} more, which index.json names` : ''
    const longer = escapeArtifactTags(`[No room for ${names.join(', ')}${others}.]\n\n`)
    if (renderCache.count(longer) > room) break
    line = longer
  }
  return line
}
