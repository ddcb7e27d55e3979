import { renderHead } from '../bundle/item.ts'
import { chooseWhole } from '../bundle/select.ts'
import { summaryOf } from '../bundle/summary.ts'
import type { ResolvedArtifact } from '../graph/targets.ts'
import type { Span } from '../model/artifact.ts'
import type { AskedDepth } from '../model/config.ts'
import { formatPlace, placeIn } from '../model/diagnostic.ts'
import type { IndexAnnotation } from '../model/output.ts'
import { contains, mergeSpans, spansOf } from '../model/spans.ts'
import { oneLine } from '../model/wording.ts'
import type { Project } from '../workspace/project.ts'
import { type Match, toMatch } from './find.ts'
import { renderCacheFor } from './live-rendering.ts'

export interface Shown extends Match {
  section: string | null
  text: string
  implementations?: Pick<IndexAnnotation, 'file' | 'line' | 'column' | 'tag' | 'section' | 'symbol'>[]
}

/** Unlike a bundle, this gives the text of a skill or a reference too: it is how those are read on demand. */
export function show(
  project: Project,
  { artifact, section }: Pick<ResolvedArtifact, 'artifact' | 'section'>,
  depth: AskedDepth = 'full',
  withCode = false,
): Shown {
  const { graph } = project
  const renderCache = renderCacheFor(project, [chooseWhole(artifact)])
  const artifactText = renderCache.artifactTextOf(artifact)
  const spans: Record<AskedDepth, () => Span[]> = {
    meta: () => [],
    summary: () => summaryOf(artifact, renderCache),
    full: () => [artifactText.whole],
  }
  const body = (
    section && depth !== 'meta'
      ? artifactText.print(mergeSpans(spansOf([section])))
      : artifactText.printWithCuts(spans[depth]())
  ).join('')
  const successors = graph.successorsOf(artifact).map(({ id }) => id)
  const note = graph.isRetired(artifact)
    ? `retired${successors.length > 0 ? `, see ${successors.join(', ')}` : ''}`
    : undefined

  const annotationLinks = graph
    .annotationsOf(artifact)
    .filter(
      (annotationLink) => !section || (annotationLink.section && contains(section.span, annotationLink.section.span)),
    )
  return {
    ...toMatch(artifact),
    section: section?.name ?? null,
    text: [renderHead(artifact, note, depth === 'full' && !section), body].filter(Boolean).join('\n\n'),
    ...(withCode && {
      implementations: annotationLinks.map(({ file, section, annotation: { line, column, tag, symbol } }) => ({
        file,
        line,
        column,
        tag,
        section: section?.name ?? null,
        symbol,
      })),
    }),
  }
}

export function printShown({ id, type, status, file, text, implementations }: Shown): string {
  const places = implementations?.map(({ file, tag, section, symbol, ...at }) =>
    [`- ${formatPlace(placeIn(file, at))}`, symbol, `(@${tag}${section ? ` #${section}` : ''})`]
      .filter(Boolean)
      .join(' '),
  )
  const code = places ? [`## Implementations\n\n${places.map(oneLine).join('\n') || 'No code links it.'}`] : []
  return [oneLine([id, type, status, file].filter(Boolean).join(' · ')), text.trimEnd(), ...code]
    .filter(Boolean)
    .join('\n\n')
}
