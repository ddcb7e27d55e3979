// Ranks JS and TS files by how much a task's code depends on them, with PageRank over the import graph. It has no
// effect on which artifacts a bundle holds.
import { byCodeUnit } from '../model/order.ts'
import type { Module } from '../parse/imports.ts'
import { pageRank, type Step } from './page-rank.ts'
import type { ResolveImport } from './specifiers.ts'

/**
 * `own` and `related` are PageRank's restart weights for the files of a `Focus`. `typeOnly` and `private` scale the
 * weight of such an import. All are guesses.
 */
const WEIGHTS = { own: 50, related: 10, typeOnly: 0.5, private: 0.1 }
/**
 * The files that import a file divide this share of its restart weight among them. None gets over half of it. A guess.
 */
const CALLERS_SHARE = 0.4

export interface CodeGraph {
  /** Sorted by path. */
  modules: (Module & { file: string })[]
  /** For each module, its imports, as indexes into `modules`. */
  steps: Step[][]
}

export function linkCode(modules: CodeGraph['modules'], resolve: ResolveImport): CodeGraph {
  const indexOfFile = new Map(modules.map(({ file }, index) => [file, index]))
  const steps = modules.map(({ file, imports }, from) => {
    const weights = new Map<number, number>()
    for (const { specifier, isTypeOnly, isPrivate } of imports) {
      const target = resolve(specifier, file) ?? ''
      const to = indexOfFile.get(target)
      if (to === undefined || to === from) continue
      const isHidden = isPrivate || /(^|\/)_[^/]*$/.test(target)
      const weight = (isTypeOnly ? WEIGHTS.typeOnly : 1) * (isHidden ? WEIGHTS.private : 1)
      weights.set(to, Math.max(weight, weights.get(to) ?? 0))
    }
    return [...weights].sort(([a], [b]) => a - b).map(([to, weight]) => ({ to, weight }))
  })
  return { modules, steps }
}

interface Focus {
  /** The task's own files. */
  own: string[]
  /** All of the task's files, including those of its specs. */
  related: string[]
  /** The text of the task and its plan. Files and declarations that it names count as related. */
  text: string
}

/**
 * The files that PageRank reaches from the task's files, best first. If the task points at no code, every file is a
 * starting point.
 */
export function rankCode(
  { modules, steps }: CodeGraph,
  focus: Focus,
): (CodeGraph['modules'][number] & { rank: number })[] {
  const [own, related] = [new Set(focus.own), new Set(focus.related)]
  const mentioned = findNames(focus.text)
  const paths = new Set(focus.text.match(/[\w$@./[\]-]+\.\w+/g)?.map((path) => path.replace(/^\.\//, '')))
  const starts = modules.map(({ file, names }) => {
    if (own.has(file)) return WEIGHTS.own
    return related.has(file) || paths.has(file) || names.some((name) => mentioned.has(name)) ? WEIGHTS.related : 0
  })
  const restart = addCallers(starts, steps)
  const ranks = pageRank(steps, restart.some(Boolean) ? restart : restart.map(() => 1))
  return modules
    .map((module, index) => ({ ...module, rank: ranks[index]! }))
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => b.rank - a.rank || byCodeUnit(a.file, b.file))
}

/**
 * Following imports never leads to a file's callers and tests, though they change with it. So they get a restart weight
 * too.
 */
function addCallers(starts: number[], steps: Step[][]): number[] {
  const callers = starts.map(() => 0)
  for (const { to } of steps.flat()) callers[to]!++
  const inherited = ({ to, weight }: Step) => (starts[to]! * CALLERS_SHARE * weight) / Math.max(2, callers[to]!)
  return starts.map((start, from) => Math.max(start, ...steps[from]!.map(inherited)))
}

/**
 * The identifiers in a text. `loanLimit` counts anywhere, but a plain word such as "list" only in backticks or as
 * `list(`.
 */
function findNames(text: string): Set<string> {
  const code = (text.match(/`[^`]*`/g) ?? []).join(' ').match(/[\w$]+/g) ?? []
  const shapedLikeCode = (text.match(/[\w$]+\(?/g) ?? []).filter((word) => /.[A-Z_(]/.test(word))
  return new Set([...code, ...shapedLikeCode.map((word) => word.replace('(', ''))])
}
