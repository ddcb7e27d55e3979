import type { Output } from '../bundle/output.ts'
import type { RenderCache } from '../bundle/render-cache.ts'
import type { View } from '../bundle/types.ts'
import type { CheckResult } from '../checks/baseline.ts'
import type { Graph } from '../graph/graph.ts'
import { addImplicitLinks, type ImplicitLinks } from '../graph/implicit-links.ts'
import type { Tree } from '../graph/mentions/tree.ts'
import type { TestLinks } from '../graph/test-links.ts'
import type { Annotation } from '../model/annotation.ts'
import type { Config } from '../model/config.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import type { Scanner } from '../parse/annotations.ts'
import type { CodeGraph } from '../rank/code-map.ts'
import { type Files, readText } from './files.ts'
import type { Layout } from './layout.ts'
import type { OutputFiles } from './output-cache.ts'
import type { Records } from './records.ts'

/** `step` names the part of the work that is being counted, where there are several. */
export type Progress = (done: number, total: number, step?: string) => void

export interface CheckOptions {
  /** Also reports what has expired or gone stale by today's date. */
  live?: boolean
  /** Further diagnostics to include, which do not come from the project's files. */
  extra?: Diagnostic[]
  withoutBaseline?: boolean
}

/** A project as its files were at one moment. */
export interface Project extends Records {
  root: string
  files: Files
  /** In milliseconds since the epoch. */
  readAt: number
  /** Reports the progress of long work that is done on demand, such as indexing. */
  onProgress: Progress | undefined
  config: Config
  layout: Layout
  graph: Graph
  /** The project's files, against which a document's mentions are resolved. */
  tree: Tree
  /** Tells links from tests apart from links from other code. */
  tests: TestLinks
  scanner: Scanner
  renderCache: RenderCache
  /** The view for emitted files. It has a date only if the config sets one. */
  emitted: View
  /** The view for live answers, which has a date and implicit links. */
  live: View & { date: string; implicitLinks: ImplicitLinks }
  /** Of a file's implicit links, those from its comments. They are found without reading any other source file. */
  citationsIn: ImplicitLinks
  /** Whether annotations were looked for in a file. */
  isScanned(file: string): boolean
  /** Scans one file for annotations. It is for files of which `isScanned` is false. */
  scan(file: string, diagnostics: Diagnostic[]): Annotation[]
  check(options?: CheckOptions): CheckResult
  /** Makes every bundle. */
  render(): Output
  /** The files to emit. They may come from the cache, unless `render` has been called. */
  output(): OutputFiles
  codeGraph(): CodeGraph
}

/** The same project, with a graph in which the implicit links count as annotations. */
export const withImplicitLinks = (project: Project): Project => ({
  ...project,
  graph: addImplicitLinks(project.graph, project.live.implicitLinks),
})

/** The text of a project file, unless it is too large to scan. */
export const readProjectFile = ({ files, layout }: Project, file: string): string | undefined =>
  readText(files, layout.actual.get(file) ?? file, LIMITS.codeBytes)
