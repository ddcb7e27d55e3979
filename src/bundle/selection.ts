// Gathers the artifacts of one bundle, and the claims on their sections.
import { findAlwaysSections } from '../graph/always-sections.ts'
import { governorsOfAll } from '../graph/governors.ts'
import type { Edge, Graph } from '../graph/graph.ts'
import { isExpired } from '../graph/lifetimes.ts'
import { type Artifact, ARTIFACT_TYPES, KINDS, type Section } from '../model/artifact.ts'
import type { AskedDepth, Config } from '../model/config.ts'
import { byCodeUnit } from '../model/order.ts'
import { breadthOf, chooseConventions, type ConventionPart, isConvention } from './conventions.ts'
import type { Choice, ClaimKind, InclusionReason, Layer, View } from './types.ts'

const TYPE_RANKS = new Map(ARTIFACT_TYPES.map((type, rank) => [type, rank]))

/**
 * What belongs to the place asked about is read right after the identity, and what search found is read last.
 * Another task, and its result, are background: they go among the pointers, after the patterns.
 */
function readingRank({ artifact: { type }, reason, claims }: Choice): number {
  if (reason === 'search') return TYPE_RANKS.size
  if (type !== 'identity' && claims.some(({ by }) => by === 'place')) return TYPE_RANKS.get('task')!
  const isOthersWork = (type === 'task' || type === 'log') && reason !== 'task'
  return isOthersWork ? TYPE_RANKS.get('pattern')! + TYPE_RANKS.get(type)! / TYPE_RANKS.size : TYPE_RANKS.get(type)!
}

export const byReadingOrder = (a: Choice, b: Choice): number => readingRank(a) - readingRank(b)

const byPriority = (a: Choice, b: Choice): number =>
  a.distance - b.distance || byReadingOrder(a, b) || byCodeUnit(a.artifact.id, b.artifact.id)

/** `always` and `required` artifacts ignore `include_norms` and `include_decisions`. */
export const isWanted = ({ type, always, required, file }: Artifact, config: Config): boolean =>
  !config.loadedFiles?.includes(file) &&
  (always || required || (type === 'norm' ? config.includeNorms : type !== 'decision' || config.includeDecisions))

/** Whether a bundle only names an artifact, for the reader to open when it is needed. */
export const isPointer = ({ type, opaque }: Artifact): boolean =>
  KINDS[type].pointer === true || opaque === true || type === 'task'

export function describeRetirement(graph: Graph, artifact: Artifact): string | undefined {
  if (!graph.isRetired(artifact)) return undefined
  const successors = graph.successorsOf(artifact)
  return successors.length > 0 ? `superseded by ${successors.map(({ id }) => id).join(', ')}` : 'retired'
}

export const byPosition = (a: Section, b: Section): number => a.span[0] - b.span[0] || byCodeUnit(a.name, b.name)

/** An implicit link is served after the declared ones of its files, and before what those link in turn. */
const AFTER_DECLARED = 0.75
const IMPLICIT_LINK_NOTES = { cited: 'a comment in this code cites it', named: 'it names this code' }

interface AddOptions extends Pick<Partial<Choice>, 'asked' | 'pin' | 'note' | 'isBare'> {
  by?: ClaimKind
}

export interface Selection {
  /**
   * An artifact keeps the first reason that it is added with, and claims are served in this order: add the nearest
   * first.
   */
  add: (edge: Edge, inclusion: InclusionReason, options?: AddOptions) => void
  /** The live artifacts that were added since the last call. Their links may be followed. */
  takeReached: () => Choice[]
  follow: (from: Choice[], layer: Layer) => void
  /** What governs the files, by its `paths` or by their annotations. */
  addGovernors: (files: string[], distance: number, isKept?: (artifact: Artifact) => boolean) => void
  addAlwaysOn: () => void
  choiceOf: (artifact: Artifact) => Choice | undefined
  /** In priority order. */
  finish: () => Choice[]
}

export function createSelection(view: View, depth: AskedDepth = view.config.defaultDepth): Selection {
  const { graph, config, date, implicitLinks } = view
  const choices = new Map<Artifact, Choice>()
  const whole = new Set<Artifact>()
  const claimed = new Set<Section>()
  let claimCount = 0
  let guideCount = 0
  let reached = new Set<Choice>()

  function claim(choice: Choice, section: Section | undefined, by: ClaimKind, order = claimCount++): void {
    // A link to a whole artifact is met by raising its depth, after the sections that other links name.
    if (section ? claimed.has(section) : by === 'link') return
    choice.claims.push({ by, section, order })
    if (!section) return
    claimed.add(section)
    choice.sections.push(section)
  }

  const add: Selection['add'] = ({ to, section }, inclusion, { by = 'link', ...fixed } = {}) => {
    if (!isWanted(to, config) || isExpired(to, date)) return
    const isRetired = graph.isRetired(to)
    let choice = choices.get(to)
    if (!choice) {
      const isBrief = isRetired || isPointer(to)
      const pin = to.required && inclusion.reason !== 'mention' && (!isBrief || fixed.pin) ? 'required' : fixed.pin
      const asked = pin ? 'full' : (fixed.asked ?? (isBrief ? 'meta' : depth))
      const { reason, via, distance, layer } = inclusion
      choice = { artifact: to, asked, sections: [], claims: [], reason, via, distance, layer, pin, note: fixed.note }
      if (fixed.isBare) choice.isBare = true
      choices.set(to, choice)
    }
    if (!section) whole.add(to)
    claim(choice, section, by)

    if (isRetired) {
      choice.note = describeRetirement(graph, to)
      for (const next of graph.successorsOf(to)) {
        add({ to: next }, { ...inclusion, reason: 'link', via: [...chainOf(inclusion), to.id] }, { by })
      }
    } else if (to.type !== 'task' && inclusion.reason !== 'mention') reached.add(choice)
  }

  function addConventionPart(part: ConventionPart, distance: number): void {
    const inclusion: InclusionReason = { reason: 'path', via: [part.scope.value], distance, layer: 'semantic' }
    if (part.isOnlyNamed) {
      // A link to one of its sections must not grow into a claim on all of it.
      if (!choices.has(part.to)) add(part, inclusion, { asked: 'meta' })
      return
    }
    add(part, inclusion, { isBare: part.isBare })
    const choice = choices.get(part.to)
    if (choice?.reason === 'path') choice.guideOrder ??= guideCount++
  }

  /**
   * Claims the `always_sections`. They get room after the linked sections of the same distance, or with the file's
   * header.
   */
  function claimAlwaysSections(all: Choice[]): void {
    const lastOrder = new Map<number, number>()
    for (const { distance, claims } of all) {
      for (const { order } of claims) lastOrder.set(distance, Math.max(order, lastOrder.get(distance) ?? 0))
    }
    for (const choice of all.filter(({ reason }) => reason !== 'mention')) {
      const by = choice.claims.some((other) => other.by !== 'link') ? 'header' : 'link'
      const order = (lastOrder.get(choice.distance) ?? claimCount) + 0.5
      for (const section of findAlwaysSections(choice.artifact, config.alwaysSections))
        claim(choice, section, by, order)
    }
  }

  return {
    add,
    choiceOf: (artifact) => choices.get(artifact),
    takeReached() {
      const taken = [...reached].sort(byPriority)
      reached = new Set()
      return taken
    },
    follow(from, layer) {
      for (const choice of from) {
        const edges = graph.linksOf(choice.artifact)
        // An instruction file's imports are part of its text. So if the file is only named, they are left out.
        if (edges.length === 0 || (choice.asked === 'meta' && choice.artifact.preset === 'instructions')) continue
        const via = [...chainOf(choice), choice.artifact.id]
        for (const edge of edges) add(edge, { reason: 'link', via, distance: choice.distance + 1, layer })
      }
    },
    addGovernors(files, distance, isKept = () => true) {
      const governors = governorsOfAll(graph, files).filter(({ to }) => isKept(to) && isWanted(to, config))
      const specific = governors.filter((governor) => !isConvention(governor))
      for (const governor of specific) {
        const via = 'scope' in governor ? [governor.scope.value] : []
        add(governor, {
          reason: via.length > 0 ? 'path' : 'annotation',
          via,
          distance: distance + breadthOf(governor),
          layer: 'semantic',
        })
      }
      const implicit = files.flatMap((file) => implicitLinks?.(file) ?? []).filter(({ to }) => isKept(to))
      for (const link of implicit.sort((a, b) => Number(a.how === 'named') - Number(b.how === 'named'))) {
        const later = { distance: distance + AFTER_DECLARED, layer: 'semantic' as const }
        // A guide for these files is there by its scope. The link only puts one of its sections first.
        const guide = governors.filter(isConvention).find(({ to }) => to === link.to)
        if (guide) add(link, { reason: 'path', via: [guide.scope.value], ...later })
        else
          add(
            link,
            { reason: 'mention', via: [], ...later },
            { note: IMPLICIT_LINK_NOTES[link.how], isBare: link.how === 'named' },
          )
      }
      const parts = chooseConventions(governors.filter(isConvention), [...specific, ...implicit], config.pathMaxTokens)
      for (const part of parts) addConventionPart(part, distance + 1)
    },
    addAlwaysOn() {
      const inclusion: InclusionReason = { reason: 'always', via: [], distance: 0, layer: 'working' }
      for (const to of graph.alwaysOn) {
        if (to.type === 'identity') add({ to }, inclusion, { asked: 'full', pin: 'core' })
        // `focused` lowers the depth of links, not of what is always on.
        else if (!graph.isInactive(to))
          add({ to }, { ...inclusion, distance: 1 }, isPointer(to) ? {} : { asked: config.defaultDepth })
      }
    },
    finish() {
      const all = [...choices.values()].sort(byPriority)
      claimAlwaysSections(all)
      for (const choice of all) {
        choice.sections.sort(byPosition)
        if (choice.asked === 'full' && !choice.pin && !whole.has(choice.artifact)) choice.asked = 'sections'
      }
      return all
    },
  }
}

const chainOf = ({ reason, via }: InclusionReason): string[] => (reason === 'link' ? via : [])
