// The only code that adds to the config or removes from it. An edit keeps every other character. The result is parsed
// again, and the edit is abandoned unless it means exactly what was asked for.
import { isDeepStrictEqual } from 'node:util'
import type { Node } from 'yaml'
import type { Config, Source } from '../model/config.ts'
import { ContextiaError } from '../model/error.ts'
import { yaml } from '../model/libraries.ts'
import { normalizeText } from '../parse/encoding.ts'
import { normalizePath } from '../parse/globs.ts'
import { parseConfig } from './config.ts'
import { addItems, findKey, removeItem, setValue } from './yaml-edits.ts'

export interface LinkEntry {
  paths: string[]
  specs: string[]
}

/** List items are appended, and an empty list still adds its key. `capture` and `outDir` replace the current value. */
export type ConfigAdditions = Partial<Pick<Config, 'agents' | 'sources' | 'outDir'>> & {
  links?: LinkEntry[]
  capture?: true
}

const printText = (text: string): string =>
  /^[\p{L}\p{N}_./][\p{L}\p{N}_.#/-]*$/u.test(text) && yaml().parse(text) === text ? text : JSON.stringify(text)
const printList = (texts: string[]): string => `[${texts.map(printText).join(', ')}]`

export const printSource = ({ preset, path, paths }: Source): string =>
  `{ preset: ${preset}, path: ${printText(path || '.')}${paths ? `, paths: ${printList(paths)}` : ''} }`

export const printLink = ({ paths, specs }: LinkEntry): string =>
  `{ paths: ${printList(paths)}, specs: ${printList(specs)} }`

function toYaml({ agents, sources, links, capture, outDir }: ConfigAdditions) {
  const lists = {
    ...(agents && { agents }),
    ...(sources && { sources: sources.map(printSource) }),
    ...(links && { links: links.map(printLink) }),
  }
  const values = { ...(capture && { capture: 'true' }), ...(outDir && { out_dir: printText(outDir) }) }
  return { lists: Object.entries(lists), values: Object.entries(values) }
}

/** The additions as YAML text, for a person to merge in by hand. */
export function printAdditions(additions: ConfigAdditions): string {
  const { lists, values } = toYaml(additions)
  return [
    ...lists.map(([key, items]) => `${key}: [${items.join(', ')}]`),
    ...values.map(([key, value]) => `${key}: ${value}`),
  ].join('\n')
}

/** Parses a config for comparing, so without the positions of its links. Returns undefined if it is not valid. */
function readSettings(text: string): (Omit<Config, 'links'> & { links: LinkEntry[] }) | undefined {
  try {
    const { config } = parseConfig(normalizeText(text))
    const valuesOf = (entries: { value: string }[]) => entries.map(({ value }) => value)
    return {
      ...config,
      links: config.links.map(({ paths, specs }) => ({ paths: valuesOf(paths), specs: valuesOf(specs) })),
    }
  } catch (error) {
    if (error instanceof ContextiaError) return undefined
    throw error
  }
}

/** The config's new text, or undefined if its YAML has a layout that this can't edit. */
export function addToConfig(text: string, additions: ConfigAdditions): string | undefined {
  const [before, added] = [text, printAdditions(additions)].map(readSettings)
  if (!before || !added) return undefined
  const { lists, values } = toYaml(additions)
  const listed = lists.reduce((result, [key, items]) => addItems(result, key, items), text)
  const edited = values.reduce((result, [key, value]) => setValue(result, key, value), listed)
  const expected = {
    ...before,
    ...(added.outDir && { outDir: added.outDir }),
    capture: before.capture || added.capture,
    agents: [...before.agents, ...added.agents],
    sources: [...before.sources, ...added.sources],
    links: [...before.links, ...added.links],
  }
  return isDeepStrictEqual(readSettings(edited), expected) ? edited : undefined
}

/**
 * Removes a path or a target from `links`, and the whole entry if that leaves it without one. Returns undefined if the
 * YAML has a layout that this can't edit.
 */
export function dropFromLinks(text: string, key: keyof LinkEntry, value: string): string | undefined {
  const { isMap, isScalar, isSeq } = yaml()
  const links = readSettings(text)?.links ?? []
  const index = links.findIndex((link) => link[key].includes(value))
  // An earlier call may already have removed the whole entry.
  if (index < 0) return text

  const rest = links[index]![key].toSpliced(links[index]![key].indexOf(value), 1)
  const isEmptied = rest.every((other) => other.startsWith('!'))
  const expected = isEmptied ? links.toSpliced(index, 1) : links.with(index, { ...links[index]!, [key]: rest })

  const list = findKey(text, 'links')?.value
  const entry = isSeq<Node>(list) ? list.items[index] : undefined
  const values = isMap(entry) ? entry.get(key) : undefined
  const isMeant = (node: Node) =>
    isScalar(node) && [String(node.value), normalizePath(String(node.value))].includes(value)
  const edited = isEmptied
    ? isSeq<Node>(list) && removeItem(text, list, index)
    : isSeq<Node>(values) && removeItem(text, values, values.items.findIndex(isMeant))
  return edited !== false && isDeepStrictEqual(readSettings(edited), { ...readSettings(text), links: expected })
    ? edited
    : undefined
}
