import type { Hash } from 'node:crypto'
import type { Graph } from '../graph/graph.ts'
import { addImplicitLinks } from '../graph/implicit-links.ts'
import type { Artifact } from '../model/artifact.ts'
import { getOrCreate } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import type { ContextIndex, IndexAnnotation, IndexArtifact } from '../model/output.ts'
import { toIndexBundle } from './bundle.ts'
import type { RenderCache } from './render-cache.ts'
import type { Bundle, View } from './types.ts'

export interface Indexed {
  tasks: Map<Artifact, string>
  paths: Map<string, string>
  bundles: Map<string, Bundle>
}

/**
 * The text of `index.json` in pieces, with one entry on a line: agents' tools cut long lines short.
 * `inputs` holds what the index does not spell out itself, and is completed with what it does.
 */
export function printIndex(
  { graph, date, implicitLinks }: View,
  { tasks, paths, bundles }: Indexed,
  renderCache: RenderCache,
  inputs: Hash,
): { pieces: string[]; inputs: string } {
  // In a watch, most bundles are the very ones of the last build.
  const printBundle = (bundle: Bundle) =>
    getOrCreate(renderCache.printed, bundle, () => JSON.stringify(toIndexBundle(bundle)))
  const members = [
    wrap(
      '"artifacts": {',
      (implicitLinks ? addImplicitLinks(graph, implicitLinks) : graph).artifacts.map(
        (artifact) => `${quote(artifact.id)}: ${JSON.stringify(describe(artifact, graph))}`,
      ),
      '},',
    ),
    wrap(
      '"annotations": [',
      listAnnotations(graph).map((entry) => JSON.stringify(entry)),
      '],',
    ),
    wrap(
      '"tasks": {',
      Array.from(tasks, ([{ id }, name]) => `${quote(id)}: ${quote(name)}`),
      '},',
    ),
    wrap(
      '"paths": {',
      Array.from(paths, ([file, name]) => `${quote(file)}: ${quote(name)}`),
      '},',
    ),
    wrap(
      '"bundles": {',
      Array.from(bundles, ([name, bundle]) => `${quote(name)}: ${printBundle(bundle)}`),
      '}',
    ),
  ]
  for (const member of members) inputs.update(member)
  const head = {
    format: 1,
    inputs: `sha256:${inputs.digest('hex')}`,
    tokenizer: 'o200k_base',
    asOf: date ?? null,
  } satisfies Partial<ContextIndex>
  return { pieces: [JSON.stringify(head, null, 2).replace(/\n\}$/, ',\n'), ...members, '}\n'], inputs: head.inputs }
}

const quote = (text: string): string => JSON.stringify(text)

const wrap = (open: string, rows: string[], close: string): string =>
  rows.length > 0 ? `  ${open}\n    ${rows.join(',\n    ')}\n  ${close}\n` : `  ${open}${close}\n`

function describe(artifact: Artifact, graph: Graph): IndexArtifact {
  const { type, title, status = null, file } = artifact
  return {
    type,
    title,
    status,
    file,
    links: [...new Set(graph.linksOf(artifact).map(({ to }) => to.id))].sort(byCodeUnit),
  }
}

function listAnnotations(graph: Graph): IndexAnnotation[] {
  return graph.annotations.flatMap(({ file, annotation: { line, column, tag, target, symbol }, found }) => {
    if (found.kind === 'none' || (found.kind === 'artifact' && found.missing === '#')) return []
    const named =
      found.kind === 'url' ? { target, section: null } : { target: found.artifact.id, section: found.label ?? null }
    return { file, line, column, tag, kind: found.kind, ...named, symbol }
  })
}
