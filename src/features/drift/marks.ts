// The `[Out of date: …]` marks that a live answer puts after text with known drift.
import type { Mark } from '../../bundle/artifact-text.ts'
import { type Artifact, isMarkdown } from '../../model/artifact.ts'
import { groupBy } from '../../model/maps.ts'
import { listSome, oneLine } from '../../model/wording.ts'
import type { Project } from '../../workspace/project.ts'
import { describeOutdated, findKnown } from './known.ts'

const MAX_IN_MARK = 4

/** One for each paragraph, table row or code block that holds a dead name or an outdated value. */
export function findMarks(project: Project, artifact: Artifact): Mark[] {
  const { file, bodyLine } = artifact
  if (!isMarkdown(file) || !project.graph.documents.has(file)) return []
  const { mentions, outdated } = findKnown(project, file, artifact)
  const findings = [...mentions, ...outdated.map((value) => ({ ...value, message: describeOutdated(value) }))]
  return Array.from(
    groupBy(findings, ({ blockEnd }) => blockEnd),
    ([blockEnd, inBlock]) => ({
      line: blockEnd - bodyLine,
      text: oneLine(listSome([...new Set(inBlock.map(({ message }) => message))], MAX_IN_MARK, '; ')),
    }),
  )
}
