// What each frontmatter key means. A new key is a new row of FIELDS or TYPE_FIELDS, and of schemas/frontmatter.json.
import { type Artifact, type ArtifactType, LINK_KEYS, type LinkKey } from '../model/artifact.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { nearest } from '../model/spelling.ts'
import { addDays, readDate } from './dates.ts'
import { unknownField } from './diagnostics.ts'
import { normalizePath, readScope } from './globs.ts'
import { asDate, asEntries, asEntry, asFlag, asText, asTexts, flatten, isEmpty } from './values.ts'
import { type Field, ParseError } from './yaml-node.ts'

type Reader = (artifact: Artifact, field: Field, found: Diagnostic[]) => unknown

const LINK_FIELDS = Object.keys(LINK_KEYS).filter((key) => !['links', 'task', 'superseded_by'].includes(key))
/** A typo in one of these keys would silently drop a link, so keys that are spelled almost like them get a warning. */
const SPELL_CHECKED_KEYS = [...LINK_FIELDS, 'links', 'paths', 'scope']

export const readLinks = (artifact: Artifact, field: Field, key: LinkKey): unknown =>
  artifact.links.push(...asEntries(field).map((entry) => ({ ...entry, key })))

const readPaths: Reader = (artifact, field) => artifact.paths.push(...asEntries(field).map(readScope))

const readDay: Reader = (artifact, field) => {
  const { value, time } = asDate(field)
  Object.assign(artifact, { date: value }, time && { time })
}

const readTask: Reader = (artifact, field) => {
  artifact.task = asText(field)
  readLinks(artifact, field, 'task')
}

/** The keys that mean something on any artifact. */
export const FIELDS: Record<string, Reader> = {
  ...Object.fromEntries(LINK_FIELDS.map((key): [string, Reader] => [key, (a, f) => readLinks(a, f, key as LinkKey)])),
  id(artifact, field) {
    if (artifact.type === 'identity') return
    const { value, line, column } = asEntry(field)
    if (/\s/.test(value)) throw new ParseError(field.value, `The ID "${value}" holds whitespace`, 'Use hyphens.')
    Object.assign(artifact, { id: value, idAt: { line, column } })
  },
  type: () => undefined,
  title: (artifact, { value }) => (artifact.title = flatten(value)),
  status: (artifact, field) => (artifact.status = asText(field).toLowerCase()),
  summary: (artifact, { value }) => (artifact.summary = flatten(value)),
  description: (artifact, { value }) => (artifact.summary ??= flatten(value)),
  tags: (artifact, field) => (artifact.tags = asTexts(field)),
  always: (artifact, field) => (artifact.always = asFlag(field)),
  required: (artifact, field) => (artifact.required = asFlag(field)),
  paths: readPaths,
  scope: readPaths,
  links(artifact, field, found) {
    if (field.value.kind !== 'map') return readLinks(artifact, field, 'links')
    for (const inner of field.value.fields) {
      if (SPELL_CHECKED_KEYS.includes(inner.name)) FIELDS[inner.name]!(artifact, inner, found)
      else if (inner.name === 'task' && artifact.type === 'plan') readTask(artifact, inner, found)
      else if (!isEmpty(inner.value)) {
        found.push(unknownField(artifact.file, inner, nearest(inner.name, SPELL_CHECKED_KEYS)))
      }
    }
  },
}

/** The keys that mean something on one type, and are custom keys on the others. */
export const TYPE_FIELDS: Partial<Record<ArtifactType, Record<string, Reader>>> = {
  plan: { task: readTask },
  proposal: { task: readTask },
  log: { task: readTask, date: readDay, session: (artifact, field) => (artifact.session = asText(field)) },
  skill: { triggers: (artifact, field) => (artifact.triggers = asTexts(field)) },
  reference: {
    url: (artifact, field) => (artifact.url = asText(field)),
    path: (artifact, field) => (artifact.path = { ...asEntry(field), value: normalizePath(asText(field)) }),
    verified: (artifact, field) => (artifact.verified = asDate(field)),
  },
  pattern: {
    date: readDay,
    expires: (artifact, field) => (artifact.expires = asDate(field)),
    ttl(artifact, field) {
      const entry = asEntry(field)
      const [, count, unit = 'd'] = /^(\d{1,5}) ?(?:(d|w)(?:ays?|eeks?)?)?$/i.exec(entry.value) ?? []
      if (!count) throw new ParseError(entry, `"${entry.value}" is not a number of days`, 'Write it as 90d.')
      if (!artifact.keys.includes('date')) throw new ParseError(entry, '"ttl" counts from "date", which is missing')
      if (!artifact.date) return
      artifact.expires ??= { ...entry, value: addDays(artifact.date, Number(count) * (/w/i.test(unit) ? 7 : 1)) }
    },
  },
}

/** Stores a frontmatter field on the artifact. Throws a `ParseError` for a value that can't be used. */
export function readField(artifact: Artifact, field: Field, found: Diagnostic[]): void {
  const table = [TYPE_FIELDS[artifact.type] ?? {}, FIELDS].find((keys) => Object.hasOwn(keys, field.name))
  const read = table?.[field.name] ?? readCustom
  read(artifact, field, found)
}

const readCustom: Reader = (artifact, field, found) => {
  const text = flatten(field.value)
  // `2026.1.2` may as well be a version.
  const date = text.length < 40 && /\d{4}/.test(text) && !/^[\d.]+$/.test(text) ? readDate(text) : ''
  artifact.custom.push([field.name, typeof date === 'string' ? text : date.day])

  // `implemented: true` and `score: 3` are spelled almost like a link key, but their values could not be links.
  if (typeof date !== 'string' || /^(true|false|yes|no|\d{1,2})$/i.test(text)) return
  const meant = nearest(field.name, SPELL_CHECKED_KEYS, field.name.length > 6 ? 2 : 1) ?? findSwap(field.name)
  if (meant) found.push(unknownField(artifact.file, field, meant))
}

/**
 * Finds the key with the same letters in another order, as for `pahts`. A swap counts as two edits, which is more than
 * `nearest` is allowed for a short key.
 */
function findSwap(name: string): string | undefined {
  const letters = (word: string) => [...word].sort().join('')
  return SPELL_CHECKED_KEYS.find((key) => key.length === name.length && letters(key) === letters(name))
}
