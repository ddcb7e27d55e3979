import type { RenderCache } from '../bundle/render-cache.ts'
import type { View } from '../bundle/types.ts'
import type { Reviews } from '../graph/fingerprints.ts'
import type { Graph } from '../graph/graph.ts'
import type { Tree } from '../graph/mentions/tree.ts'
import type { NearMisses } from '../graph/near-misses.ts'
import type { Artifact, Entry } from '../model/artifact.ts'
import { diagnose, type Diagnostic, type Range, rangeIn, type Rule } from '../model/diagnostic.ts'

/** What a check may look at. */
export interface CheckInput extends Omit<View, 'implicitLinks'> {
  reviews: Reviews
  /** Any file of the project, and its text. */
  tree: Tree
  nearMisses: NearMisses
  renderCache: RenderCache
}

export type InputName = keyof CheckInput

/** A family of rules, and the code that looks for what breaks them. */
export interface Check<Code extends string = string, Name extends InputName = InputName> {
  rules: Rule<Code>[]
  /** All that `run` may look at. Its results are cached until one of these changes. */
  reads: Name[]
  /** Set if it only runs with a date. Without one, its baseline entries then don't count as fixed. */
  needsDate?: true
  run(input: Pick<CheckInput, NoInfer<Name>>): Iterable<Diagnostic>
}

export const defineCheck = <const Code extends string, const Name extends InputName>(
  check: Check<Code, Name>,
): Check<Code> => check

/** The artifacts to check: not those with unreadable frontmatter, nor those that another project owns and checks. */
export const ownArtifacts = ({ artifacts }: Graph): Artifact[] =>
  artifacts.filter(({ external, damaged }) => !external && !damaged)

/** A diagnostic at an artifact's ID. */
export const aboutArtifact = (rule: Rule, artifact: Artifact, message: string, suggestion?: string): Diagnostic =>
  diagnose(rule, rangeOfId(artifact), { target: { name: artifact.id }, message, suggestion })

/** The range of an artifact's ID. It is empty, at 1:1, if the ID comes from the file's name. */
export const rangeOfId = ({ file, id, idAt }: Artifact): Range => rangeIn(file, idAt, idAt.line > 1 ? id : '')

/** A diagnostic at a value in an artifact's frontmatter. */
export const aboutEntry = (
  rule: Rule,
  artifact: Artifact,
  entry: Entry,
  message: string,
  suggestion?: string,
): Diagnostic =>
  diagnose(rule, rangeIn(artifact.file, entry, entry.value), {
    target: { name: artifact.id, detail: entry.value },
    message,
    suggestion,
  })
