// For `impact`: the sections that a branch has changed, with the code that links them.
import { withoutLayout } from '../../graph/fingerprints.ts'
import { type AnnotationLink, type Graph, targetName } from '../../graph/graph.ts'
import type { Artifact, Section } from '../../model/artifact.ts'

import { groupBy } from '../../model/maps.ts'
import { byCodeUnit } from '../../model/order.ts'
import { contains, overlaps, spansOf } from '../../model/spans.ts'
import type { Comparison } from '../comparison/comparison.ts'
import { printDiff } from './line-diff.ts'
import type { Part } from '../comparison/parts.ts'
import type { ChangedSection, LinkingCode } from './types.ts'

const TOUCHED_ORDER: LinkingCode['touched'][] = ['nothing', 'file', 'code']

/** Tasks, plans, logs and proposals. Changes to them are listed only if code links them. */
const isWork = ({ type }: Artifact): boolean => /^(task|plan|log|proposal)$/.test(type)

/** Changes to a plain document that nothing links are not listed, since it may be a guide rather than a rule. */
const isUnlinkedDocument = (graph: Graph, artifact: Artifact | undefined): boolean =>
  !artifact ||
  (artifact.type === 'doc' && graph.annotationsOf(artifact).length + graph.linkersOf(artifact).length === 0)

/** Sections whose code the branch has not touched come first, and those without any code last. */
export function findChangedSections(comparison: Comparison): ChangedSection[] {
  const describeCode = createCodeDescriber(comparison)
  const rank = ({ code, paths }: ChangedSection) =>
    code[0] ? TOUCHED_ORDER.indexOf(code[0].touched) : paths[0] ? 3 : 4
  return pairArtifacts(comparison)
    .flatMap(([old, artifact]) => {
      if (isUnlinkedDocument(comparison.past.project.graph, old) && isUnlinkedDocument(comparison.now.graph, artifact))
        return []
      const changes = compareArtifact(comparison, old, artifact, describeCode)
      return isWork((artifact ?? old)!) ? changes.filter(({ code }) => code.length > 0) : changes
    })
    .sort((a, b) => rank(a) - rank(b) || byCodeUnit(a.file, b.file))
}

/** The changed artifacts, each as its old and its new version. A document is included if it is or was in the graph. */
function pairArtifacts({ now, past, track, oldName }: Comparison): [Artifact | undefined, Artifact | undefined][] {
  const isChanged = ({ file, opaque }: Artifact) =>
    !opaque && past.changed.has(now.layout.actual.get(file)?.normalize() ?? file)
  const pairs = past.project.graph.artifacts
    .filter(isChanged)
    .map((old): [Artifact, Artifact | undefined] => [old, track(old)])
  const paired = new Set(pairs.map(([, artifact]) => artifact))
  const others = now.graph.artifacts.filter((artifact) => isChanged(artifact) && !paired.has(artifact))
  return [
    ...pairs,
    ...others.map((artifact): [Artifact | undefined, Artifact] => {
      const found = past.project.graph.resolve(`./${oldName(artifact.file)}`, '')
      return [found.kind === 'artifact' && found.artifact.type === 'doc' ? found.artifact : undefined, artifact]
    }),
  ]
}

function compareArtifact(
  { now, past, partsOf }: Comparison,
  old: Artifact | undefined,
  artifact: Artifact | undefined,
  describeCode: (oldLinks: AnnotationLink[], links: AnnotationLink[]) => LinkingCode[],
): ChangedSection[] {
  const oldLinks = old ? past.project.graph.annotationsOf(old) : []
  const links = artifact ? now.graph.annotationsOf(artifact) : []
  const { id, file, paths: scopes } = (artifact ?? old)!
  const paths = scopes.map(({ value }) => value)
  if (!old || !artifact) {
    const diff = printDiff(old?.body.trim() ?? '', artifact?.body.trim() ?? '')
    return [
      {
        target: id,
        change: old ? 'removed' : 'added',
        file,
        line: 1,
        diff,
        code: describeCode(oldLinks, links),
        paths,
      },
    ]
  }

  return partsOf(old, artifact).flatMap(([before, after]): ChangedSection | [] => {
    if (before && after && withoutLayout(before.text) === withoutLayout(after.text)) return []
    const [to, part] = after ? [artifact, after] : [old, before!]
    const isRenamed = before && after && before.section?.label !== after.section?.label
    // If only the heading changed, only the links to its old name are affected.
    const isSameRule = isRenamed && withoutLayout(before.textBelowHeading) === withoutLayout(after.textBelowHeading)
    const code = isSameRule
      ? describeCode(
          oldLinks.filter(({ section }) => section === before.section),
          [],
        )
      : describeCode(keepAffected(oldLinks, before, artifact), keepAffected(links, after, old))
    return {
      target: targetName({ to: artifact, section: part.section }),
      ...(isRenamed && { was: targetName({ to: old, section: before.section }) }),
      change: !before ? 'added' : after ? 'changed' : 'removed',
      ...{ file, line: to.bodyLine + part.span[0] },
      diff: printDiff(before?.text ?? '', after?.text ?? ''),
      code,
      paths: isSameRule ? [] : paths,
    }
  })
}

const textOf = ({ body }: Artifact, section: Section): string => {
  const lines = body.split('\n')
  return withoutLayout(
    spansOf([section])
      .flatMap((span) => lines.slice(...span))
      .join(''),
  )
}

/**
 * The links that a change to `part` affects: those to the whole artifact, to the part or a section around it, and to
 * the rows or items in it that differ in the `other` version.
 */
function keepAffected(links: AnnotationLink[], part: Part | undefined, other: Artifact): AnnotationLink[] {
  if (!part) return []
  // Every link is affected by the opening, since a bundle includes it with any section.
  if (!part.section) return links
  return links.filter(({ to, section }) => {
    if (!section || contains(section.span, part.span)) return true
    if (!overlaps(section.span, part.span)) return false
    const twin = other.outline.sections.find(({ kind, name }) => kind === section.kind && name === section.name)
    return !twin || textOf(other, twin) !== textOf(to, section)
  })
}

/**
 * Returns a function that describes the code behind some links. An old link is included if it is still in the code,
 * even if it no longer resolves.
 */
function createCodeDescriber({ now, newName, changeOf }: Comparison) {
  const comments = groupBy(now.graph.comments, ({ file }) => file)
  function describe({
    file,
    annotation,
    target,
  }: Pick<AnnotationLink, 'file' | 'annotation'> & { target: string }): LinkingCode {
    const change = changeOf(file)
    const subject = change?.after.subjectOf(annotation)
    const touched = !change?.isChanged ? 'nothing' : !subject || change.changed.has(subject) ? 'code' : 'file'
    return {
      file,
      line: annotation.line,
      tag: now.tests.isCode({ file, annotation }) ? annotation.tag : 'test',
      symbol: annotation.symbol ?? subject?.name ?? null,
      target,
      touched,
    }
  }

  function findToday({ file: oldFile, annotation }: AnnotationLink) {
    const file = newName(oldFile)
    if (annotation.inConfig) {
      const isWritten = now.graph.configLinks.some((link) => link.annotation.target === annotation.target)
      return isWritten && now.graph.documents.has(file) ? [{ file, annotation }] : []
    }
    return (comments.get(file) ?? []).filter((comment) => comment.annotation.target === annotation.target)
  }

  return (oldLinks: AnnotationLink[], links: AnnotationLink[]): LinkingCode[] => {
    const all = [
      ...oldLinks.flatMap((link) => findToday(link).map((found) => ({ ...found, target: targetName(link) }))),
      ...links.map((link) => ({ ...link, target: targetName(link) })),
    ]
    const distinct = new Map(all.map((link) => [`${link.file} ${link.annotation.line}`, link]))
    return Array.from(distinct.values(), describe).sort(
      (a, b) =>
        TOUCHED_ORDER.indexOf(a.touched) - TOUCHED_ORDER.indexOf(b.touched) ||
        byCodeUnit(a.file, b.file) ||
        a.line - b.line,
    )
  }
}
