import { openTasks } from '../bundle/task-bundle.ts'
import { summarize, type Summary } from '../checks/baseline.ts'
import { resolveOutDir } from '../emit/conflicts.ts'
import { lastOutputFolder } from '../emit/last-output.ts'
import { withManifest } from '../emit/manifest.ts'
import { governorsOf } from '../graph/governors.ts'
import { ARTIFACT_TYPES, CONTEXTIA_FOLDER, isMarkdown } from '../model/artifact.ts'
import { DEFAULT_OUT_DIR } from '../model/config.ts'
import type { Content } from '../model/output.ts'
import { isWithin } from '../model/paths.ts'
import { fromRoot } from '../workspace/disk.ts'
import { listOwnFiles } from '../workspace/output-files.ts'
import type { Project } from '../workspace/project.ts'
import { type CoverageFigures, measureCoverage } from './coverage/coverage.ts'
import { listUnreviewed } from './review.ts'
import type { RunSummary, TestRun } from './test-run.ts'

export type OutputState = 'current' | 'stale' | 'missing'

export interface Status {
  artifacts: Record<string, number>
  openTasks: number
  annotations: number
  findings: Summary
  unreviewed: string[]
  coverage: CoverageFigures
  results?: RunSummary | undefined
  output: { folder: string; state: OutputState }
}

/** A word after a tag that turns out to be prose is no annotation. */
export const countLinks = ({ graph }: Project): { artifacts: number; annotations: number } => ({
  artifacts: graph.artifacts.length,
  annotations: graph.annotations.filter(
    ({ found, annotation }) => found.kind !== 'none' || annotation.ifUnresolved === 'error',
  ).length,
})

export function measureStatus(project: Project, run?: TestRun): Status {
  const { graph } = project
  const count = <T>(items: T[], test: (item: T) => boolean) => items.filter(test).length
  const byType = ARTIFACT_TYPES.map(
    (type) => [type, count(graph.artifacts, (artifact) => artifact.type === type)] as const,
  )
  return {
    artifacts: Object.fromEntries(byType.filter(([, number]) => number > 0)),
    openTasks: openTasks(graph).length,
    annotations: countLinks(project).annotations,
    findings: summarize(project.check({ live: true, extra: run?.failures })),
    unreviewed: listUnreviewed(project),
    coverage: measureCoverage(project, run).figures,
    results: run?.summary,
    output: inspectOutput(project),
  }
}

/** Whether the project has any text that a search could find or a link could name. */
export const hasDocuments = ({ graph }: Project): boolean =>
  graph.artifacts.some(({ type }) => type !== 'identity') ||
  graph.files.some((file) => isMarkdown(file) && !isWithin(file, CONTEXTIA_FOLDER))

/** A project has few links if less than this share of its source files has one. A guess. */
const FEW_LINKS_SHARE = 0.25

/** A norm's `paths` don't count as links here: one style rule for all files says nothing about what each must do. */
export function hasFewLinks(project: Project): boolean {
  const { graph, layout } = project
  const linked = layout.codeFiles.filter((file) =>
    governorsOf(graph, file).some((governor) => 'annotation' in governor || governor.to.type !== 'norm'),
  )
  return linked.length < layout.codeFiles.length * FEW_LINKS_SHARE && hasDocuments(project)
}

/** Root-relative. */
export const findOutputFolder = ({ root, config }: Project): string =>
  fromRoot(root, resolveOutDir(root, config.outDir ?? lastOutputFolder(root) ?? DEFAULT_OUT_DIR))

function inspectOutput(project: Project): Status['output'] {
  const { files } = project
  const folder = findOutputFolder(project)
  const written = listOwnFiles(files, `${folder}/`)
  if (written.length === 0) return { folder, state: 'missing' }
  const { contents } = project.output()
  const expected = withManifest(contents)
  const holds = (file: string, content: Content) =>
    files.info(file)?.kind === 'file' && files.read(file).toString() === content.join('')
  const isCurrent =
    written.every((name) => expected.has(name)) &&
    [...contents].every(([name, content]) => holds(`${folder}/${name}`, content))
  return { folder, state: isCurrent ? 'current' : 'stale' }
}
