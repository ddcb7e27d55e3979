// Fits the chosen artifacts to a bundle's budget. The steps are numbered as under "Fitting" in
// docs/reference/output.md.
import { spansOf } from '../model/spans.ts'
import { closingSize, nameOmitted } from './closing-line.ts'
import { holds, leadOf, OMITTED, renderItem } from './item.ts'
import type { RenderCache } from './render-cache.ts'
import { createAllocator, type Allocator, type Slot } from './allocator.ts'
import type { Choice, Claim, Rendering } from './types.ts'

export interface Fitted {
  /** One for each choice, in the same order. */
  renderings: Rendering[]
  /** The closing line, which names or counts the omitted items. */
  closing: string
  size: number
  /** The indexes of the required choices that don't fit. If there are any, the other fields must not be used. */
  overflow: number[]
}

/** The state that the steps of one fitting share. Throughout, `keep` is how much room must stay free. */
interface Fitting {
  allocator: Allocator
  renderCache: RenderCache
  /** The room at the start. */
  size: number
  /** Kept free for the closing line, until step 4 has written it. */
  forClosing: number
  /** Kept free from step 5 on, for the listings that follow the items. */
  reserve: number
}

/**
 * The share of the room after step 4 that conventions may take. It is `low` if search found a section of a spec.
 * Otherwise it is what the file's own rules leave, but between the two. Both numbers were tuned on the cases in
 * bench/score/README.md.
 */
const CONVENTION_SHARE = { high: 0.8, low: 0.3 }

/** The most that search results take of the room after the conventions, ahead of linked sections. A guess. */
const SEARCH_SHARE = 1 / 2

/** The share of the bundle that implicit links may take if the declared ones can't come whole anyway. A guess. */
const IMPLICIT_LINK_SHARE = 1 / 4

/**
 * The share of the bundle that linked sections leave free at first, for the lines that name what is left out. A guess.
 */
const LEFT_OUT_SHARE = 1 / 10

/**
 * `choices` come in priority order. Once all of them are named, `reserve` is kept free for what follows them.
 *
 * @spec SPEC-BUDGET#fitting
 */
export function fit(choices: Choice[], size: number, reserve: number, renderCache: RenderCache): Fitted {
  if (!choices.some((choice) => isRanked(choice) || choice.claims.some(isRankedClaim))) {
    const whole = choices.map((choice) => renderItem(choice, choice.asked, renderCache))
    const needed = whole.reduce((sum, rendering) => sum + rendering.size, 0)
    if (needed <= size - reserve) return { renderings: whole, closing: '', size: needed, overflow: [] }
  }
  return shorten(choices, size, reserve, renderCache)
}

function shorten(choices: Choice[], size: number, reserve: number, renderCache: RenderCache): Fitted {
  const allocator = createAllocator(size, renderCache)
  const fitting: Fitting = { allocator, renderCache, size, reserve, forClosing: closingSize(choices, renderCache) }
  const slots = choices.map((choice): Slot => ({ choice, rendering: OMITTED }))
  const ranked = slots.filter(({ choice }) => isRanked(choice))
  const declared = slots.filter(({ choice }) => !isRanked(choice))
  const pinnedAs = (pin: Choice['pin']) => declared.filter(({ choice }) => choice.pin === pin)
  const [required, core, others] = [pinnedAs('required'), pinnedAs('core'), pinnedAs(undefined)]

  const overflow = addRequired(fitting, required, required.length < declared.length)
  addTaskAndIdentity(fitting, core, others)
  addSectionsAskedAbout(fitting, others)
  nameOtherItems(fitting, others, core.some(isOmitted))
  const closing = addClosingLine(fitting, declared.filter(isOmitted))

  const included = others.filter((slot) => !isOmitted(slot))
  const { nearer, implicit, guides, further } = groupByDistance(included)
  addBestMatches(fitting, included, ranked, hasFoundSpecs(choices))
  addLinkedSections(fitting, nearer, implicit, further)
  addRemainingText(fitting, nearer)
  for (const guide of guides) {
    addLinkedSections(fitting, [guide])
    addRemainingText(fitting, [guide])
  }
  addRemainingText(fitting, [...implicit, ...further])
  addFurtherMatches(fitting, [...included, ...ranked])

  const renderings = slots.map(({ rendering }) => rendering)
  return { renderings, closing, size: size - allocator.left, overflow: overflow.map((slot) => slots.indexOf(slot)) }
}

/** 1. Required artifacts, whole. Returns those that don't fit. */
function addRequired({ allocator, forClosing }: Fitting, required: Slot[], hasOtherItems: boolean): Slot[] {
  return required.filter((slot) => !allocator.raiseTo(slot, slot.choice.asked, hasOtherItems ? forClosing : 0))
}

/** 2. The task and the identity: whole if they fit, and otherwise shortened by the same steps as the other items. */
function addTaskAndIdentity(fitting: Fitting, core: Slot[], others: Slot[]): void {
  const { allocator, forClosing, size } = fitting
  if (raiseAllOrNone(fitting, core, others.length > 0 ? forClosing : 0)) return
  for (const slot of core) allocator.raiseTo(slot, 'meta', forClosing)
  serveClaims(allocator, core, ['place', 'header', 'link'], forClosing)
  // A task that is cut anyway leaves up to a quarter of the bundle for naming what it links.
  const keepFromParts = Math.max(forClosing, Math.min(sizeAt(fitting, others, 'meta'), size / 4))
  addPartsOfLongSections(fitting, core, forClosing, keepFromParts)
  addOpenings(fitting, core, forClosing)
  raiseToAskedDepth(fitting, core, forClosing, keepFromParts)
}

/** 3. In a live answer, the sections of the place asked about, and then those of the file's header. */
function addSectionsAskedAbout({ allocator, renderCache, forClosing }: Fitting, slots: Slot[]): void {
  serveClaims(allocator, slots, ['place'], forClosing)
  // A section that was too long gets its first blocks, and a note with the lines of the rest.
  for (const { slot, section } of claimsOf(slots, 'place')) {
    if (!section || holds(slot.rendering.spans, section, renderCache.artifactTextOf(slot.choice.artifact))) continue
    const isIncluded = !isOmitted(slot) || allocator.raiseTo(slot, 'meta', forClosing)
    if (isIncluded && allocator.addLeftOutNote(slot, forClosing, 'asked')) allocator.addStart(slot, section, forClosing)
  }
  serveClaims(allocator, slots, ['header'], forClosing)
  for (const slot of slots) if (!isOmitted(slot)) nameLeftOut(allocator, slot, forClosing)
}

/** 4. Every other item, at `meta`. If even that is too much, the last ones stay omitted. */
function nameOtherItems(fitting: Fitting, others: Slot[], needsClosingLine: boolean): void {
  const { allocator, forClosing } = fitting
  const omitted = others.filter(isOmitted)
  if (raiseAllOrNone(fitting, omitted, needsClosingLine ? forClosing : 0, 'meta')) return
  for (const slot of omitted) if (!allocator.raiseTo(slot, 'meta', forClosing)) break
}

/** The end of step 4: takes room for the line that names the omitted items, and returns that line. */
function addClosingLine({ allocator, renderCache }: Fitting, omitted: Slot[]): string {
  const artifacts = omitted.map(({ choice }) => choice.artifact)
  const closing = nameOmitted(artifacts, allocator.left, renderCache)
  allocator.left -= closing ? renderCache.count(closing) : 0
  return closing
}

/** 5. The best rules of the conventions, and then the best sections that search found, each within its share. */
function addBestMatches(fitting: Fitting, included: Slot[], ranked: Slot[], hasSpecHits: boolean): void {
  const { allocator, reserve } = fitting
  const slots = [...included, ...ranked]
  const allBut = (share: number) => reserve + (allocator.left - reserve) * (1 - share)
  if (slots.some(({ choice }) => choice.claims.some(({ by }) => by === 'convention'))) {
    const needed = hasSpecHits ? Infinity : roomNeededBy(fitting, included.filter(isOwnRule))
    const keep = Math.min(allBut(CONVENTION_SHARE.low), Math.max(allBut(CONVENTION_SHARE.high), reserve + needed))
    serveClaims(allocator, slots, ['convention'], keep)
  }
  // With no linked text to compete with, search needs no share of its own, and is served in step 10.
  if (included.some(({ choice }) => choice.asked !== 'meta'))
    serveClaims(allocator, slots, ['search'], allBut(SEARCH_SHARE))
}

/** The items of implicit links, the guides, and the other items that come before and after those by `distance`. */
function groupByDistance(slots: Slot[]): Record<'nearer' | 'implicit' | 'guides' | 'further', Slot[]> {
  const implicit = slots.filter(({ choice }) => choice.reason === 'mention')
  const guides = slots.filter(({ choice }) => choice.guideOrder !== undefined)
  const others = slots.filter(({ choice }) => choice.reason !== 'mention' && choice.guideOrder === undefined)
  const distance = Math.min(implicit[0]?.choice.distance ?? Infinity, guides[0]?.choice.distance ?? Infinity)
  return {
    nearer: others.filter(({ choice }) => choice.distance < distance),
    implicit,
    guides: guides.sort((a, b) => a.choice.guideOrder! - b.choice.guideOrder!),
    further: others.filter(({ choice }) => choice.distance >= distance),
  }
}

/** 6. Linked sections, each whole, and then `always_sections`. */
function addLinkedSections(fitting: Fitting, nearer: Slot[], implicit: Slot[] = [], further: Slot[] = []): void {
  const included = [...nearer, ...implicit, ...further]
  const { allocator, reserve, size } = fitting
  serveClaims(allocator, nearer, ['link'], reserve + size * LEFT_OUT_SHARE)
  if (implicit.length > 0) addImplicitlyLinked(fitting, implicit, nearer)
  serveClaims(allocator, further, ['link'], reserve + size * LEFT_OUT_SHARE)
  // The room that was held back goes to the lines that name what is left out, and any remainder to more sections.
  for (const slot of included) if (slot.choice.sections.length > 0) allocator.addLeftOutNote(slot, reserve, 'asked')
  for (const slot of included) if (slot.rendering.spans.length > 0) allocator.addLeftOutNote(slot, reserve)
  serveClaims(allocator, [...nearer, ...further], ['link'], reserve)
}

/** Implicit links leave the room that the nearer items still need, unless those can't come whole anyway. */
function addImplicitlyLinked(fitting: Fitting, implicit: Slot[], nearer: Slot[]): void {
  const { allocator, reserve, size } = fitting
  const needed = roomNeededBy(fitting, nearer)
  const keep =
    needed <= allocator.left - reserve
      ? reserve + needed
      : Math.max(reserve, allocator.left - size * IMPLICIT_LINK_SHARE)
  serveClaims(allocator, implicit, ['link'], keep)
  for (const slot of implicit) allocator.raiseTo(slot, slot.choice.asked, keep)
}

/** Steps 7 to 9, for one group of items. */
function addRemainingText(fitting: Fitting, slots: Slot[]): void {
  addPartsOfLongSections(fitting, slots, fitting.reserve)
  addOpenings(fitting, slots, fitting.reserve)
  raiseToAskedDepth(fitting, slots, fitting.reserve)
}

/** 7. Parts of the linked sections that are too long to come whole. Adding a part must leave `keepFromParts` free. */
function addPartsOfLongSections({ allocator }: Fitting, slots: Slot[], keep: number, keepFromParts = keep): void {
  for (const slot of slots.filter(isShortened).filter(({ choice }) => choice.asked === 'sections')) {
    if (nameLeftOut(allocator, slot, keep)) allocator.addParts(slot, keepFromParts)
  }
}

/** 8. Openings for the items that already have text or a note of what they leave out, and summaries for the others. */
function addOpenings({ allocator, renderCache }: Fitting, slots: Slot[], keep: number): void {
  for (const slot of slots.filter((slot) => !isOmitted(slot) && slot.choice.asked !== 'meta')) {
    const { spans, leftOutNote } = slot.rendering
    if (spans.length > 0 || leftOutNote !== 'none') allocator.addSpans(slot, leadOf(slot.choice, renderCache), keep)
    else allocator.raiseTo(slot, 'summary', keep)
  }
}

/** 9. Each item at the depth asked for. Those that don't fit name what they leave out, and get the parts that do. */
function raiseToAskedDepth({ allocator }: Fitting, slots: Slot[], keep: number, keepFromParts = keep): void {
  // Rendering such an item afresh at its depth would drop the sections that ranking has added.
  const hasRankedSections = ({ choice }: Slot) => choice.asked !== 'full' && choice.claims.some(isRankedClaim)
  for (const slot of slots.filter((slot) => isShortened(slot) && !hasRankedSections(slot))) {
    const { asked, artifact } = slot.choice
    if (allocator.raiseTo(slot, asked, keep) || asked !== 'full' || artifact.preset !== 'claude') continue
    // The narrowest Claude rule is often the longest, and the broader ones after it would take all of its room.
    allocator.addParts(slot, Math.max(keepFromParts, allocator.left / 2))
  }
  for (const slot of slots)
    if (slot.rendering.depth === 'sections' || isShortened(slot)) allocator.addLeftOutNote(slot, keep)
  for (const slot of slots.filter(isShortened))
    if (slot.choice.asked === 'full') allocator.addParts(slot, keepFromParts)
}

/** 10. With a query, further sections that search found. */
function addFurtherMatches({ allocator, reserve }: Fitting, slots: Slot[]): void {
  serveClaims(allocator, slots, ['search'], reserve)
}

/**
 * Whether a choice is a search result or a document of conventions. Only its best-ranked sections are given, and if
 * none of them fits, it is not named either. `addRules` leaves a document of conventions with the depth `sections` but
 * no linked section, which no other choice has.
 */
export const isRanked = ({ reason, isBare, asked, sections }: Choice): boolean =>
  reason === 'search' || (isBare === true && asked === 'sections' && sections.length === 0)

/**
 * Whether search found a section of a spec. Conventions and titles then get less room, as they are needed less often.
 */
export const hasFoundSpecs = (choices: Choice[]): boolean =>
  choices.some(({ artifact, claims }) => artifact.type === 'spec' && claims.some(({ by }) => by === 'search'))

const isRankedClaim = ({ by }: Claim): boolean => by === 'search' || by === 'convention'

/** Whether an item was written for the files asked about: they link it, or its own `paths` hold them. */
const isOwnRule = ({ choice: { reason, isBare, guideOrder } }: Slot): boolean =>
  (reason === 'annotation' || reason === 'path') && !isBare && guideOrder === undefined

const isOmitted = ({ rendering }: Slot): boolean => rendering === OMITTED

const isShortened = (slot: Slot): boolean => !isOmitted(slot) && slot.rendering.depth !== slot.choice.asked

/** The total size of the items at `depth`, or at the depth that each was asked for. */
const sizeAt = ({ renderCache }: Fitting, slots: Slot[], depth?: 'meta'): number =>
  slots.reduce((sum, { choice }) => sum + renderItem(choice, depth ?? choice.asked, renderCache).size, 0)

/** How much more room the items need, to reach the depth that each was asked for. */
const roomNeededBy = (fitting: Fitting, slots: Slot[]): number =>
  sizeAt(fitting, slots) - slots.reduce((sum, { rendering }) => sum + rendering.size, 0)

const raiseAllOrNone = (fitting: Fitting, slots: Slot[], keep: number, depth?: 'meta'): boolean =>
  sizeAt(fitting, slots, depth) <= fitting.allocator.left - keep &&
  slots.every((slot) => fitting.allocator.raiseTo(slot, depth ?? slot.choice.asked, keep))

/** Adds the note of what an item leaves out: all of its other headings if they fit, or else only those asked for. */
const nameLeftOut = (allocator: Allocator, slot: Slot, keep: number): boolean =>
  allocator.addLeftOutNote(slot, keep) || allocator.addLeftOutNote(slot, keep, 'asked')

/** The items' claims of one kind, in the order in which they are served. */
const claimsOf = (slots: Slot[], kind: Claim['by']) =>
  slots
    .filter(({ choice: { asked } }) => kind === 'search' || asked === 'full' || asked === 'sections')
    .flatMap((slot) => slot.choice.claims.flatMap((claim) => (claim.by === kind ? { slot, ...claim } : [])))
    .sort((a, b) => a.order - b.order)

/** Adds what the claims of these kinds ask for. Each claim is met whole or not at all. */
function serveClaims(allocator: Allocator, slots: Slot[], kinds: Claim['by'][], keep: number): void {
  for (const kind of kinds) {
    for (const { slot, section, parts } of claimsOf(slots, kind)) {
      if (section) allocator.addSpans(slot, parts ?? spansOf([section]), keep)
      else allocator.raiseTo(slot, slot.choice.asked, keep)
    }
  }
}
