// `contextia sync`: plans the changes that bring the agents' files up to date with the project.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Count } from '../../bundle/render-cache.ts'
import type { Artifact } from '../../model/artifact.ts'
import type { Agent } from '../../model/config.ts'
import type { Diagnostic } from '../../model/diagnostic.ts'
import { byCodeUnit } from '../../model/order.ts'
import { hasSyncMark } from '../../model/output.ts'
import { readIfThere } from '../../workspace/files/disk.ts'
import { EditRefusal } from '../../workspace/writing/edits.ts'
import { diskFiles } from '../../workspace/files/files.ts'
import type { Project } from '../../workspace/project.ts'
import { listBelow } from '../../workspace/listing/walk.ts'
import { AGENT_FORMATS } from '../agents.ts'
import { CLAUDE_SETTINGS } from '../claude.ts'
import { detectRunner } from '../init/detection.ts'
import { OUR_HOOK } from '../init/settings-file.ts'
import { isOwnRule, listLoadedFiles } from '../own-files.ts'
import { isOutsideOrInGit, resolveWritePath, planEdit, type Step } from '../steps.ts'
import { arrangeBlocks, planBlocks, readOwnText } from './instructions.ts'
import { renderGuide } from './managed-block.ts'
import { markFor, renderAlwaysOn, renderRuleFiles } from './rule-files.ts'

const UNREAD: string[] = ['malformed-frontmatter', 'missing-required-field', 'too-large', 'unreadable-file']

export function planSync(project: Project, count: Count): Step[] {
  const { root, config, emitted } = project
  // Plain `npx` would download a package of that name where this one is not installed.
  const runner = detectRunner(root).replace('npx', 'npx --no-install')
  const command = existsSync(join(root, 'package.json')) ? `${runner} contextia` : 'contextia'
  const arrangement = arrangeBlocks(project)
  const readersOf = (file: string) => config.agents.filter((agent) => arrangement.blockOf.get(agent) === file)
  // An agent without rule files can get the `always` artifacts only from its block.
  const holdsAlwaysOn = (file = '') =>
    readersOf(file).some((agent) => 'settings' in AGENT_FORMATS[agent] && !AGENT_FORMATS[agent].rules)
  const contentOf = (file: string) =>
    renderGuide(
      project,
      command,
      readersOf(file).every((agent) => 'settings' in AGENT_FORMATS[agent]),
    ) + (holdsAlwaysOn(file) ? renderAlwaysOn(emitted, count) : '')

  const hasClaudeHook = OUR_HOOK.test(readIfThere(join(root, CLAUDE_SETTINGS)) ?? '')
  const rules = renderRuleFiles(emitted, count, (agent) => ({
    guide: arrangement.blockOf.has(agent) ? undefined : renderGuide(project, command, true),
    hasAlwaysOn: holdsAlwaysOn(arrangement.blockOf.get(agent)),
    onlyPoints: agent === 'claude' && hasClaudeHook,
    importsAgentsMd: agent === 'claude' && arrangement.claudeFallsBack,
    loads: createLoadTest(project, agent),
  }))
  const steps = [...planRuleFiles(project, rules), ...planBlocks(project, arrangement, contentOf)]
  return steps.sort((a, b) => byCodeUnit(a.file, b.file))
}

/**
 * Returns a test for whether the agent loads an artifact by itself. It reads files without their managed block, so that
 * what one `sync` writes does not change what the next one does.
 */
function createLoadTest(project: Project, agent: Agent): (artifact: Artifact) => boolean {
  const own = AGENT_FORMATS[agent].hook?.ownFiles
  if (!own) return () => false
  const instructions = project.graph.artifacts.flatMap(({ file, preset }) => (preset === 'instructions' ? file : []))
  const loaded = listLoadedFiles(project, own, instructions, (file) => readOwnText(project.root, file))
  return (artifact) => isOwnRule(own, artifact) || loaded.includes(artifact.file)
}

function planRuleFiles(project: Project, files: Map<string, string>): Step[] {
  const { root } = project
  // Two names may be one file: `.claude/skills` is often a symlink to `.agents/skills`.
  const wanted = new Map([...files.keys()].map((name) => [resolveWritePath(root, name), name]))
  const unread = project
    .check()
    .diagnostics.filter(({ code, severity }) => UNREAD.includes(code) && severity === 'error')

  const writes = [...wanted.values()].flatMap((name) =>
    planEdit(root, name, (text) => {
      if (text === undefined || hasSyncMark(text)) return files.get(name)
      throw new EditRefusal('Contextia did not write it. Rename or remove it.')
    }),
  )
  const removals = listSynced(root)
    .filter((file) => !wanted.has(file))
    .flatMap((file) => planEdit(root, file, (text = '') => refuseIfUnread(text, unread)))
  return [...writes, ...removals]
}

/**
 * Refuses to remove a rule whose artifact can't be read, so that a typo in frontmatter does not take it from the
 * agents.
 */
function refuseIfUnread(text: string, unread: Diagnostic[]): undefined {
  const diagnostic = unread.find(({ file }) => text.includes(markFor(file)))
  if (diagnostic)
    throw new EditRefusal(`Its source cannot be read. ${diagnostic.file}:${diagnostic.line}: ${diagnostic.message}.`)
}

/** What earlier runs wrote, for any agent. */
function listSynced(root: string): string[] {
  const places = Object.values(AGENT_FORMATS).flatMap(({ rules, skills }) => [
    { folder: skills, ending: '/SKILL.md' },
    ...(rules ? [rules] : []),
  ])
  const files = places.flatMap(({ folder, ending }) => {
    const real = resolveWritePath(root, folder)
    if (isOutsideOrInGit(real)) return []
    return listBelow(diskFiles(root), `${real}/`).filter((file) => file.endsWith(ending))
  })
  return [...new Set(files)].filter((file) => hasSyncMark(readIfThere(join(root, file)) ?? ''))
}
