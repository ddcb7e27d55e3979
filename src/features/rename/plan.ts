// A rename in two steps: the plan holds every new byte and has passed every check; only then is the disk touched.
import { CONFIG_FILE } from '../../model/config.ts'
import type { Place, TextEdit } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { groupBy } from '../../model/maps.ts'
import { byCodeUnit } from '../../model/order.ts'
import type { Change } from '../../model/paths.ts'
import { applyTextEdits } from '../../parse/text-edits.ts'
import { applyAll, type FileChange, planChangeOf } from '../../workspace/edits.ts'
import type { Project } from '../../workspace/project.ts'
import {
  BASELINE_FILE,
  planRecord,
  printBaseline,
  printReviews,
  requireRecords,
  REVIEWS_FILE,
} from '../../workspace/records.ts'
import { planMovedLinks, rewriteConfigPaths } from './config.ts'
import { checkArtifactMoves, interpret, unknownName } from './interpret.ts'
import { findLeftovers } from './leftovers.ts'
import { rewriteLinks } from './links.ts'
import { rewriteMarkdownLinks } from './markdown-links.ts'
import { checkMove } from './moves.ts'
import type { Renaming } from './names.ts'
import { mergeReviews, renameBaseline, renameReviews } from './records.ts'

export interface RenamePlan {
  renaming: Renaming
  /** When the project was read. */
  readAt: number
  /** These are made before anything moves. */
  rewrites: (FileChange & { edits: TextEdit[] })[]
  records: FileChange[]
  /**
   * Written first. It accepts both the old and the new text, so that no link is stale if the rename is killed halfway.
   */
  interimRecords: FileChange[]
  moves: Change[]
  leftovers: Place[]
}

export interface RenameOptions {
  /** Makes a path from the command line root-relative. */
  locate: (path: string) => string
  /** For an editor that can't move files: a file that is named after an ID keeps its name. */
  keepsFileName?: boolean
}

/** Throws a `ContextiaError` if the rename is not possible, as when the new name is taken. */
export function planRename(
  project: Project,
  { from, to }: Change,
  { locate, keepsFileName }: RenameOptions,
): RenamePlan {
  requireRecords(project)
  const { root, readAt, files, graph, config, layout, baseline, reviews } = project
  const input = { graph, sources: config.sources, locate }
  const renaming = interpret(input, from.normalize(), to.normalize())
  if (keepsFileName && renaming.kind === 'id') {
    renaming.pending.paths = renaming.pending.paths.filter((move) => move.from !== renaming.edits[0]?.file)
  }
  const moves = renaming.pending.paths.map((move) => checkMove(project, move))
  checkArtifactMoves(input, renaming)

  const inText = [...renaming.edits, ...rewriteMarkdownLinks(project, renaming)]
  const wanted = [...inText, ...rewriteLinks(input, renaming), ...rewriteConfigPaths(project, renaming)]
  const rewrites = [...groupBy(wanted, ({ file }) => layout.actual.get(file) ?? file)]
    .sort(([a], [b]) => byCodeUnit(a, b))
    .map(([file, inFile]) => {
      let edits: TextEdit[] = []
      const rewrite = (text = '') => {
        const result = applyTextEdits(text, inFile)
        edits = result.edits
        return result.text
      }
      const change = planChangeOf(file, files.read(file), rewrite, inFile[0])
      return { ...change, edits }
    })

  const planIfChanged = (file: string, old: string, text: string) =>
    old === text ? [] : [planRecord(root, file, text)]
  const renamedReviews = renameReviews(reviews, renaming, graph.artifacts, inText)
  const inConfig = rewrites.find(({ edits }) => edits[0]?.file === CONFIG_FILE)
  const interimRecords = planIfChanged(
    REVIEWS_FILE,
    printReviews(reviews),
    printReviews(mergeReviews(reviews, renamedReviews)),
  )
  const records = [
    ...planMovedLinks(project, renaming, inConfig),
    ...planIfChanged(BASELINE_FILE, printBaseline(baseline), printBaseline(renameBaseline(baseline, renaming))),
    ...planIfChanged(REVIEWS_FILE, printReviews(reviews), printReviews(renamedReviews)).map((change) => ({
      ...change,
      before: interimRecords[0]?.after ?? change.before,
    })),
  ]

  if (rewrites.length + moves.length + records.length === 0) {
    throw renaming.section ? new ContextiaError(`No link names ${renaming.from}.`) : unknownName(graph, from)
  }
  const leftovers = findLeftovers(project, renaming, rewrites)
  return { renaming, readAt, rewrites, records, interimRecords, moves, leftovers }
}

/** If a step fails, or a file has been saved since the project was read, the steps before it are undone. */
export function applyRename(root: string, { readAt, rewrites, records, interimRecords, moves }: RenamePlan): void {
  applyAll({ root, readAt }, [...interimRecords, ...rewrites, ...records], moves)
}
