import posix from 'node:path/posix'
import { findRuleCode, RULES } from '../checks/checks.ts'
import { ARTIFACT_TYPES, type Entry, type Scope } from '../model/artifact.ts'
import {
  AGENTS,
  ASKED_DEPTHS,
  type Config,
  CONFIG_FILE,
  type ConfigLink,
  defaultConfig,
  MIN_BUDGET,
  PROFILES,
  type Source,
} from '../model/config.ts'
import { type Diagnostic, placeIn, type Position } from '../model/diagnostic.ts'
import { ContextiaError } from '../model/error.ts'
import { isOutside } from '../model/paths.ts'
import { nearest } from '../model/spelling.ts'
import { didYouMean } from '../model/wording.ts'
import { unknownField } from '../parse/diagnostics.ts'
import { normalizePath, readScope } from '../parse/globs.ts'
import { extensionsOf } from '../parse/languages.ts'
import { asDate, asEntries, asFlag, asText, asTexts, isEmpty } from '../parse/values.ts'
import { type Field, ParseError, toName, type YamlNode } from '../parse/yaml-node.ts'
import { readYaml } from '../parse/yaml.ts'
import { PRESETS } from '../sources/presets.ts'

type ReportUnknown = (field: Field, known: string[]) => void
type Setter = (config: Config, field: Field, unknown: ReportUnknown) => unknown

const addSourcePaths: Setter = (config, field) => config.sourcePaths.push(...asGlobs(field))

export const SETTINGS: Record<string, Setter> = {
  out_dir: (config, field) => (config.outDir = asText(field).replaceAll('\\', '/')),
  // Only validated here; cache-dir.ts reads it. As a part of `Config`, it would change the digest in `index.json`.
  cache_dir: (_, field) => asText(field),
  'project.source_paths': addSourcePaths,
  'paths.source': addSourcePaths,
  'paths.test'(config, field) {
    for (const globs of [config.sourcePaths, config.testPaths]) globs.push(...asGlobs(field))
  },
  'annotations.prefix': (config, field) => (config.prefix = asText(field)),
  'annotations.comment_syntax'(config, field) {
    for (const row of fieldsOf(field)) {
      if (isEmpty(row.value)) throw new ParseError(row, `"${row.key}" has no comment marker`, 'Put a # in quotes.')
      for (const extension of extensionsOf(row.key)) config.commentSyntax[extension] = asText(row)
    }
  },
  'check.ignore_patterns': (config, field) => (config.ignorePatterns = asGlobs(field)),
  'check.rules'(config, field, unknown) {
    for (const row of fieldsOf(field)) {
      const code = findRuleCode(row.name)
      const level = asText(row)
        .replace(/^warn$/i, 'warning')
        .replace(/^false$/i, 'off')
      if (code) config.rules[code] = oneOf(level, ['error', 'warning', 'info', 'off'], row.value)
      else
        unknown(
          row,
          RULES.map(({ code }) => code),
        )
    }
  },
  'check.strict_bidirectional': (config, field) => (config.strictBidirectional = asFlag(field)),
  'check.required_fields'(config, field, unknown) {
    for (const row of fieldsOf(field)) {
      if (ARTIFACT_TYPES.some((type) => type === row.name)) config.requiredFields[row.name] = asTexts(row).map(toName)
      else unknown(row, ARTIFACT_TYPES)
    }
  },
  'check.identity_max_tokens': (config, field) => (config.identityMaxTokens = asNumber(field, 1)),
  'context.max_tokens': (config, field) => (config.maxTokens = asNumber(field, MIN_BUDGET)),
  'context.path_max_tokens': (config, field) => (config.pathMaxTokens = asNumber(field, MIN_BUDGET)),
  'context.baseline_max_tokens': (config, field) => (config.overviewMaxTokens = asNumber(field, MIN_BUDGET)),
  'context.default_depth': (config, field) => (config.defaultDepth = oneOf(asText(field), ASKED_DEPTHS, field.value)),
  'context.include_norms': (config, field) => (config.includeNorms = asFlag(field)),
  'context.include_decisions': (config, field) => (config.includeDecisions = asFlag(field)),
  'context.always_sections': (config, field) => (config.alwaysSections = asTexts(field)),
  'context.as_of': (config, field) => (config.asOf = /^today$/i.test(asText(field)) ? 'today' : asDate(field).value),
  'context.handoff_days': (config, field) => (config.handoffDays = asNumber(field, 0)),
  'context.window': (config, field) => (config.window = asNumber(field, MIN_BUDGET / 0.4)),
  'context.emit_profiles': (config, field) => (config.emitProfiles = someOf(field, PROFILES)),
  agents: (config, field) => (config.agents = someOf(field, AGENTS)),
  capture: (config, field) => (config.capture = asFlag(field)),
  'hook.prompt': (config, field) => (config.hookPrompt = asFlag(field)),
  'hook.drift': (config, field) => (config.hookDrift = asFlag(field)),
  implicit_links: (config, field) => (config.implicitLinks = asFlag(field)),
  sources: (config, { value }, unknown) => (config.sources = itemsOf(value).map((item) => readSource(item, unknown))),
  links: (config, { value }, unknown) => (config.links = itemsOf(value).map((item) => readLink(item, unknown))),
}

/** Keys of the original Contextia tool. They are ignored without a warning, so that its config files work unchanged. */
export const IGNORED_SETTINGS = [
  ...['version', 'project.name', 'project.languages', 'annotations.parser'],
  ...['approval', 'mcp', 'commits', 'output', 'baseline'],
]

/** Throws a `ContextiaError` for a value that can't be used: a build with a guessed setting would mislead. */
export function parseConfig(text: string): { config: Config; diagnostics: Diagnostic[] } {
  const config = defaultConfig()
  const found: Diagnostic[] = []
  const keys = Object.keys(SETTINGS)
  const unknown: ReportUnknown = (field, known) =>
    found.push(unknownField(CONFIG_FILE, field, nearest(field.name, known)))

  function read(fields: Field[], prefix: string): void {
    for (const field of fields) {
      const path = prefix + field.name
      const isGroup = keys.some((key) => key.startsWith(`${path}.`))
      if (isGroup) read(fieldsOf(field), `${path}.`)
      else if (keys.includes(path)) {
        // Empty values are skipped, except `always_sections: []`, which turns off the default.
        const isEmptyList = path === 'context.always_sections' && field.value.kind === 'list'
        if (isEmptyList || !isEmpty(field.value)) SETTINGS[path]!(config, field, unknown)
      } else if (!IGNORED_SETTINGS.includes(path)) {
        const siblings = keys
          .filter((key) => key.startsWith(prefix))
          .map((key) => key.slice(prefix.length).split('.')[0]!)
        const meant = keys.find((key) => key.split('.').at(-1) === field.name) ?? nearest(field.name, siblings, 99)
        found.push(unknownField(CONFIG_FILE, field, meant, prefix))
      }
    }
  }

  try {
    read(readYaml(text, 1).fields, '')
  } catch (error) {
    if (!(error instanceof ParseError)) throw error
    const advice = error.suggestion ? ` ${error.suggestion}` : ''
    throw new ContextiaError(`${error.message}.${advice}`, placeIn(CONFIG_FILE, error.at))
  }
  return { config, diagnostics: found }
}

function fieldsOf({ key, value }: Pick<Field, 'key' | 'value'>): Field[] {
  if (value.kind === 'map') return value.fields
  if (isEmpty(value)) return []
  throw new ParseError(value, `"${key}" takes keys with values`)
}

const asGlobs = (field: Field): string[] => asEntries(field).map((entry) => readScope(entry).value)

function asNumber(field: Field, min: number): number {
  const text = asText(field)
  const number = /^(\d+|\d{1,3}([,_]\d{3})+)$/.test(text) ? Number(text.replace(/[,_]/g, '')) : NaN
  if (number >= min && Number.isSafeInteger(number)) return number
  throw new ParseError(field.value, `"${field.key}" must be a whole number of at least ${min}, not "${text}"`)
}

function oneOf<const T extends string>(text: string, choices: readonly T[], at: Position): T {
  const choice = choices.find((name) => name === text.toLowerCase())
  if (choice) return choice
  throw new ParseError(at, `"${text}" is not one of ${choices.join(', ')}`, didYouMean(nearest(text, choices)))
}

const someOf = <T extends string>(field: Field, choices: readonly T[]): T[] => [
  ...new Set(asEntries(field).map((entry) => oneOf(entry.value, choices, entry))),
]

/** A single item may stand in place of a list. */
export const itemsOf = (node: YamlNode): YamlNode[] => (node.kind === 'list' ? node.items : [node])

/** Reads one item of the list `key`: returns its fields in the order of `names`, and reports any other field. */
function readItem(node: YamlNode, key: string, names: string[], unknown: ReportUnknown) {
  const fields = fieldsOf({ key, value: node })
  for (const field of fields) if (!names.includes(field.name)) unknown(field, names)
  return names.map((wanted) => fields.find(({ name, value }) => name === wanted && !isEmpty(value)))
}

function readLink(node: YamlNode, unknown: ReportUnknown): ConfigLink {
  const [paths = [], specs = []] = readItem(node, 'links', ['paths', 'specs'], unknown).map(
    (field) => field && asEntries(field),
  )
  if (paths.length === 0 || specs.length === 0) throw new ParseError(node, 'A link needs "paths" and "specs"')
  return { paths: readScopes(paths), specs }
}

function readScopes(paths: Entry[]): Scope[] {
  const scopes = paths.map(readScope)
  if (scopes.every(({ negated }) => negated)) {
    throw new ParseError(scopes[0]!, 'These paths only leave files out', 'Add one without "!", such as "**".')
  }
  return scopes
}

function readSource(node: YamlNode, unknown: ReportUnknown): Source {
  const [presetField, pathField, pathsField] = readItem(node, 'sources', ['preset', 'path', 'paths'], unknown)
  if (!presetField || !pathField) throw new ParseError(node, 'A source needs a "preset" and a "path"')

  const preset = oneOf(asText(presetField), Object.keys(PRESETS), presetField.value)
  const isProject = PRESETS[preset]!.projectFolder !== undefined
  const path = normalizePath(posix.normalize(normalizePath(asText(pathField)))).replace(/\/$/, '')
  if (!isProject && isOutside(path)) {
    throw new ParseError(pathField.value, 'Only a source of preset "contextia" may lie outside the project')
  }
  if (isProject && !path) throw new ParseError(pathField.value, 'A project cannot be its own source')
  if (pathsField && !PRESETS[preset]!.takesPaths) unknown(pathsField, [])
  const paths = pathsField && PRESETS[preset]!.takesPaths ? asEntries(pathsField) : []
  return { preset, path, ...(paths.length > 0 && { paths: readScopes(paths).map(({ value }) => value) }) }
}
