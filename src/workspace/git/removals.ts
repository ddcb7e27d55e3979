// What each commit took away: the files that it deleted or moved, and the names whose definition it removed.
import type { Store } from '../../model/maps.ts'
import type { Commit } from '../../model/mention.ts'
import { extensionsOf } from '../../parse/languages.ts'
import { parsePatch } from '../../parse/patch.ts'
import { addsDependency, findRemovedNames, type RemovedName } from '../../parse/removed-names.ts'
import { movedFiles, PATCH_OPTIONS } from './changes.ts'
import { runGit, spawnGit, toFields } from './run.ts'

export interface Removed {
  /** `to` is missing for a file that was deleted. */
  files: [from: string, to?: string][]
  names: RemovedName[]
  /** If the commit also adds a dependency, the code that it deletes may have moved into that. */
  addsDependency: boolean
}

/** One step of history: a commit, or the uncommitted changes. */
export interface Step {
  /** Unset for the uncommitted changes. */
  commit?: Commit
  /** The commit before it. */
  parent: string
}

export type Removal = Step & Removed

const LANGUAGES = 'javascript typescript vue svelte python go rust java kotlin swift c csharp ruby php'.split(' ')
/** The files whose diffs are searched for removed names. Tests and vendored code define nothing that documents name. */
const PATHSPEC = [
  ...LANGUAGES.flatMap(extensionsOf).map((extension) => `*.${extension}`),
  ...[
    '*package.json',
    '*go.mod',
    '*pyproject.toml',
    '*Cargo.toml',
    '*[Mm]akefile',
    '*.mk',
    '*[Jj]ustfile',
    '*Taskfile*',
  ],
  ...['*.test.*', '*.spec.*', '*_test.go', '*.min.js', '*.pb.go'].map((name) => `:(exclude)${name}`),
  ...['vendor', 'node_modules', 'dist', 'third_party', '__snapshots__'].flatMap((folder) => [
    `:(exclude)${folder}/*`,
    `:!*/${folder}/*`,
  ]),
]
/** Makes git treat a file over 300 KB as binary, and show no lines of it. Such a file is probably generated. */
const SKIP_LARGE_FILES = ['-c', 'core.bigFileThreshold=300k']
const NAMES = ['--name-status', '-z', '--relative', '--diff-filter=DR']
const LINES = [...PATCH_OPTIONS, '--patch', '--diff-filter=DMR', '--', ...PATHSPEC]

/** Newest first. `range` is as for `git log`. A first commit is left out, since it takes nothing away. */
export function listSteps(root: string, range: string[], ...paths: string[]): Required<Step>[] {
  const log = runGit(root, [
    'log',
    '--no-show-signature',
    '--min-parents=1',
    '--format=%H %cs %P%x00%s',
    ...range,
    '--',
    ...paths.map((path) => `:(literal)${path}`),
  ])
  return [...log.toString().matchAll(/^(\w+) (\S+) (\w+).*\0(.*)/gm)].map(([, id, date, parent, subject]) => ({
    commit: { id: id!, date: date!, subject: subject! },
    parent: parent!,
  }))
}

function parseFiles(output: string): Removed['files'] {
  const rows = output.normalize().matchAll(/D\0([^\0]+)\0|R\d+\0([^\0]+)\0([^\0]+)\0/g)
  return Array.from(rows, ([, deleted, from, to]) => (deleted ? [deleted] : [from!, to]))
}

function parseLines(patch: string): Omit<Removed, 'files'> {
  const files = [...parsePatch(patch)]
  return {
    names: files.flatMap(([file, hunks]) => findRemovedNames(file, hunks)),
    addsDependency: files.some(([file, hunks]) => addsDependency(file, hunks)),
  }
}

/** What the uncommitted changes have removed. */
export function readUncommitted(root: string, head: string): Removal {
  const changes = toFields(runGit(root, ['diff', '--name-status', '-z', '--relative', '--no-renames', head, '--']))
  const deleted = changes.filter((_, at) => at % 2 === 1 && changes[at - 1] === 'D')
  const moves = new Map((deleted.length > 0 ? movedFiles(root, head) : []).map(({ from, to }) => [from, to]))
  const patch = changes.length > 0 ? runGit(root, [...SKIP_LARGE_FILES, 'diff', head, '--no-renames', ...LINES]) : ''
  return {
    parent: head,
    files: deleted.map((file) => (moves.has(file) ? [file, moves.get(file)] : [file])),
    ...parseLines(patch.toString()),
  }
}

/**
 * How many commits one git process is asked about. That bounds memory, and sets how often progress is reported. A
 * guess.
 */
const BATCH = 100
/** Once the clone has lacked the contents of this many commits, the older ones are not tried. A guess. */
const MAX_FAILURES = 20

/**
 * Returns a function that diffs each commit against its parent. It leaves out commits whose contents the clone lacks.
 */
function createDiffer(root: string, options: string[]): (steps: Required<Step>[]) => [id: string, diff: string][] {
  let failures = 0
  return function diffEach(steps): [string, string][] {
    if (steps.length === 0 || failures >= MAX_FAILURES) return []
    const input = steps.map(({ commit, parent }) => `${commit.id} ${parent}\n`).join('')
    const args = [...SKIP_LARGE_FILES, 'diff-tree', '--stdin', '--always', '-r', '--format=commit %H', ...options]
    const { status, stdout } = spawnGit(root, args, { input })
    if (status === 0) {
      const diffs = stdout.toString().split(/(?<![^\n\0])commit [\da-f]{40,64}(?=[\n\0])/)
      return steps.map(({ commit }, at) => [commit.id, diffs[at + 1] ?? ''])
    }
    // git fails at such a commit without saying which it is, so the batch is halved until it is found.
    if (steps.length === 1) failures++
    const half = steps.length >> 1
    return half > 0 ? [...diffEach(steps.slice(0, half)), ...diffEach(steps.slice(half))] : []
  }
}

/**
 * Reads what each step removed, and caches it by commit. `unread` counts the commits whose contents the clone lacks.
 */
export function readRemovals(
  root: string,
  steps: Required<Step>[],
  cache: Store<string, Removed>,
  onBatch: (done: number, total: number) => void,
): { removals: Removal[]; unread: number } {
  const missing = steps.filter(({ commit }) => !cache.get(commit.id))
  const partial = new Map<string, Removed>()
  const diffNames = createDiffer(root, ['--find-renames', ...NAMES])
  const diffLines = createDiffer(root, ['--find-renames', ...LINES])
  // Without file contents, git can still detect the files that moved unchanged.
  const diffExactRenames = createDiffer(root, ['--find-renames=100%', ...NAMES])
  for (let done = 0; done < missing.length; done += BATCH) {
    onBatch(done, missing.length)
    const batch = missing.slice(done, done + BATCH)
    const [withMoves, lines] = [new Map(diffNames(batch)), new Map(diffLines(batch))]
    const plain = new Map(diffExactRenames(batch.filter(({ commit }) => !withMoves.has(commit.id))))
    for (const { id } of batch.map(({ commit }) => commit)) {
      const removed = {
        files: parseFiles(withMoves.get(id) ?? plain.get(id) ?? ''),
        ...parseLines(lines.get(id) ?? ''),
      }
      ;(withMoves.has(id) && lines.has(id) ? cache : partial).set(id, removed)
    }
  }
  onBatch(missing.length, missing.length)
  const removals = steps.map((step) => ({ ...step, ...(partial.get(step.commit.id) ?? cache.get(step.commit.id)!) }))
  return { removals, unread: partial.size }
}
