// Which of AGENTS.md, CLAUDE.md and GEMINI.md get the managed block. Each agent must get it once, and lose none of the
// user's own text: a new CLAUDE.md hides AGENTS.md from Claude Code, and a new AGENTS.md hides CLAUDE.md from OpenCode.
import { join } from 'node:path'
import type { Agent } from '../../model/config.ts'
import { groupBy } from '../../model/maps.ts'
import { plural } from '../../model/wording.ts'
import { isLinkAsText, listImports } from '../../sources/instructions.ts'
import { readIfThere } from '../../workspace/files/disk.ts'
import { EditRefusal } from '../../workspace/writing/edits.ts'
import type { Project } from '../../workspace/project.ts'
import { findCheckoutTop, foldersUpFrom } from '../../workspace/files/root.ts'
import { AGENT_FORMATS, INSTRUCTION_FILES } from '../agents.ts'
import { listFallbackFiles } from '../codex.ts'
import { detectAgents } from '../init/detection.ts'
import { jsonFile } from '../init/settings-file.ts'
import { planSettingsFile } from '../init/settings.ts'
import { OPENCODE_CONFIGS } from '../opencode.ts'
import { isChange, isOutsideOrInGit, resolveWritePath, planEdit, type Step } from '../steps.ts'
import { placeBlock } from './managed-block.ts'

const [AGENTS_MD, CLAUDE_MD, GEMINI_MD] = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md']

export interface Arrangement {
  /** The file whose block each agent reads. One that reads none gets the same lines as a rule file. */
  blockOf: Map<Agent, string>
  /** The files whose block only imports AGENTS.md. */
  importers: string[]
  /** Claude Code reads AGENTS.md, and only because there is no CLAUDE.md. */
  claudeFallsBack: boolean
  /** AGENTS.md is there only for the block, and hides the user's CLAUDE.md from OpenCode. */
  hidesClaudeMd: boolean
  hasAgentsMd: boolean
}

const importsAgentsMd = (text = ''): boolean => listImports(CLAUDE_MD, text).some(({ file }) => file === AGENTS_MD)

function placeOf(root: string, name: string): string {
  const text = readIfThere(join(root, name))
  return resolveWritePath(root, isLinkAsText(text) ? text! : name)
}

/**
 * The file's text without the managed block. Undefined if it has nothing else, so that a file which `sync` created is
 * never taken for the user's.
 */
export function readOwnText(root: string, name: string): string | undefined {
  const text = readIfThere(join(root, name))
  try {
    return placeBlock(text, undefined)
  } catch (error) {
    if (error instanceof EditRefusal) return text
    throw error
  }
}

/**
 * Whether there is an AGENTS.md in a sub-folder, or above the root in its repository. A CLAUDE.md at the root would
 * hide those from Claude Code too.
 */
function hasOtherAgentsMd({ root, graph }: Project): boolean {
  const folders = [...foldersUpFrom(root)]
  const top = folders.indexOf(findCheckoutTop(root) ?? root)
  const isAbove = folders.slice(1, top + 1).some((folder) => readOwnText(folder, AGENTS_MD) !== undefined)
  return isAbove || graph.files.some((file) => file.endsWith(`/${AGENTS_MD}`))
}

export function arrangeBlocks(project: Project): Arrangement {
  const { root } = project
  const { agents } = project.config
  const own = (name: string) => readOwnText(root, name)
  const isUsers = (name: string) => own(name) !== undefined
  const leadsToAgentsMd = (name: string) =>
    importsAgentsMd(own(name)) || placeOf(root, name) === placeOf(root, AGENTS_MD)
  const has = (agent: Agent) => agents.includes(agent)
  const blockOf = new Map(
    agents.flatMap((agent) => (AGENT_FORMATS[agent].instructions ? [[agent, AGENT_FORMATS[agent].instructions]] : [])),
  )

  const isLinked = placeOf(root, CLAUDE_MD) === placeOf(root, AGENTS_MD)
  const saysMoreThanImport = /\S/.test(own(CLAUDE_MD)?.replace(/^@\S+/gm, '') ?? '')
  const hasOnlyClaudeMd = saysMoreThanImport && !isLinked && !isUsers(AGENTS_MD)
  const codexFallback = !isUsers(AGENTS_MD) && listFallbackFiles((file) => readIfThere(join(root, file))).find(isUsers)
  if (has('codex') && codexFallback && !has('agents-md')) {
    if (codexFallback === CLAUDE_MD) blockOf.set('codex', CLAUDE_MD)
    else blockOf.delete('codex')
  }
  const needsAgentsMd = agents.some((agent) => agent !== 'opencode' && blockOf.get(agent) === AGENTS_MD)
  if (has('opencode') && hasOnlyClaudeMd && !needsAgentsMd) blockOf.set('opencode', CLAUDE_MD)
  const hasBlock = () => [...blockOf.values()].includes(AGENTS_MD)

  const claudeFallsBack = has('claude') && !isLinked && !isUsers(CLAUDE_MD) && (isUsers(AGENTS_MD) || hasBlock())
  const hidesClaudeMd = hasOnlyClaudeMd && hasBlock()
  if (claudeFallsBack || (has('claude') && hasBlock() && leadsToAgentsMd(CLAUDE_MD))) blockOf.set('claude', AGENTS_MD)
  // With `hidesClaudeMd`, OpenCode will be told to read both files, so CLAUDE.md must not have the block as well.
  else if (hidesClaudeMd || (!isUsers(CLAUDE_MD) && hasOtherAgentsMd(project))) blockOf.delete('claude')

  // If both files have the user's text, one may be a copy of the other, and an import would repeat it.
  const canImport = !isUsers(GEMINI_MD) || !isUsers(AGENTS_MD)
  const isGeminiShared = has('gemini') && hasBlock() && (leadsToAgentsMd(GEMINI_MD) || canImport)
  if (isGeminiShared) blockOf.set('gemini', AGENTS_MD)
  if (hasBlock()) for (const agent of agents) if (!AGENT_FORMATS[agent].instructions) blockOf.set(agent, AGENTS_MD)

  const importers = isGeminiShared && !leadsToAgentsMd(GEMINI_MD) ? [GEMINI_MD] : []
  return { blockOf, importers, claudeFallsBack, hidesClaudeMd, hasAgentsMd: hasBlock() || isUsers(AGENTS_MD) }
}

export function planBlocks(
  { root, config }: Project,
  arrangement: Arrangement,
  contentOf: (file: string) => string,
): Step[] {
  const { blockOf, importers } = arrangement
  const homes = new Set(blockOf.values())
  const blocks = [...groupBy(INSTRUCTION_FILES, (name) => placeOf(root, name))].flatMap(([file, names]) => {
    const home = names.find((name) => homes.has(name))
    const content = home
      ? contentOf(home)
      : names.some((name) => importers.includes(name))
        ? `@${AGENTS_MD}\n`
        : undefined
    const steps = planEdit(root, isOutsideOrInGit(file) ? names[0]! : file, (text) => placeBlock(text, content))
    return content ? steps : steps.filter(isChange)
  })
  return [...blocks, ...planOpenCodeInstructions(root, config.agents, arrangement)]
}

/**
 * Adds CLAUDE.md to OpenCode's `instructions` if our AGENTS.md hides it. A config that holds nothing else is removed
 * again once there is no AGENTS.md.
 */
function planOpenCodeInstructions(root: string, agents: Agent[], { hidesClaudeMd, hasAgentsMd }: Arrangement): Step[] {
  const addition = { path: ['instructions'], value: CLAUDE_MD, unlessItem: /CLAUDE\.md/ }
  const config = { ...jsonFile(OPENCODE_CONFIGS[0]!, [addition], true), otherNames: OPENCODE_CONFIGS }
  const isInUse = [...agents, ...detectAgents(root)].includes('opencode')
  if (hidesClaudeMd) return isInUse ? planSettingsFile(root, config, 'sync') : []
  const isLeftOver = !hasAgentsMd && readIfThere(join(root, config.file)) === config.edit(undefined)
  return isLeftOver ? planEdit(root, config.file, () => undefined) : []
}

/** A warning for each agent whose instruction file is longer than it reads, so that it may miss the block. */
export function warnOfLimits(root: string, agents: Agent[]): string[] {
  const limited = new Set(agents.map((agent) => AGENT_FORMATS[agent === 'agents-md' ? 'codex' : agent]))
  return [...limited].flatMap(({ title, instructions = '', maxInstructionBytes: max = Infinity }) => {
    const size = Buffer.byteLength((instructions && readIfThere(join(root, instructions))) || '')
    if (size <= max) return []
    return `${instructions} has ${plural(size, 'byte')}, and ${title} drops all past ${plural(max, 'byte')}. Move the managed block to the top, and shorten the file or raise project_doc_max_bytes.`
  })
}
