// `contextia impact`: the rules that govern the code a branch changed, and the code that links the rules it changed.
import { loadPast } from '../../workspace/past.ts'
import { type Project, withImplicitLinks } from '../../workspace/project.ts'
import { findDrift } from '../drift/drift.ts'
import { compareGovernors } from '../losses.ts'
import { listUnreviewed } from '../review.ts'
import { findChangedCode } from './code.ts'
import { compare } from '../comparison/comparison.ts'
import { type ComparedLink, compareLinks } from '../comparison/links.ts'
import { findOrphans } from './orphans.ts'
import { findChangedSections } from './sections.ts'
import type { ChangedLink, Impact } from './types.ts'
import { findUntested } from './untested.ts'

/** Compares the disk with the commit at which the branch left `ref`, or the default branch. */
export function findImpact(project: Project, ref: string | undefined): Impact {
  const past = loadPast(project, ref)
  const comparison = compare(project, past)
  // Implicit links help to show what a change touches, but are not listed as added or removed, since nobody maintains
  // them.
  const withImplicit = compare(withImplicitLinks(project), past)
  const { newName } = comparison
  const { added, removed, broken } = compareLinks(comparison)
  const { mentions, outdated, notes } = findDrift(project, { past })
  const remaining = past.project.graph.files
    .map((from) => ({ from, to: newName(from) }))
    .filter(({ to }) => project.graph.documents.has(to))
  return {
    base: past.base,
    drift: { mentions, outdated },
    orphaned: findOrphans(comparison),
    untested: findUntested(comparison),
    sections: findChangedSections(withImplicit),
    code: findChangedCode(withImplicit),
    links: { added: added.map(describe), removed: removed.map(describe), broken: broken.map(describe) },
    lost: compareGovernors(project.graph, past, remaining).map(({ to, lost }) => ({ file: to, artifacts: lost })),
    unreviewed: listUnreviewed(project),
    notes,
  }
}

const describe = ({ file, at, target, value, symbol = null }: ComparedLink): ChangedLink => ({
  file,
  line: at.line,
  target: target ?? value,
  symbol,
})
