// The one place that changes the config's text. An edit keeps every other character, and is read back: if the config
// would then mean anything but what was asked for, there is no edit.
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

/** A list gains the items, and is written even if there are none. `capture` and `outDir` replace what is there. */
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

/** The additions as a config of their own, for a person to merge in. */
export function printAdditions(additions: ConfigAdditions): string {
  const { lists, values } = toYaml(additions)
  return [
    ...lists.map(([key, items]) => `${key}: [${items.join(', ')}]`),
    ...values.map(([key, value]) => `${key}: ${value}`),
  ].join('\n')
}

/** What a config means, without the places of its links, which an added line moves. Nothing if it is not valid. */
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

/** Nothing if the YAML has a layout that this can't edit. */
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

/** Takes a path or a target out of `links`. An entry that is left with no path or no target goes too. Nothing if the YAML has a layout that this can't edit. */
export function dropFromLinks(text: string, key: keyof LinkEntry, value: string): string | undefined {
  const { isMap, isScalar, isSeq } = yaml()
  const links = readSettings(text)?.links ?? []
  const index = links.findIndex((link) => link[key].includes(value))
  // It has gone with its entry.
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
