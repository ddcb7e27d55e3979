// Links in comments, in frontmatter and in the config.
import { aliasKey } from '../graph/aliases.ts'
import type { Graph, ResolvedAnnotation } from '../graph/graph.ts'
import { createNearMisses } from '../graph/near-misses.ts'
import { type Absence, type Resolution, type ResolvedArtifact, toPath, type Unresolved } from '../graph/targets.ts'
import { rangeOfTarget, TAGS } from '../model/annotation.ts'
import { type Artifact, type ArtifactType, LINK_KEYS, UNFOLLOWED_KEYS } from '../model/artifact.ts'
import { CONFIG_FILE } from '../model/config.ts'
import {
  defineRule,
  diagnose,
  type Diagnostic,
  type Position,
  type Range,
  rangeIn,
  respell,
  type Rule,
} from '../model/diagnostic.ts'
import { type CheckInput, defineCheck, ownArtifacts } from './check.ts'

const BROKEN_ANNOTATION = defineRule('broken-annotation', 'error', 'A comment names no artifact or file')
const BROKEN_REF = defineRule('broken-ref', 'error', 'Frontmatter names no artifact or file')
const BROKEN_ANCHOR = defineRule('broken-anchor', 'error', 'The section after # does not exist')
const UNKNOWN_BEHAVIOR = defineRule('unknown-behavior', 'warning', 'The section after . or / does not exist')
const UNKNOWN_TARGET = defineRule('unknown-target', 'warning', 'A lone word after @spec names nothing')
const RETIRED_LINK = defineRule('retired-link', 'warning', 'A live link names a retired artifact')
const WRONG_TYPE = defineRule('wrong-type', 'warning', 'A key or tag names an artifact of another type')

export const linkCheck = defineCheck({
  rules: [BROKEN_ANNOTATION, BROKEN_REF, BROKEN_ANCHOR, UNKNOWN_BEHAVIOR, UNKNOWN_TARGET, RETIRED_LINK, WRONG_TYPE],
  reads: ['graph', 'config', 'nearMisses'],
  *run(input) {
    yield* checkFrontmatterLinks(input)
    yield* checkAnnotations(input.graph.comments, input)
    yield* checkAnnotations(
      input.graph.configLinks.map((link) => ({ ...link, file: CONFIG_FILE })),
      input,
    )
    yield* checkReferencePaths(input)
  },
})

type LinkInput = Pick<CheckInput, 'graph' | 'nearMisses'>
type AnnotationInput = LinkInput & Pick<CheckInput, 'config'>

/** A link as it is written. */
interface LinkText {
  text: string
  at: Range
}

const writtenAt = (file: string, start: Position, text: string): LinkText => ({ text, at: rangeIn(file, start, text) })

function* checkFrontmatterLinks(input: LinkInput): Generator<Diagnostic> {
  for (const { from, link, found } of input.graph.links) {
    if (found.kind === 'url' || (input.graph.isInactive(from) && link.key !== 'superseded_by')) continue
    const written = writtenAt(from.file, link, link.value)
    const diagnostics =
      found.kind === 'none'
        ? [brokenLink(BROKEN_REF, written, found, input)]
        : [
            ...checkSection(written, found, input),
            ...(UNFOLLOWED_KEYS.includes(link.key) ? [] : checkRetirement(written, found, input)),
            ...checkType(written, found, `"${link.key}"`, LINK_KEYS[link.key]),
          ]
    // A mistake in another tool's file is only a warning, so that it fails no build.
    for (const diagnostic of diagnostics) yield from.preset ? { ...diagnostic, severity: 'warning' } : diagnostic
  }
}

export function* checkAnnotations(annotations: ResolvedAnnotation[], input: AnnotationInput): Generator<Diagnostic> {
  for (const { file, annotation, found } of annotations) {
    const { tag, target, ifUnresolved } = annotation
    const written = { text: target, at: rangeOfTarget(file, annotation) }
    if (found.kind === 'artifact') {
      yield* checkSection(written, found, input)
      yield* checkRetirement(written, found, input)
      // The config uses `specs` for targets of every type, so the type is not checked there.
      if (!annotation.inConfig) yield* checkType(written, found, input.config.prefix + tag, TAGS[tag])
    } else if (found.kind === 'none' && ifUnresolved === 'error') {
      yield brokenLink(BROKEN_ANNOTATION, written, found, input)
    } else if (found.kind === 'none' && ifUnresolved === 'warning') {
      const message = `${target} ${ABSENCES.missing}, so it is read as prose`
      yield { ...brokenLink(UNKNOWN_TARGET, written, found, input), message }
    }
  }
}

/** Checks the `path` of each reference. The file is never copied, so it may be a folder, or ignored by git. */
function* checkReferencePaths(input: LinkInput): Generator<Diagnostic> {
  const { graph } = input
  for (const reference of ownArtifacts(graph)) {
    if (!reference.path || graph.isInactive(reference)) continue
    const head = reference.path.value.split('#')[0]!
    const path = toPath(head, reference.file)
    if (graph.documents.has(path) || !/missing|outside/.test(graph.documents.whyAbsent(path))) continue
    yield brokenLink(BROKEN_REF, writtenAt(reference.file, reference.path, reference.path.value), { head, path }, input)
  }
}

const ABSENCES: Record<Absence, string> = {
  missing: 'names no artifact or file',
  ignored: 'names a file that is ignored or belongs to another project',
  outside: "lies outside the project's root",
  folder: 'names a folder, not a file',
}

function brokenLink(
  rule: Rule,
  { text, at }: LinkText,
  { head, path, definers }: Omit<Unresolved, 'kind'>,
  { graph, nearMisses }: LinkInput,
): Diagnostic {
  if (definers) {
    const { id, aliases } = definers[0]!
    const isAlias = aliases?.some((alias) => aliasKey(alias) === aliasKey(head))
    return diagnose(rule, at, {
      target: { name: head },
      message: `${head} is defined in more than one place: ${definers.map(({ file }) => file).join(', ')}`,
      suggestion: `Name the one that you mean, as in ${isAlias ? id + text.slice(head.length) : `${id}#${text}`}.`,
    })
  }
  return diagnose(rule, at, {
    target: { name: head, ...(text !== head && { section: text.slice(head.length + 1) }) },
    message: `${text} ${ABSENCES[graph.documents.whyAbsent(path)]}`,
    ...respell(at, head, nearMisses.forTarget(head, path)),
  })
}

function* checkSection(
  { at }: LinkText,
  { artifact, head, label = '', missing }: ResolvedArtifact,
  { nearMisses }: LinkInput,
): Generator<Diagnostic> {
  if (!missing) return
  const target = { name: artifact.id, section: label }
  const message = `${artifact.id} has no section "${label}"`
  const meant = nearMisses.forSection(artifact, label)
  const afterHead = { ...at, column: at.column + head.length }
  if (missing === '#') {
    const advice = meant ? respell(afterHead, `#${label}`, `#${meant}`) : { suggestion: listSections(artifact) }
    yield diagnose(BROKEN_ANCHOR, at, { target, message, ...advice })
  } else {
    const advice = respell({ ...afterHead, column: afterHead.column + 1 }, label, meant)
    yield diagnose(UNKNOWN_BEHAVIOR, at, { target, message: `${message}, so all of it is linked`, ...advice })
  }
}

const MAX_LISTED_SECTIONS = 8

function listSections({ outline: { sections } }: Artifact): string | undefined {
  const names = sections.slice(0, MAX_LISTED_SECTIONS).map(({ name }) => `#${name}`)
  return names.length > 0 ? `It has ${names.join(', ')}${sections.length > names.length ? ', …' : '.'}` : undefined
}

function* checkRetirement(
  { text, at }: LinkText,
  { artifact }: ResolvedArtifact,
  { graph }: LinkInput,
): Generator<Diagnostic> {
  if (!graph.isRetired(artifact)) return
  const [successor] = graph.successorsOf(artifact)
  yield diagnose(RETIRED_LINK, at, {
    target: { name: artifact.id },
    message: `${artifact.id} is retired`,
    ...(successor && { ...respell(at, text, successor.id), suggestion: `Link ${successor.id} instead.` }),
  })
}

function* checkType(
  { at }: LinkText,
  { artifact }: ResolvedArtifact,
  keyOrTag: string,
  allowed: ArtifactType[],
): Generator<Diagnostic> {
  const { id, type, preset } = artifact
  // Plain documents are allowed under every key. So are another tool's plans, such as the design of an OpenSpec change,
  // and norms whose ID is their path, such as CONTRIBUTING.md, which may have been linked before it became a source.
  const isDocument = type === 'doc' || (preset !== undefined && (type === 'plan' || id === artifact.file))
  if (allowed.length === 0 || isDocument || allowed.includes(type)) return
  yield diagnose(WRONG_TYPE, at, {
    target: { name: id },
    message: `${keyOrTag} expects a ${allowed[0]}, but ${id} is of type ${type}`,
  })
}

/** The diagnostic that `check` would give for a target that someone typed, or undefined if it resolves. */
export function explainBrokenTarget(text: string, found: Resolution, graph: Graph): Diagnostic | undefined {
  const input = { graph, nearMisses: createNearMisses(graph) }
  const written = { text, at: rangeIn('') }
  if (found.kind === 'none') return brokenLink(BROKEN_REF, written, found, input)
  return found.kind === 'artifact' && found.missing
    ? [...checkSection(written, { ...found, missing: '#' }, input)][0]
    : undefined
}
