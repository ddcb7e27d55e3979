import type { Artifact, Span } from '../model/artifact.ts'
import { createPrunableMap, getOrCreate, type PrunableMap } from '../model/maps.ts'
import { type ArtifactText, createArtifactText, type Mark } from './artifact-text.ts'
import type { Folder } from './folders.ts'
import type { Bundle, Rendering } from './types.ts'

export type Count = (text: string) => number

/**
 * Measures text in one unit, and keeps what it has laid out: most items appear in many bundles, and most builds repeat
 * the last.
 */
export interface RenderCache {
  count: Count
  /** How much of the first stretch of text a summary may hold. */
  summaryLimit: number
  artifactTextOf(artifact: Artifact): ArtifactText
  /** Gives a new number each time. Such numbers stand for long texts in the keys of these caches. */
  nextSerial: () => number
  items: WeakMap<Artifact, ItemCache>
  summaries: WeakMap<Artifact, Span[]>
  /**
   * The bundles of `paths/` by their keys, and the serial numbers in those keys. Both last from one build to the next.
   */
  bundles: PrunableMap<string, { bundle: Bundle; items: string }>
  signatures: PrunableMap<string, number>
  /** Each bundle's entry in `index.json`. */
  printed: WeakMap<Bundle, string>
  /** The folders of a list of files. */
  folders: WeakMap<string[], Folder[]>
}

/** What `renderItem` has made of one artifact. */
export interface ItemCache {
  renderings: Map<string, Rendering>
  bodies: Map<string, Pick<Rendering, 'spans' | 'pieces' | 'contentId'>>
  contents: Map<string, number>
}

/** A guess. */
const SUMMARY_TOKENS = 200

export type FindMarks = (artifact: Artifact) => Mark[]

export function createRenderCache(
  count: Count,
  findMarks?: FindMarks,
  summaryLimit: number = SUMMARY_TOKENS,
): RenderCache {
  const artifactTexts = new WeakMap<Artifact, ArtifactText>()
  let serial = 0
  return {
    count,
    summaryLimit,
    artifactTextOf: (artifact) =>
      getOrCreate(artifactTexts, artifact, () => createArtifactText(artifact, serial++, findMarks?.(artifact))),
    nextSerial: () => serial++,
    items: new WeakMap(),
    summaries: new WeakMap(),
    bundles: createPrunableMap(),
    signatures: createPrunableMap(),
    printed: new WeakMap(),
    folders: new WeakMap(),
  }
}

/**
 * The size of the pieces joined. Each ends in a line break, and no token runs from one into a character that is
 * neither whitespace nor `/`. So counts add up exactly at such joins, and a piece is counted once for all bundles.
 *
 * @spec SPEC-BUDGET#counting
 */
export function measure(pieces: string[], count: Count): number {
  let total = 0
  let open = ''
  for (const piece of pieces) {
    if (open && !/^[\s/]/.test(piece)) {
      total += count(open)
      open = ''
    }
    open += piece
  }
  return open ? total + count(open) : total
}

/** The same length, at the usual four characters to a token. */
const SUMMARY_CHARACTERS = 800

/** For a reader whose limit is in characters rather than tokens. */
export const createCharacterCache = (sizeOf: Count, findMarks: FindMarks): RenderCache =>
  createRenderCache(sizeOf, findMarks, SUMMARY_CHARACTERS)
