// Which documents most need mending: those that agents are given, and then those with the most findings.
import { findDrift } from '../../features/drift/drift.ts'
import { findAllKnown } from '../../features/drift/known.ts'
import { groupBy } from '../../model/maps.ts'
import type { Project } from '../../workspace/project.ts'
import { toDiagnostics } from '../drift.ts'
import { createFramer } from '../frame.ts'
import type { CandidateOptions } from './candidates.ts'
import type { PageDocumentToMend } from './data.ts'

/** Agents load these by themselves. */
const FOR_AGENTS =
  /(^|\/)((AGENTS|CLAUDE|GEMINI|SKILL)\.md$|\.(claude|cursor|agents|kiro)\/|\.github\/(copilot-)?instructions)/

/** Without `searchAll`, as in a dev server that can't wait for git, it lists only the drift that is already known. */
export function listDocumentsToMend(
  project: Project,
  { searchAll, onProgress }: CandidateOptions,
): PageDocumentToMend[] {
  const { graph, files } = project
  const findings = toDiagnostics(searchAll ? findDrift(project, { onProgress }) : findAllKnown(project))
  const linked = graph.artifacts.filter(
    (artifact) => artifact.type !== 'doc' || graph.annotationsOf(artifact).length > 0,
  )
  const isLinked = new Set(linked.map(({ file }) => file))
  const frame = createFramer(files)
  return Array.from(
    groupBy(findings, ({ file }) => file),
    ([file, inFile]) => ({
      file,
      isForAgents: isLinked.has(file) || FOR_AGENTS.test(file),
      findings: inFile.map(({ code, message, line, column, ...finding }) => ({
        ...{ code, message, file, line, column, severity: 'warning' as const },
        frame: frame({ ...finding, line, column }).frame,
      })),
    }),
  ).sort((a, b) => Number(b.isForAgents) - Number(a.isForAgents) || b.findings.length - a.findings.length)
}
