// Writes the config's `agents`, `sources`, `capture` and `out_dir`, and keeps every character that is there.
import { isDeepStrictEqual } from 'node:util'
import { AGENTS, type Config, CONFIG_FILE, type Source } from '../../model/config.ts'
import { ContextiaError } from '../../model/error.ts'
import { normalizeText } from '../../parse/encoding.ts'
import { spliceText } from '../../parse/text-edits.ts'
import { parseConfig } from '../../workspace/config.ts'
import { addItems, findKey } from '../../workspace/config-lists.ts'
import { EditRefusal } from '../../workspace/edits.ts'
import { planEdit, type Step } from '../steps.ts'

/** Without `agents`, that key is left as it is; with an empty list, it is written even so. */
export type Additions = Partial<Pick<Config, 'agents'>> &
  Pick<Config, 'sources' | 'capture' | 'outDir'> & { isFirstRun: boolean }

const startConfig = (packageFolder: string): string =>
  `# yaml-language-server: $schema=../${encodeURI(packageFolder)}/schemas/config.json
# Every key is optional. \`agents\` says whose files \`contextia sync\` writes: ${AGENTS.join(', ')}.
`

/** What an upgrade leaves off, so that it fails no build, and a project that is new to this tool starts with. */
const NEW_PROJECT_SETTINGS = `implicit_links: true # a comment that cites a document, and a section that names a file, count as links
check:
  rules:
    broken-doc-link: error # a Markdown link in a document that leads to no file or heading
`

const printPath = (path: string): string => (/^[\w./][\w./-]*$/.test(path) ? path : JSON.stringify(path))
export const printSource = ({ preset, path, paths }: Source): string =>
  `{ preset: ${preset}, path: ${printPath(path || '.')}${paths ? `, paths: [${paths.map(printPath).join(', ')}]` : ''} }`

export function planConfig(root: string, additions: Additions, packageFolder: string): Step[] {
  const { agents, sources, capture, outDir } = additions
  const lists = Object.entries({
    ...(agents && { agents }),
    ...(sources.length > 0 && { sources: sources.map(printSource) }),
  })
  const values = Object.entries({ ...(capture && { capture: 'true' }), ...(outDir && { out_dir: printPath(outDir) }) })
  const edit = (text = startConfig(packageFolder) + (additions.isFirstRun ? NEW_PROJECT_SETTINGS : '')) => {
    const listed = lists.reduce((result, [key, items]) => addItems(result, key, items), text)
    const edited = values.reduce((result, [key, value]) => setValue(result, key, value), listed)
    if (isFaithful(text, edited, additions)) return edited
    throw new EditRefusal('Its layout is not one that init can add to.')
  }
  const lines = [
    ...lists.map(([key, items]) => `${key}: [${items.join(', ')}]`),
    ...values.map(([key, value]) => `${key}: ${value}`),
  ]
  return planEdit(root, CONFIG_FILE, edit, lines.length > 0 ? `Merge this in:\n${lines.join('\n')}` : '')
}

function setValue(text: string, key: string, value: string): string {
  // A new key goes where a list would, in any layout.
  const withKey = findKey(text, key) ? text : addItems(text, key, [])
  const [start, end] = findKey(withKey, key)?.value?.range ?? []
  if (start === undefined) return text
  if (start !== end) return spliceText(withKey, start, end!, value)
  const afterColon = withKey.lastIndexOf(':', start) + 1
  return spliceText(withKey, afterColon, afterColon, ` ${value}`)
}

/** YAML has more layouts than `addItems` knows, so the result is read back. */
function isFaithful(before: string, after: string, { agents = [], sources, capture, outDir }: Additions): boolean {
  const { config } = parseConfig(normalizeText(before))
  const expected = {
    ...config,
    ...(outDir && { outDir }),
    capture: config.capture || capture,
    agents: [...config.agents, ...agents],
    sources: [...config.sources, ...sources],
  }
  try {
    return isDeepStrictEqual(withoutPlaces(parseConfig(normalizeText(after)).config), withoutPlaces(expected))
  } catch (error) {
    if (error instanceof ContextiaError) return false
    throw error
  }
}

/** A line that is added moves the links below it. */
const withoutPlaces = ({ links, ...rest }: Config) => ({
  ...rest,
  links: links.map(({ paths, specs }) => [paths, specs].map((entries) => entries.map(({ value }) => value))),
})
