import type { ArtifactType } from './artifact.ts'
import { CONFIG_FILE } from './config.ts'
import { type Position, type Range, rangeIn } from './diagnostic.ts'

/** Each annotation tag, and the types of artifact that it may link to. */
export const TAGS = {
  spec: ['spec'],
  test: ['spec', 'norm', 'decision', 'pattern'],
  decision: ['decision'],
  norm: ['norm', 'pattern'],
} satisfies Record<string, ArtifactType[]>
export type Tag = keyof typeof TAGS

/** Matches all code that may hold an annotation, whatever prefix the config sets. */
export const TAGGED = new RegExp(`\\S(${Object.keys(TAGS).join('|')}):?[ \\t]+\\S`, 'i')

/** A link in a source comment, such as `SPEC-LOANS` after the tag `spec`. The position is that of the target. */
export interface Annotation extends Position {
  tag: Tag
  target: string
  /** What to report if the target names nothing. `prose` reports nothing: the word is taken as part of a sentence. */
  ifUnresolved: 'error' | 'warning' | 'prose'
  /** The name declared right below the comment. */
  symbol: string | null
  /** Only for a link that comes from `links` in the config, not from a comment: the target's position in the config. */
  inConfig?: Position
}

/** Where the target of a file's annotation is written: in its comment, or in the config. */
export const rangeOfTarget = (file: string, annotation: Annotation): Range =>
  rangeIn(annotation.inConfig ? CONFIG_FILE : file, annotation.inConfig ?? annotation, annotation.target)
