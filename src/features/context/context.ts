// A bundle made on request. With no options, user facts or guesses, it is the emitted one as of today.
import { assemble, type BundlePlan, textOf } from '../../bundle/bundle.ts'
import { renderItem } from '../../bundle/item.ts'
import type { Listing } from '../../bundle/listing.ts'
import { planFiles } from '../../bundle/path-bundles.ts'
import { findSharedBundle } from '../../bundle/path-lookup.ts'
import type { Focus } from '../../bundle/select.ts'
import { planTask } from '../../bundle/task-bundle.ts'
import type { Bundle, Choice, View } from '../../bundle/types.ts'
import { createNearMisses } from '../../graph/near-misses.ts'
import { isMarkdown, type Span } from '../../model/artifact.ts'
import type { AskedDepth, Profile } from '../../model/config.ts'
import { type Diagnostic, formatPlace } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { didYouMean, listSome, oneLine, plural } from '../../model/wording.ts'
import { holdsConventions } from '../../workspace/search/conventions.ts'
import { changedFiles } from '../../workspace/git/changes.ts'
import { currentBranch } from '../../workspace/git/run.ts'
import type { Project } from '../../workspace/project.ts'
import { addRules, searchRules } from './conventions.ts'
import { findFocus } from './focus.ts'
import { addQuery, narrowImplicitLinks, openWithGuesses, searchQuery } from './guesses.ts'
import { addLikely, hasOnlyConventions } from './likely.ts'
import { hasMarks, renderCacheFor } from './live-rendering.ts'
import type { FileSubject, Subject } from '../lookup/lookup.ts'
import { assembleWithin, exceeds, type ResultLimit } from './result-limit.ts'
import { readUserFacts } from './user-facts.ts'

export interface LiveOptions {
  depth?: AskedDepth | undefined
  budget?: number | undefined
  profile?: Profile | undefined
  /** Fills the budget with the sections that match it best. */
  query?: string | undefined
  limit?: ResultLimit | undefined
  identity?: boolean
  user?: boolean
}

/**
 * The share of the budget that the closing lists may take, and the most lines of one about the working state. Guesses.
 */
const LISTING_SHARE = 1 / 5
const MAX_STATE_ENTRIES = 30

function viewWith({ live }: Project, { depth }: LiveOptions): View {
  return depth ? { ...live, config: { ...live.config, defaultDepth: depth } } : live
}

function planPlaces(project: Project, view: View, { files, places, removals }: FileSubject): BundlePlan {
  const { focus, listings } = findFocus(project, places)
  const removed = (removals?.links ?? []).map((edge): Focus => ({ ...edge, by: 'place', reason: 'annotation' }))
  const plan = planFiles(view, files, [...removed, ...focus])
  // For a document that nothing governs, the useful answer is the list of code that links to it.
  const wholeDocuments = plan.choices.length > 0 ? [] : files.filter((file) => isMarkdown(file) && !places.has(file))
  const linking = findFocus(project, new Map(wholeDocuments.map((file) => [file, [[0, Infinity]]]))).listings
  const lists = [...(removals ? [removals.broken] : []), ...listings, ...linking]
  const hasLists = plan.choices.length === 0 && lists.some(({ entries }) => entries.length > 0)
  const opening = removals && files.length === 0 ? 'Nothing has changed.\n' : plan.opening + (hasLists ? '\n' : '')
  return { ...plan, opening, listings: lists, listingShare: LISTING_SHARE }
}

/**
 * Ranks the conventions in scope for a change, which a query or a branch describes. For files alone, the declared ones
 * come as in an emitted bundle, unless a smaller budget can't hold that. Where nothing else governs the files, the
 * likely documents are named.
 */
function addGuesses(project: Project, view: View, whole: BundlePlan, subject: FileSubject, query?: string): BundlePlan {
  if (subject.files.length === 0) return whole
  const isChange = query !== undefined || subject.removals !== undefined
  const sizeOf = (choice: Choice) => renderItem(choice, choice.asked, project.renderCache).size
  const isTooLong =
    !isChange &&
    whole.budget < view.config.pathMaxTokens &&
    whole.choices.reduce((sum, choice) => sum + sizeOf(choice), 0) > whole.budget
  // An item that has no room for its text still costs about 50 tokens, and a line in the list of likely documents 10.
  const isOnlyListed = (choice: Choice) => isTooLong && choice.reason === 'mention' && sizeOf(choice) > whole.budget / 4
  const rest = whole.choices.filter((choice) => !isOnlyListed(choice))
  const isUnlinked = query === undefined && hasOnlyConventions(rest)
  const plan = isUnlinked ? { ...whole, choices: rest } : whole
  const isCut = isChange || (isTooLong && plan.choices.some(({ artifact }) => holdsConventions(artifact)))
  if (!isCut && !isUnlinked) return plan

  const rules = searchRules(project, subject, query)
  const declared = new Set(plan.choices.map(({ artifact }) => artifact))
  const given = isCut ? rules.filter(({ artifact }) => isChange || declared.has(artifact)) : []
  const ranked = addRules(view, plan, subject.files, given)
  if (isChange && declared.size === 0 && ranked.choices.length > 0) ranked.opening = openWithGuesses(ranked.choices)
  if (!isUnlinked) return ranked
  const unread = rules.filter(({ artifact }) => !isChange && (isCut || !declared.has(artifact)))
  const linked = whole.choices.filter(isOnlyListed).map(({ artifact }) => artifact)
  return addLikely(project, ranked, subject.files, unread, linked)
}

export function planLive(project: Project, subject: Subject, options: LiveOptions): BundlePlan {
  const { profile = 'default', identity = true, user = true } = options
  const query = options.query === undefined ? undefined : searchQuery(project, subject, options.query)
  const { view, listed } =
    query && 'files' in subject
      ? narrowImplicitLinks(viewWith(project, options), subject.files, query)
      : { view: viewWith(project, options), listed: [] }
  const declared =
    'task' in subject
      ? planTask(view, subject.task, profile, () => project.codeGraph())
      : planPlaces(project, view, subject)
  let plan = { ...declared, budget: options.budget ?? declared.budget }
  if ('files' in subject) plan = addGuesses(project, view, plan, subject, query?.text)
  if (query) plan = addQuery(project, view, plan, subject, query, listed)
  const own = plan.choices.filter(({ artifact }) => identity || artifact.type !== 'identity')
  const isFocused = 'task' in subject && profile === 'focused'
  return {
    ...plan,
    choices: [...(user && own.length > 0 ? readUserFacts() : []), ...own],
    ...(isFocused && { listings: listWorkingState(project), listingShare: LISTING_SHARE }),
  }
}

export function assembleLive(project: Project, plan: BundlePlan): Bundle {
  const bundle = assemble(plan, renderCacheFor(project, plan.choices))
  const [required] = bundle.overflow
  if (!required) return bundle
  throw new ContextiaError(
    `${required.id} is required, but does not fit whole within ${plural(plan.budget, 'token')}. Raise the budget.`,
  )
}

export function loadContext(project: Project, subject: Subject, options: LiveOptions): Bundle {
  const plan = planLive(project, subject, options)
  const [file, ...others] = 'files' in subject && subject.places.size === 0 ? subject.files : []
  const isPlain =
    !options.depth &&
    !options.budget &&
    options.query === undefined &&
    !plan.further?.length &&
    !plan.listings?.some(({ entries }) => entries.length > 0) &&
    !plan.choices.some(({ artifact }) => artifact.type === 'identity' || hasMarks(project, artifact))
  // A plain request for one file gets the very text that a build gives it.
  const isAsEmitted = file && others.length === 0 && isPlain && project.live.implicitLinks(file).length === 0
  const bundle =
    (isAsEmitted && findSharedBundle(project.live, file, project.renderCache)) || assembleLive(project, plan)
  return exceeds(textOf(bundle), options.limit) ? assembleWithin(project, plan, options.limit) : bundle
}

function listWorkingState(project: Project): Listing[] {
  const diagnostics = project.check({ live: true }).diagnostics.filter(({ severity }) => severity !== 'info')
  const list = (heading: string, entries: string[], rest: string): Listing => ({
    heading,
    entries: entries.slice(0, MAX_STATE_ENTRIES).map((entry) => `- ${entry}`),
    total: entries.length,
    rest,
  })
  const findings = diagnostics.map(
    (diagnostic) => `${formatPlace(diagnostic)} ${diagnostic.severity}: ${diagnostic.message}`,
  )
  return [
    list('Working tree', describeTree(project.root), 'in git status'),
    list('Findings', findings, 'in contextia check'),
  ]
}

function describeTree(root: string): string[] {
  try {
    const changed = changedFiles(root).map((file) => `Changed: ${file}`)
    return [`Branch: ${currentBranch(root) ?? 'none'}`, ...changed]
  } catch (error) {
    // A project need not be in git.
    if (error instanceof ContextiaError) return []
    throw error
  }
}

/** A mistyped path is answered as if it were a new file, so the reader is told of that. */
export function mentionUnwritten({ graph }: Project, subject: Subject): string | undefined {
  const absent =
    'files' in subject ? subject.files.filter((file) => !graph.documents.has(file) && !subject.places.has(file)) : []
  if (absent.length === 0) return undefined
  const guess = didYouMean(createNearMisses(graph).forFile(absent[0]!))
  return oneLine(`Not among the project's files, and taken as new: ${listSome(absent)}${guess ? `. ${guess}` : ''}`)
}

/** A broken link elsewhere doesn't stop an answer, but the reader should know that something may be missing from it. */
export function mentionErrors(project: Project, subject?: Subject): string | undefined {
  if (project.recordFaults[0]) return project.recordFaults[0].error.message
  const errors = project.check({ live: true }).diagnostics.filter(({ severity }) => severity === 'error')
  const { files = [], places = new Map<string, Span[]>() } = subject && 'files' in subject ? subject : {}
  const asked = new Set(files)
  const distanceOf = ({ file, line }: Diagnostic) =>
    Math.min(...(places.get(file) ?? []).map(([start, end]) => Math.max(0, start - line, line - end)), Number.MAX_VALUE)
  const [nearest] = errors.filter(({ file }) => asked.has(file)).sort((a, b) => distanceOf(a) - distanceOf(b))
  if (nearest) {
    return oneLine(
      `A rule may be missing, for an error at ${formatPlace(nearest)}: ${nearest.message}. "check" lists all.`,
    )
  }
  const [first] = errors
  return (
    first &&
    oneLine(
      `The project has ${plural(errors.length, 'error')}, such as ${formatPlace(first)}: ${first.message}. "check" lists all.`,
    )
  )
}
