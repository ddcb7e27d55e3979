// Updates the paths in the config after a move: those of `sources`, and the `paths` of `links`.
import { CONFIG_FILE, type ConfigLink } from '../../model/config.ts'
import { placeIn, type TextEdit } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { append } from '../../model/maps.ts'
import { isWithin } from '../../model/paths.ts'
import { decode } from '../../parse/encoding.ts'
import { compilePatterns } from '../../parse/glob-matching.ts'
import { readScope } from '../../parse/globs.ts'
import { applyTextEdits } from '../../parse/text-edits.ts'
import { asEntries } from '../../parse/values.ts'
import { readYaml } from '../../parse/yaml.ts'
import { addToConfig, printLink } from '../../workspace/config-editor.ts'
import { itemsOf, parseConfig } from '../../workspace/config.ts'
import { type FileChange, planChangeOf } from '../../workspace/edits.ts'
import { readText } from '../../workspace/files.ts'
import type { Project } from '../../workspace/project.ts'
import { rewriteScopes } from './links.ts'
import { allMoves, renamePath, type Renaming, reverse } from './names.ts'

export function rewriteConfigPaths({ files, config }: Project, renaming: Renaming): TextEdit[] {
  const { fields } = readYaml(readText(files, CONFIG_FILE) ?? '', 1)
  const sources = fields.filter(({ name }) => name === 'sources').flatMap(({ value }) => itemsOf(value))
  const folders = config.sources.map(({ path }, index) => {
    const node = sources[index]!
    const { line, column } = (node.kind === 'map' && node.fields.find(({ name }) => name === 'path')?.value) || node
    return { value: path, line, column, globs: [], negated: false }
  })
  const governed = sources
    .flatMap((node, index) => (node.kind === 'map' && config.sources[index]!.paths ? node.fields : []))
    .flatMap((field) => (field.name === 'paths' ? asEntries(field).map(readScope) : []))
  const scopes = [...folders, ...governed, ...config.links.flatMap(({ paths }) => paths)]
  return rewriteScopes(CONFIG_FILE, scopes, allMoves(renaming))
}

/**
 * Adds an entry to the config's `links` for files that move out of an entry's `paths`, so that they keep their links,
 * as they would with a comment. `rewrite` is the rename's earlier change to the config, if any.
 */
export function planMovedLinks(
  project: Project,
  renaming: Renaming,
  rewrite: (FileChange & { edits: TextEdit[] }) | undefined,
): FileChange[] {
  const { files, config, layout } = project
  const links = rewrite ? parseConfig(decode(rewrite.after!)!).config.links : config.links
  const entries = listLostLinks(project, renaming, links)
  if (entries.length === 0) return []

  const file = layout.actual.get(CONFIG_FILE) ?? CONFIG_FILE
  const change = planChangeOf(file, files.read(file), (text = '') => {
    const edited = addToConfig(applyTextEdits(text, rewrite?.edits ?? []).text, { links: entries })
    if (edited !== undefined) return edited
    const advice = `Add ${entries.map(printLink).join(' and ')} to "links", then run this again.`
    throw new ContextiaError(`What moves would lose its links. ${advice}`, placeIn(CONFIG_FILE))
  })
  return [{ ...change, before: rewrite?.after ?? change.before }]
}

/** `rewritten` are the config's links with their new names, in the same order. */
function listLostLinks({ graph, config }: Project, renaming: Renaming, rewritten: ConfigLink[]) {
  const { pending, done, to } = renaming
  const moves = graph.files
    .map((file) => ({ from: renamePath(reverse(done), file), to: renamePath(pending, file) }))
    .filter((move) => move.from !== move.to)
  if (moves.length === 0) return []
  const compile = ({ paths }: ConfigLink) => compilePatterns(paths.map(({ value }) => value))
  const [before, after] = [config.links.map(compile), rewritten.map(compile)]
  const targetsOf = (tests: typeof before, file: string) =>
    new Set(rewritten.flatMap(({ specs }, index) => (tests[index]!(file) ? specs.map(({ value }) => value) : [])))

  const filesByLoss = new Map<string, string[]>()
  for (const move of moves) {
    const kept = targetsOf(after, move.to)
    const lost = [...targetsOf(before, move.from)].filter((target) => !kept.has(target))
    if (lost.length > 0) append(filesByLoss, lost.join('\0'), move.to)
  }
  return Array.from(filesByLoss, ([lost, files]) => {
    const isWholeFolder =
      renaming.kind === 'folder' &&
      files.length === graph.files.filter((file) => isWithin(renamePath(pending, file), to)).length
    return { paths: isWholeFolder ? [`${to}/`] : files, specs: lost.split('\0') }
  })
}
