// index.md, which an agent always reads, and catalog.md, which holds what that has no room for.
import { isExpired, isUnderWay } from '../graph/lifetimes.ts'
import { type Artifact, ARTIFACT_TYPES } from '../model/artifact.ts'
import { byCodeUnit } from '../model/order.ts'
import { listSome, oneLine } from '../model/wording.ts'
import { escapeArtifactTags } from './artifact-text.ts'
import { assemble, type BundlePlan } from './bundle.ts'
import type { Listing } from './listing.ts'
import type { Area } from './path-bundles.ts'
import type { RenderCache } from './render-cache.ts'
import { selectAlwaysOn } from './select.ts'
import { openTasks } from './task-bundle.ts'
import type { Bundle, View } from './types.ts'

/** Claude Code's documentation advises under 200 lines for a file that is always loaded. */
export const MAX_INDEX_LINES = 200
/** Kept free for the four closing lists: their headings, and one entry each. */
const LINES_FOR_ROUTES = 20
/** The share of the budget that those lists may take, and the most characters of a title in them. Guesses. */
const ROUTES_SHARE = 0.4
const MAX_TEXT = 160

/**
 * Mentions tasks and files only if the project has bundles for them. Without bundles on disk, it names commands
 * instead.
 */
function renderOpening({ graph }: View, isBuilt: boolean): string {
  const hasTasks = openTasks(graph).length > 0
  const hasGoverned =
    graph.comments.length + graph.configLinks.length > 0 || graph.artifacts.some(({ paths }) => paths.length > 0)
  const [forTask, forFile, forRest] = isBuilt
    ? [
        '`tasks/<ID>.md`',
        '`paths/<file>.md`, or else the nearest `_folder.md` above it. For a new file of another kind, run `contextia context FILE`',
        '`catalog.md`',
      ]
    : ['`contextia context ID`', '`contextia context FILE`', '`contextia find`']
  const handoff = 'After work on a task, leave a handoff: MCP tool `write_log`, or `contextia log write`. '
  const lines = [
    hasTasks && `For a task: ${forTask}.`,
    hasGoverned && `For a file: ${forFile}.`,
    'For a request in words: `contextia context --query "TEXT"`.',
    `For anything else: ${forRest}.`,
    `${hasTasks ? handoff : ''}Keep a lesson that will matter again with the tool \`remember\`.`,
  ]
  const where = isBuilt
    ? 'Bundles lie beside this file; sources'
    : 'The tool `load_context` answers as `contextia context` does. Sources'
  return `# Project context\n\n${where} are relative to the project's root.\n\n${lines.flatMap((line) => (line ? `- ${line}\n` : [])).join('')}\n`
}

/** Where index.md sends a reader: the bundle of each open task, and of each folder with rules of its own. */
export interface Routes {
  tasks: Map<Artifact, string>
  areas: Area[]
  /** Set for a reader that has no current bundles on disk. No file of the output is named then. */
  isUnbuilt?: boolean
}

const clip = (text: string): string => (text.length > MAX_TEXT ? `${[...text].slice(0, MAX_TEXT).join('')}…` : text)
const withStatus = ({ title, status }: Artifact): string => clip(title) + (status ? ` (${clip(status)})` : '')
const countLines = (text: string): number => text.split('\n').length - 1

function describePointer({ id, title, summary, triggers, url, path, file, verified }: Artifact): string {
  const when = triggers.length > 0 ? ` Use for: ${listSome(triggers)}.` : ''
  const about = clip(summary ?? title).replace(/\.$/, '')
  return `- ${id}: ${about}.${when} → ${url ?? path?.value ?? file}${verified ? ` (verified ${verified.value})` : ''}`
}

function listRoutes({ graph }: View, { tasks, areas, isUnbuilt }: Routes): Listing[] {
  const live = (type: string) =>
    graph.artifacts.filter((artifact) => artifact.type === type && !graph.isRetired(artifact))
  /** Whether every checkbox of a task's plans is ticked, as in an OpenSpec change that is done but not archived. */
  function isTicked(task: Artifact): boolean {
    const plans = graph.workOf(task).filter(({ type }) => type === 'plan')
    const boxes = plans.flatMap(({ body }) => body.match(/(?<=^[ \t]*[-*] \[)[ x](?=\])/gim) ?? [])
    return boxes.length > 0 && !boxes.includes(' ')
  }

  const lists = {
    'Open tasks': [...tasks]
      .sort(([a], [b]) => Number(isUnderWay(b)) - Number(isUnderWay(a)))
      .map(
        ([task, name]) =>
          `- ${isUnbuilt ? task.id : name}: ${withStatus(task)}${isTicked(task) ? ' (every step is ticked)' : ''}`,
      ),
    Skills: live('skill').map(describePointer),
    References: live('reference').map(describePointer),
    Areas: areas
      .map((area) => ({ area, depth: area.folder.split('/').length }))
      .sort((a, b) => a.depth - b.depth || byCodeUnit(a.area.folder, b.area.folder))
      .map(
        ({ area: { folder, name, ids } }) =>
          `- ${folder || './'} (${listSome(ids, 4)})${isUnbuilt ? '' : ` → ${name}`}`,
      ),
  }
  return Object.entries(lists).map(([heading, entries]) => ({
    heading,
    entries,
    rest: isUnbuilt ? 'in contextia find' : 'in catalog.md',
  }))
}

/** A live answer may have other `choices`. */
export function assembleOverview(
  view: View,
  routes: Routes,
  renderCache: RenderCache,
  choices = selectAlwaysOn(view),
): Bundle {
  const opening = renderOpening(view, !routes.isUnbuilt)
  const plan: BundlePlan = {
    opening,
    choices,
    budget: view.config.overviewMaxTokens,
    listings: listRoutes(view, routes),
    listingShare: ROUTES_SHARE,
    linesLeft: (text) => MAX_INDEX_LINES - countLines(text),
  }
  // Items are fitted by tokens alone. If they take too many lines, they are fitted again into fewer tokens.
  const min = renderCache.count(opening) + 40
  for (let budget = plan.budget; ; budget = Math.floor(budget * 0.9)) {
    const bundle = assemble({ ...plan, budget }, renderCache)
    const lines =
      countLines(opening) + bundle.items.reduce((sum, { rendering }) => sum + countLines(rendering.pieces.join('')), 0)
    const isDone = lines <= MAX_INDEX_LINES - LINES_FOR_ROUTES || bundle.overflow.length > 0 || budget * 0.9 < min
    if (isDone) return { ...bundle, budget: plan.budget }
  }
}

export function renderCatalog(view: View, routes: Routes): string {
  const { graph, date } = view
  const describe = (artifact: Artifact) => {
    const notes = [graph.isRetired(artifact) && ' [retired]', isExpired(artifact, date) && ' [expired]'].filter(Boolean)
    const about = artifact.summary ? `. ${clip(artifact.summary).replace(/\.$/, '')}` : ''
    const source = artifact.id === artifact.file ? '' : ` → ${artifact.file}`
    return `- ${artifact.id}: ${withStatus(artifact)}${notes.join('')}${about}${source}`
  }
  const lists = [
    ...ARTIFACT_TYPES.filter((type) => type !== 'skill' && type !== 'reference').map((type) => ({
      heading: type === 'identity' ? 'Identity' : `${type[0]!.toUpperCase()}${type.slice(1)}s`,
      entries: graph.artifacts.filter((artifact) => artifact.type === type).map(describe),
    })),
    ...listRoutes(view, routes),
    {
      heading: 'Retired skills and references',
      entries: graph.artifacts.filter((a) => /^(skill|reference)$/.test(a.type) && graph.isRetired(a)).map(describe),
    },
  ]
  const parts = lists
    .filter(({ entries }) => entries.length > 0)
    .map(({ heading, entries }) => `## ${heading}\n\n${entries.map(oneLine).join('\n')}\n`)
  return escapeArtifactTags(['# Catalog\n', ...parts].join('\n'))
}
