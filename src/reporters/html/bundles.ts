import { assemble } from '../../bundle/bundle.ts'
import { assembleOverview } from '../../bundle/overview.ts'
import { planFiles } from '../../bundle/path-bundles.ts'
import { openTasks, planTask } from '../../bundle/task-bundle.ts'
import type { Bundle, Choice, Item, Rendering } from '../../bundle/types.ts'
import { annotationsBeyondPaths, isGoverned } from '../../graph/governors.ts'
import { targetName } from '../../graph/graph.ts'
import { isExpired, isStaleHandoff } from '../../graph/lifetimes.ts'
import type { PathMatch } from '../../graph/scopes.ts'
import type { Artifact } from '../../model/artifact.ts'
import { getOrCreate } from '../../model/maps.ts'
import type { Reason } from '../../model/output.ts'
import type { Project } from '../../workspace/project.ts'
import { compareListings, findUncut, listUncutOfIndex, listUncutOfTask, type UncutListing } from './cuts.ts'
import type { Locate, PageBundle, PageData, ParagraphList } from './data.ts'

/**
 * Stores bundles for the page and returns their positions. Items and paragraphs are stored once, since most are shared.
 */
export interface BundleTable {
  contents: Pick<PageData, 'bundles' | 'items' | 'paragraphs'>
  store(text: string): ParagraphList
  ofIndex(): number
  ofTask(task: Artifact): number | undefined
  ofFile(file: string): number | undefined
}

interface Extras {
  /** The lists that it would end with, given enough room. */
  uncut?: UncutListing[]
  /** The choices for this file. They replace the bundle's own, which are those of the first file that shares it. */
  choices?: Choice[]
  /** The file that it is shown for. */
  file?: string
}

const REASONS: Record<Reason, (via: string[], isTask: boolean) => string> = {
  always: () => 'Always included',
  task: ([task]) => (task ? `Belongs to ${task}` : 'The task itself'),
  link: (via) => `Linked from ${via.join(' → ')}`,
  path: ([glob]) => `Governs ${glob}`,
  mention: () => 'Cited in a comment, or names this code',
  annotation: (_, isTask) => (isTask ? "Linked from the task's files" : 'Annotated in this file'),
}

export function createBundleTable(project: Project, locate: Locate): BundleTable {
  const { graph, emitted, renderCache } = project
  const output = project.render()
  const isOpen = new Set(openTasks(graph))
  const contents: BundleTable['contents'] = { bundles: [], items: [], paragraphs: [] }
  const paragraphs = new Map<string, number>()
  const items = new Map<Artifact, Map<Rendering, Map<string, number>>>()
  const byGovernance = new Map<string, number | null>()
  /** Files that match the same globs share one list, which gets a number here. */
  const matchLists = new Map<PathMatch[], number>()

  const store = (text: string): ParagraphList =>
    text
      .split('\n\n')
      .map((paragraph) => getOrCreate(paragraphs, paragraph, () => contents.paragraphs.push(paragraph) - 1))

  function addItem(choice: Choice, rendering: Rendering, isTask: boolean, file?: string): number {
    const { artifact, reason, via, asked, sections } = choice
    const byRendering = getOrCreate(items, artifact, () => new Map<Rendering, Map<string, number>>())
    const byChoice = getOrCreate(byRendering, rendering, () => new Map<string, number>())
    const links = reason === 'annotation' && file ? graph.annotationsIn(file).filter(({ to }) => to === artifact) : []
    const isByConfig = links.length > 0 && links.every(({ annotation }) => annotation.inConfig)
    const why = isByConfig ? 'Linked in the config' : REASONS[reason as Reason](via, isTask)
    return getOrCreate(byChoice, `${why} ${asked} ${sections.map(({ name }) => name).join()}`, () => {
      const { depth, size, pieces } = rendering
      const uncut = findUncut(choice, rendering, renderCache)
      return (
        contents.items.push({ subject: locate(artifact), depth, uncut, size, why, text: store(pieces.join('')) }) - 1
      )
    })
  }

  /** `name` is undefined for a bundle that is not written, because its required artifacts don't fit. */
  function addBundle(
    name: string | undefined,
    bundle: Bundle,
    { uncut = [], choices = [], file }: Extras = {},
  ): number {
    const { content, closing, size, budget, overflow } = bundle
    const own = new Map(choices.map((choice) => [choice.artifact, choice]))
    const isTask = name?.startsWith('tasks/') === true
    const text = name
      ? {
          ...{ size, opening: content[0]!, closing: store(closing), listings: compareListings(bundle, uncut) },
          items: bundle.items.map((item) => addItem(own.get(item.artifact) ?? item, item.rendering, isTask, file)),
        }
      : { size: 0, opening: '', closing: [], listings: [], items: [] }
    const aged = listAged(project, bundle.items, locate)
    return contents.bundles.push({ name, budget, overflow: overflow.map(locate), aged, ...text }) - 1
  }

  function addFileBundle(file: string, name: string | undefined): number | null {
    // A bundle that is named after this file already has its reasons.
    if (name === `paths/${file}.md`) return addBundle(name, output.bundles.get(name)!, { file })
    const plan = planFiles(emitted, [file])
    if (name) return addBundle(name, output.bundles.get(name)!, { choices: plan.choices, file })
    return plan.choices.length > 0 ? addBundle(undefined, assemble(plan, renderCache)) : null
  }

  return {
    contents,
    store,
    ofIndex() {
      const bundle = output.bundles.get('index.md')
      if (!bundle) return addBundle(undefined, assembleOverview(emitted, output.routes, renderCache))
      return addBundle('index.md', bundle, { uncut: listUncutOfIndex(emitted, output.routes, renderCache) })
    },
    ofTask(task) {
      if (!isOpen.has(task)) return undefined
      const plan = planTask(emitted, task, 'default', () => project.codeGraph())
      const name = output.routes.tasks.get(task)
      if (!name) return addBundle(undefined, assemble(plan, renderCache))
      return addBundle(name, output.bundles.get(name)!, { uncut: listUncutOfTask(plan, renderCache) })
    },
    ofFile(file) {
      const implicit = emitted.implicitLinks?.(file) ?? []
      if (!isGoverned(graph, file) && implicit.length === 0) return undefined
      const name = output.paths.get(file)
      const matches = getOrCreate(matchLists, graph.scopes.matchesFor(file), () => matchLists.size)
      const links = [...annotationsBeyondPaths(graph, file), ...implicit]
      const key = JSON.stringify([name, matches, links.map((link) => [targetName(link), !link.annotation.inConfig])])
      return getOrCreate(byGovernance, key, () => addFileBundle(file, name)) ?? undefined
    },
  }
}

/**
 * The items that a live answer treats differently today, because they have aged. A build has no date unless the config
 * gives one.
 */
function listAged({ emitted, live, config }: Project, items: Item[], locate: Locate): PageBundle['aged'] {
  const aged: PageBundle['aged'] = []
  if (emitted.date) return aged
  for (const { artifact, reason, rendering } of items) {
    const isHandoff = artifact.type === 'log' && reason === 'task' && rendering.depth !== 'omitted'
    if (isExpired(artifact, live.date)) aged.push({ subject: locate(artifact), cause: 'expired' })
    else if (isHandoff && isStaleHandoff(artifact, live.date, config))
      aged.push({ subject: locate(artifact), cause: 'old handoff' })
  }
  return aged
}
