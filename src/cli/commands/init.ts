import { acceptErrors } from '../../agents/init/first-baseline.ts'
import { type Bundler, detectBundler } from '../../agents/init/bundler-detection.ts'
import { detectRunner } from '../../agents/init/detection.ts'
import { adviseOnOutput, removeOldOutput } from '../../agents/init/output-advice.ts'
import { IDENTITY_FILE, planSetUp } from '../../agents/init/set-up.ts'
import { nameSource } from '../../agents/init/source-detection.ts'
import { describeSteps, mentionFindings, toStepReport, warnOfIgnored } from '../../agents/step-report.ts'
import { applySteps } from '../../agents/steps.ts'
import { warnOfLimits } from '../../agents/sync/instructions.ts'
import { planSync } from '../../agents/sync/sync.ts'
import { resolveOutDir } from '../../emit/conflicts.ts'
import { hasDocuments } from '../../features/coverage/status.ts'
import { type Agent, AGENTS, type Config } from '../../model/config.ts'
import { ContextiaError } from '../../model/error.ts'
import { isWithin } from '../../model/paths.ts'
import { nearest } from '../../model/spelling.ts'
import { didYouMean, oneLine } from '../../model/wording.ts'
import { realPath } from '../../workspace/files/disk.ts'
import type { Project } from '../../workspace/project.ts'
import { baseFolder, type CommonFlags, openProjectToChange, paint, report, toProjectPath } from '../io.ts'

interface Flags extends CommonFlags {
  agents?: string[]
  capture?: boolean
  outDir?: string
}

export function run(flags: Flags): void {
  const asked = flags.agents && toAgents(flags.agents)
  const { project: before, compiler } = openProjectToChange(flags)
  const { root } = before
  const here = baseFolder(root)
  const outDir = flags.outDir === undefined ? undefined : toOutDir(before, flags.outDir)

  const { steps, notes, isFirstRun } = planSetUp(before, here, {
    agents: asked,
    capture: flags.capture ?? false,
    outDir,
  })
  const made = applySteps(root, steps)
  if (isFirstRun) {
    const accepted = acceptErrors(compiler.load())
    made.push(...accepted.steps)
    notes.push(...accepted.notes)
  }
  const project = compiler.load()
  const result = toStepReport([...made, ...applySteps(root, planSync(project, project.renderCache.count))])
  const bundler = detectBundler(root, here) ?? detectBundler(root, root)

  const { agents, sources } = project.config
  if (outDir !== undefined && outDir === project.config.outDir) notes.push(...removeOldOutput(before, outDir, bundler))
  notes.push(
    ...warnOfIgnored(project, result.changes),
    ...warnOfLimits(root, agents),
    ...adviseOnOutput(project, bundler, outDir !== undefined),
  )
  report(flags, { agents, sources, bundler: bundler?.name ?? null, ...result, notes }, () => {
    const where = root === realPath(process.cwd()) ? [] : [`In ${oneLine(root)}:`]
    const lines = describeSteps(result)
    const isNew = result.changes.some(({ file }) => file === IDENTITY_FILE)
    const paragraphs = [
      [...where, ...(lines.length > 0 ? lines : ['Nothing to change.'])],
      [...describeConfig(project.config), ...notes.map(oneLine), ...mentionFindings(project)],
      adviseBundler(bundler),
      isNew ? [`Describe the project in ${IDENTITY_FILE}.`] : [],
      adviseFirstCommands(project),
    ]
    return paragraphs.flatMap((paragraph) => paragraph.join('\n') || []).join('\n\n')
  })
  if (result.conflicts.length > 0) process.exitCode = 1
}

function toAgents(names: string[]): Agent[] {
  if (names.join().toLowerCase() === 'none') return []
  const agents = (names.length > 0 ? names : ['']).map((name) => {
    const agent = AGENTS.find((known) => known === name.toLowerCase())
    if (agent) return agent
    const guess = didYouMean(nearest(name, AGENTS)) ?? ''
    throw new ContextiaError(`--agents takes ${AGENTS.join(', ')}, or none alone; not "${name}". ${guess}`.trim())
  })
  return [...new Set(agents)]
}

/** Refuses a folder that a build would refuse, and one that holds files of the project. */
function toOutDir({ root, graph }: Project, given: string): string {
  const outDir = toProjectPath(root, given.replaceAll('\\', '/')) || '.'
  resolveOutDir(root, outDir)
  const held = graph.files.find((file) => isWithin(file, outDir))
  if (held)
    throw new ContextiaError(`The output folder ${outDir} may not hold files of the project, as it does ${held}.`)
  return outDir
}

const describeConfig = ({ agents, sources }: Config): string[] => [
  `Agents: ${agents.join(', ') || `none. To add some: contextia init --agents ${AGENTS.join()}`}`,
  ...(sources.length > 0 ? [`Read in place: ${oneLine(sources.map(nameSource).join(', '))}`] : []),
]

function adviseBundler(bundler: Bundler | undefined): string[] {
  if (!bundler) return ['No bundler was found. `contextia build` writes the bundles, and `--watch` keeps them current.']
  if (bundler.isSetUp) return []
  return [`Add to ${oneLine(bundler.config)}:`, ...bundler.lines.map((line) => `  ${paint.bold(line)}`)]
}

function adviseFirstCommands(project: Project): string[] {
  const show = (command: string) => `  ${paint.bold(`${detectRunner(project.root)} contextia ${command}`)}`
  if (!hasDocuments(project)) return ['Write a first spec:', show('new spec --title "…"')]
  return [
    'Ask what the documents say about a change that you plan:',
    show('context --query "…"'),
    'Then see which sections to link to your code:',
    show('suggest'),
  ]
}
