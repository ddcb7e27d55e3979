// What `contextia init` adds to a project, before its first sync.
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { CONTEXTIA_FOLDER } from '../../model/artifact.ts'
import { type Agent, CONFIG_FILE } from '../../model/config.ts'
import { PACKAGE } from '../../model/version.ts'
import { listSome } from '../../model/wording.ts'
import { readIfThere } from '../../workspace/files/disk.ts'
import type { Project } from '../../workspace/project.ts'
import { findKey } from '../../workspace/config/yaml-edits.ts'
import { AGENT_FORMATS } from '../agents.ts'
import { planEdit, type Step } from '../steps.ts'
import { planConfig } from './config-file.ts'
import { detectAgents, detectInstallation, keysOf, readManifest } from './detection.ts'
import { createLauncher } from './launcher.ts'
import { planSettings } from './settings.ts'
import { detectSources } from './source-detection.ts'

export const IDENTITY_FILE = `${CONTEXTIA_FOLDER}/system/identity.md`
const USUAL_PACKAGE_FOLDER = `node_modules/${PACKAGE}`

interface SetUp {
  steps: Step[]
  notes: string[]
  /** The project has no `.contextia/` yet. */
  isFirstRun: boolean
}

export interface Choices {
  /** These replace the agents that are detected. */
  agents: Agent[] | undefined
  capture: boolean
  /** From the root. */
  outDir: string | undefined
}

/** `here` is the folder that the user is in. */
export function planSetUp(project: Project, here: string, { agents: asked, capture, outDir }: Choices): SetUp {
  const { root, config, graph } = project
  // If the config has an `agents` list, even an empty one, agents are not detected.
  const isChosen = config.agents.length > 0 || findKey(readIfThere(join(root, CONFIG_FILE)) ?? '', 'agents')
  const agents = asked ?? (isChosen ? config.agents : detectAgents(root))
  const added = agents.filter((agent) => !config.agents.includes(agent))
  const isFirstRun = !existsSync(join(root, CONTEXTIA_FOLDER))
  const { sources, notes } = detectSources(project, isFirstRun)

  const installed = detectInstallation(root, here)
  const usual = { packageFolder: USUAL_PACKAGE_FOLDER }
  const expected = installed ?? (existsSync(join(root, 'package.json')) ? usual : undefined)
  const settings = planSettings(root, agents, createLauncher(expected))
  notes.push(...added.flatMap((agent) => AGENT_FORMATS[agent].setUpNote ?? []))
  if (!installed && settings.length > 0) {
    const need = expected
      ? `in ${USUAL_PACKAGE_FOLDER}. Install it there`
      : 'as `contextia` on the PATH. Install it globally'
    notes.push(`The agents' settings look for this package ${need}.`)
  }

  const hasIdentity = graph.artifacts.some(({ type }) => type === 'identity')
  const steps = [
    ...planConfig(
      root,
      {
        ...(sources.length > 0 && { sources }),
        ...(capture && !config.capture && { capture }),
        ...(outDir !== config.outDir && { outDir }),
        ...((added.length > 0 || asked) && { agents: added }),
      },
      (installed ?? usual).packageFolder,
      isFirstRun,
    ),
    ...(hasIdentity ? [] : planEdit(root, IDENTITY_FILE, (text) => text ?? draftIdentity(root))),
    ...settings,
  ]
  return { steps, notes, isFirstRun }
}

const SCRIPTS = ['dev', 'build', 'test', 'lint', 'typecheck']
const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' }
const MAX_CHARACTERS = 300

/**
 * A first identity, with only facts from package.json: a placeholder that nobody fills in would be read by every agent.
 */
function draftIdentity(root: string): string {
  const { name, description, dependencies, scripts } = readManifest(root)
  const asLine = (value: unknown) =>
    typeof value === 'string' ? [...value.replace(/\s+/g, ' ').trim()].slice(0, MAX_CHARACTERS).join('') : ''
  const runner = Object.entries(LOCKFILES).find(([file]) => existsSync(join(root, file)))?.[1] ?? 'npm'
  const commands = SCRIPTS.filter((script) => keysOf(scripts).includes(script)).map((s) => `\`${runner} run ${s}\``)
  const facts = Object.entries({ Dependencies: keysOf(dependencies).map(asLine), Commands: commands })
    .flatMap(([label, values]) => (values.length > 0 ? `- ${label}: ${listSome(values)}` : []))
    .join('\n')
  return `${[`# ${asLine(name) || basename(root)}`, asLine(description), facts].filter(Boolean).join('\n\n')}\n`
}
