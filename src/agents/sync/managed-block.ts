// Writes the managed block: the few lines that this tool maintains in a file of the user's, such as AGENTS.md.
import { type ArtifactType, CONTEXTIA_FOLDER } from '../../model/artifact.ts'
import { DEFAULT_OUT_DIR } from '../../model/config.ts'
import { groupBy } from '../../model/maps.ts'
import { isWithin } from '../../model/paths.ts'
import { listSome, oneLine } from '../../model/wording.ts'
import { END, findMarkers, START } from '../../parse/managed-block.ts'
import { spliceText } from '../../parse/text-edits.ts'
import { EditRefusal, lineEndOf } from '../../workspace/edits.ts'
import type { Project } from '../../workspace/project.ts'

const KIND_NAMES: [ArtifactType, string][] = [
  ['spec', 'specs'],
  ['decision', 'decisions'],
  ['norm', 'norms'],
  ['doc', 'documents'],
]
const MAX_PLACES = 4

/**
 * A sentence that says where each kind of document is kept. It leaves out instruction files, since it is written into
 * one.
 */
function describePlaces({ graph, layout }: Project): string {
  const sources = new Map(layout.presetFiles.map(({ file, source }) => [file, source]))
  function placeOf(file: string): string | [] {
    if (isWithin(file, CONTEXTIA_FOLDER)) return `\`${CONTEXTIA_FOLDER}/\``
    const source = sources.get(file)
    return source && source.preset !== 'instructions' ? `\`${source.path || '.'}\`` : []
  }
  const kinds = KIND_NAMES.flatMap(([kind, name]) => {
    const places = new Set(graph.artifacts.flatMap(({ type, file }) => (type === kind ? placeOf(file) : [])))
    return places.size > 0 ? { name, places: listSome([...places].sort(), MAX_PLACES) } : []
  })
  const parts = [...groupBy(kinds, ({ places }) => places)].map(
    ([places, group]) =>
      `${group
        .map(({ name }) => name)
        .join(', ')
        .replace(/, (?=[^,]*$)/, ' and ')} in ${places}`,
  )
  return parts.length > 0 ? `This project keeps its ${oneLine(parts.join('; its '))}. ` : ''
}

/** The block's text. Tags are in backticks, or Claude Code would read them as `@path` imports. */
export function renderGuide(project: Project, command: string, hasServer: boolean): string {
  const { outDir, prefix } = project.config
  const hasTasks = project.graph.artifacts.some(({ type }) => type === 'task')
  const [orTask, orTaskId] = hasTasks ? [' or start a task', ", or a task's ID"] : ['', '']
  const folder = `\`${(outDir ?? DEFAULT_OUT_DIR).replace(/\/+$/, '')}/\``
  const where = outDir ? folder : `${folder} (or \`context/\` in the bundler's output folder)`
  const [callTool, giveQuery] = hasServer ? ['call the `load_context` tool, or ', 'give it as `query`, or '] : ['', '']
  return `## Project context

${describePlaces(project)}A comment such as \`${prefix}spec ID\` links code to a document, by its ID or path.

- Before you change a file${orTask}, get its context: ${callTool}run \`${command} context FILE\` (or \`FILE:LINE\`${orTaskId}).
- To find the rules for a request, linked or not, ${giveQuery}run \`${command} context --query "TEXT" [FILE…]\`.
- A build writes the same bundles to ${where}. Once it has, start at \`index.md\` there. Open it by its path, since searches skip what git ignores.
- After you change a link or an artifact, run \`${command} check\`.
`
}

/** Adds or replaces the block; without `content`, removes it. Returns undefined if the file then has nothing left. */
export function placeBlock(text: string | undefined, content: string | undefined): string | undefined {
  const old = text ?? ''
  const { span, openFence } = findBlock(old)
  const eol = lineEndOf(old)
  if (content === undefined) return span ? removeBlock(old, span, eol) : text

  const note = '<!-- `contextia sync` rewrites this block. -->'
  const block = [START, note, '', content, END].join('\n').replaceAll('\n', eol)
  if (span) return spliceText(old, ...span, block)
  if (openFence) throw new EditRefusal(`The code fence on line ${openFence} is never closed.`)
  if (/^\uFEFF?$/.test(old)) return old + block + eol
  // Whether the file ends in a line break is preserved, so that removing the block restores the same bytes.
  return old.endsWith(eol) ? old + eol + block + eol : old + eol + eol + block
}

function removeBlock(text: string, [start, end]: [number, number], eol: string): string | undefined {
  const [before, after] = [text.slice(0, start), text.slice(end)]
  if (before.endsWith(eol + eol)) return before.slice(0, -2 * eol.length) + after
  return before + after.replace(/^(\r\n?|\n)/, '') || undefined
}

function findBlock(text: string): { span?: [start: number, end: number]; openFence?: number } {
  const { markers, openFence } = findMarkers(text)
  const [first, second] = markers
  if (!first) return openFence ? { openFence } : {}
  if (first.marker === START && second?.marker === END && markers.length === 2)
    return { span: [first.at, second.at + END.length] }
  const lines = `${second ? 'lines' : 'line'} ${markers.map((marker) => marker.line).join(', ')}`
  throw new EditRefusal(`Expected one ${START} and then one ${END}. Mend or remove the markers on ${lines}.`)
}
