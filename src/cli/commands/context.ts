import { findShellAgent } from '../../agents/agents.ts'
import { withoutOwnFiles } from '../../agents/asking-agent.ts'
import { textOf, toIndexBundle } from '../../bundle/bundle.ts'
import type { Bundle } from '../../bundle/types.ts'
import {
  assembleLive,
  type LiveOptions,
  loadContext,
  mentionErrors,
  mentionUnwritten,
  planLive,
} from '../../features/context.ts'
import { addChanges } from '../../features/changes.ts'
import { findSubject, type Subject } from '../../features/lookup.ts'
import { ContextiaError } from '../../model/error.ts'
import { groupBy } from '../../model/maps.ts'
import { plural, printable } from '../../model/wording.ts'
import { describeReason } from '../../reporters/reasons.ts'
import type { Project } from '../../workspace/project.ts'
import { type CommonFlags, openProject, report, resultLimit, toProjectPath, warn } from '../io.ts'
import { formatTable } from '../table.ts'

interface Flags extends CommonFlags, LiveOptions {
  changed?: string | true
  explain?: boolean
}

export function run(targets: string[], flags: Flags): void {
  const { project: whole } = openProject(flags)
  const subject = chooseSubject(whole, targets, flags)
  const { project, mention: leftOut } = withoutOwnFiles(
    whole,
    flags.json || flags.explain ? undefined : findShellAgent(),
    subject,
  )
  // A bundle shared by several files has the reasons of the first, so `--explain` assembles this file's own.
  const bundle = flags.explain
    ? assembleLive(project, planLive(project, subject, flags))
    : loadContext(project, subject, { ...flags, limit: resultLimit(flags) })
  if (flags.explain) report(flags, explain(bundle), () => printExplanation(bundle))
  else report(flags, { ...toIndexBundle(bundle), text: textOf(bundle) }, ({ text }) => printable(text))

  for (const mention of [leftOut, mentionUnwritten(project, subject), mentionErrors(project, subject)]) {
    if (mention) warn(mention)
  }
}

function chooseSubject(project: Project, targets: string[], { changed, query }: Flags): Subject {
  if (targets.length === 0 && !changed && query === undefined) {
    throw new ContextiaError('Name a task or a file, or use --query or --changed.')
  }
  const named = findSubject(project, targets, (word) => toProjectPath(project.root, word))
  return changed ? addChanges(project, named, changed === true ? undefined : changed) : named
}

function explain(bundle: Bundle) {
  const { tokens, budget, items } = toIndexBundle(bundle)
  const parts = [
    ...[...groupBy(bundle.items, ({ layer }) => layer)].map(([name, group]) => ({
      name,
      tokens: group.reduce((sum, { rendering }) => sum + rendering.size, 0),
    })),
    ...bundle.listings.map(({ heading, size }) => ({ name: heading.toLowerCase(), tokens: size })),
  ]
  const frame = { name: 'frame', tokens: tokens - parts.reduce((sum, part) => sum + part.tokens, 0) }
  return {
    tokens,
    budget,
    layers: [...parts, frame].map((layer) => ({ ...layer, share: Number((layer.tokens / budget).toFixed(3)) })),
    items: items.map((item, index) => ({ ...item, tokens: bundle.items[index]!.rendering.size })),
  }
}

function printExplanation(bundle: Bundle): string {
  const { tokens, budget, layers } = explain(bundle)
  const items = bundle.items.map((item) => [
    item.artifact.id,
    item.artifact.type,
    item.rendering.depth,
    item.rendering.size,
    describeReason(item),
  ])
  return [
    formatTable(['Item', 'Type', 'Depth', 'Tokens', 'Why'], items),
    formatTable(
      ['Layer', 'Tokens', 'Of budget'],
      layers.map((layer) => [layer.name, layer.tokens, `${Math.round(layer.share * 100)}%`]),
    ),
    `${plural(tokens, 'token')} of ${plural(budget, 'token')}.`,
  ].join('\n\n')
}
