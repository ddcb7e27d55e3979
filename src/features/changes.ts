// Turns a branch's changes into the subject of a request for context: the changed lines, and the links that it removed
// or broke.
import { isMarkdown, type Span } from '../model/artifact.ts'
import { formatPlace, type Place } from '../model/diagnostic.ts'
import { ContextiaError } from '../model/error.ts'
import { lazy } from '../model/maps.ts'
import { oneLine } from '../model/wording.ts'
import type { Hunk } from '../parse/patch.ts'
import { findBase } from '../workspace/git/base.ts'
import { changedHunks } from '../workspace/git/changes.ts'
import { createPast, loadPast } from '../workspace/past.ts'
import type { Project } from '../workspace/project.ts'
import { compare } from './comparison/comparison.ts'
import { findBroken } from './comparison/diagnostics.ts'
import { compareLinks } from './comparison/links.ts'
import type { Removals, Subject } from './lookup.ts'

const MAX_BROKEN_LINKS = 40

/** Adds the files that the branch has changed, each with the lines that changed. */
export function addChanges(project: Project, subject: Subject, ref: string | undefined): Subject {
  if ('task' in subject) {
    throw new ContextiaError('Changes are about files. For a task, the focused profile lists what has changed.')
  }
  const changes = changedHunks(project.root, ref)
  const places = new Map(subject.places)
  for (const [file, hunks] of changes) {
    places.set(file, [...(places.get(file) ?? []), ...hunks.flatMap((hunk) => placesOf(file, hunk))])
  }
  const removals = findRemovals(project, ref)
  return { files: [...new Set([...subject.files, ...places.keys()])], places, removals }
}

/**
 * Returns a test for whether this branch has changed a line. If git can't tell, as in a shallow clone, it is always
 * false.
 */
export function createChangeTest({ root }: Project): (place: Place) => boolean {
  const changes = lazy(() => {
    try {
      return changedHunks(root)
    } catch (error) {
      if (error instanceof ContextiaError) return new Map<string, Hunk[]>()
      throw error
    }
  })
  return ({ file, line }) => (changes().get(file) ?? []).some(({ span: [start, end] }) => start < line && line <= end)
}

/**
 * The lines that a hunk is about. A pure deletion counts for the line above, unless it removed a whole Markdown
 * section.
 */
function placesOf(file: string, { span: [start, end], removed }: Hunk): Span[] {
  if (start < end) return [[start, end]]
  const isSection = isMarkdown(file) && /^#+ /.test(removed.find((line) => line.trim()) ?? '')
  return isSection || start === 0 ? [] : [[start - 1, start]]
}

function findRemovals(project: Project, ref: string | undefined): Removals {
  // Without a default branch, the base is the last commit. Before the first commit there is none.
  const base = findBase(project.root, ref)
  const past = base ? loadPast(project, base) : createPast(project, new Map(), 'at the start')
  const comparison = compare(project, past)
  const links = compareLinks(comparison).removed.flatMap(({ from, target }) => {
    const found = !from && project.graph.resolve(target!, '')
    return found && found.kind === 'artifact' ? { to: found.artifact, section: found.section } : []
  })
  const entries = findBroken(comparison).map((broken) => oneLine(`- ${formatPlace(broken)}: ${broken.message}`))
  return {
    links,
    broken: {
      heading: 'Broken links, to or from what has changed',
      entries: entries.slice(0, MAX_BROKEN_LINKS),
      total: entries.length,
      rest: 'in contextia check',
    },
  }
}
