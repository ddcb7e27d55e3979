import { selectForTask } from '../../bundle/select.ts'
import { isWanted } from '../../bundle/selection.ts'
import type { Item } from '../../bundle/types.ts'
import { assembleLive, planLive } from '../../features/context.ts'
import { findSubject, findTarget } from '../../features/lookup.ts'
import { governorsOf } from '../../graph/governors.ts'
import { targetName } from '../../graph/graph.ts'
import { isExpired } from '../../graph/lifetimes.ts'
import type { Artifact } from '../../model/artifact.ts'
import { CONFIG_FILE, type Profile } from '../../model/config.ts'
import { describeReason } from '../../reporters/reasons.ts'
import type { Project } from '../../workspace/project.ts'
import { type CommonFlags, openProject, report, toProjectPath } from '../io.ts'

export function run(id: string, target: string, flags: CommonFlags & { profile?: Profile }): void {
  const { project } = openProject(flags)
  const { artifact } = findTarget(project, id)
  const subject = findSubject(project, [target], (word) => toProjectPath(project.root, word))
  const { items } = assembleLive(project, planLive(project, subject, { profile: flags.profile, user: false }))
  const item = items.find((candidate) => candidate.artifact.id === artifact.id)
  const { reason = null, via = [] } = item ?? {}
  report(flags, { id: artifact.id, depth: item?.rendering.depth ?? null, reason, via }, ({ depth }) => {
    if (!item) return `${artifact.id} is not in the bundle of ${target}: ${explainAbsence(project, artifact)}.`
    const result =
      depth === 'omitted'
        ? `belongs in the bundle of ${target}, which has no room for it`
        : `is in the bundle of ${target}, at depth ${depth}`
    const files = 'task' in subject ? selectForTask(project.live, subject.task, 'default').files.all : subject.files
    const chain = [...(reason === 'link' ? via : []), artifact.id].flatMap(
      (step) => items.find((other) => other.artifact.id === step) ?? [],
    )
    const steps = chain.map((step, index) => {
      const earlier = step.reason === 'link' && chain[index - 1]
      return `  ${step.artifact.id}: ${earlier ? describeStep(earlier) : describeStart(step, files, project)}`
    })
    return [`${artifact.id} ${result}:`, ...steps].join('\n')
  })
}

function explainAbsence({ graph, config, live }: Project, artifact: Artifact): string {
  if (isExpired(artifact, live.date)) return `it expired on ${artifact.expires!.value}`
  if (!isWanted(artifact, config)) return `the config leaves ${artifact.type}s out`
  return graph.isRetired(artifact)
    ? 'it is retired, and governs no paths'
    : 'no path, annotation or link within reach brings it in'
}

const describeStep = ({ artifact, note }: Item): string =>
  note?.startsWith('superseded') ? `supersedes ${artifact.id}` : `linked from ${artifact.id}`

function describeStart(item: Item, files: string[], { graph, live }: Project): string {
  const { artifact, reason } = item
  const implicit = reason === 'mention' && files.flatMap(live.implicitLinks).find(({ to }) => to === artifact)
  if (implicit) {
    const { how, file, annotation, section } = implicit
    const line = artifact.bodyLine + (section?.span[0] ?? 0)
    return how === 'cited'
      ? `cited by a comment at ${file}:${annotation.line}`
      : `${targetName(implicit)} names ${file}, or a symbol in it (from line ${line})`
  }
  const find = (file: string) =>
    governorsOf(graph, file).find((governor) => governor.to === artifact && 'scope' in governor === (reason === 'path'))
  const file = reason === 'path' || reason === 'annotation' ? files.find(find) : undefined
  const governor = file === undefined ? undefined : find(file)
  if (!governor) return describeReason(item)
  if ('scope' in governor) return `${describeReason(item)}, which matches ${file}`
  const { line, inConfig } = governor.annotation
  return inConfig
    ? `named by a link at ${CONFIG_FILE}:${inConfig.line}, whose paths match ${file}`
    : `${describeReason(item)} at ${file}:${line}`
}
