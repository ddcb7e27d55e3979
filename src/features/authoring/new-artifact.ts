// Writes a new artifact. It never replaces a file, even when another writer picks the same name at the same moment.
import { dirname, join } from 'node:path'
import { aliasKey } from '../../graph/aliases.ts'
import { idKey } from '../../graph/targets.ts'
import { type ArtifactType, CONTEXTIA_FOLDER, KINDS, type LinkKey } from '../../model/artifact.ts'
import { ContextiaError, describeError, errorCode } from '../../model/error.ts'
import { isOutside, WINDOWS_DEVICE_NAME } from '../../model/paths.ts'
import { listSome } from '../../model/wording.ts'
import { parseArtifact } from '../../parse/artifact.ts'
import { normalizePath } from '../../parse/globs.ts'
import { pathInSource } from '../../sources/preset.ts'
import { presetOf } from '../../sources/presets.ts'
import { dayOf } from '../../workspace/clock.ts'
import { fromRoot, realPath } from '../../workspace/disk.ts'
import { applyChange } from '../../workspace/edits.ts'
import { readAcrossBranches } from '../../workspace/git/branches.ts'
import type { Project } from '../../workspace/project.ts'
import { listBelow } from '../../workspace/walk.ts'
import { findTarget, findTask } from '../lookup.ts'

export type Fields = Record<string, string | string[] | undefined>

interface Template {
  status?: string
  /** The key under which it links a spec. */
  specKey: LinkKey
  /** The key that holds the day on which it was made. */
  dateKey?: string
  /** Keys to fill in. */
  blanks?: string[]
  headings?: string[]
}

export const TEMPLATES = {
  spec: { status: 'draft', specKey: 'depends_on', headings: ['Behaviour'] },
  decision: {
    status: 'proposed',
    specKey: 'specs',
    dateKey: 'date',
    headings: ['Context', 'Decision', 'Consequences'],
  },
  norm: { specKey: 'specs' },
  pattern: { specKey: 'specs', dateKey: 'date' },
  reference: { specKey: 'specs', dateKey: 'verified', blanks: ['url', 'description'] },
  skill: { specKey: 'specs', blanks: ['description', 'triggers'], headings: ['Steps'] },
  task: { status: 'open', specKey: 'implements', headings: ['Done when'] },
  plan: { specKey: 'specs', headings: ['Steps'] },
} satisfies Partial<Record<ArtifactType, Template>>
export type NewType = keyof typeof TEMPLATES

export interface NewArtifact {
  type: NewType
  title: string
  id?: string | undefined
  specs?: string[] | undefined
  /** Root-relative. */
  paths?: string[] | undefined
  task?: string | undefined
  body?: string | undefined
  fields?: Fields
}

export interface Created {
  id: string
  file: string
  /** Set if other branches could not all be read, so that one of them may have the same ID. */
  warning?: string
}

export function createArtifact(project: Project, request: NewArtifact): Created {
  const { type, specs = [], paths = [], task, body } = request
  const { status, specKey, dateKey, blanks = [], headings = [] }: Template = TEMPLATES[type]
  const title = request.title.replace(/\s+/g, ' ').trim()
  if (!title) throw new ContextiaError('The title is empty.')
  if (task && type !== 'plan') throw new ContextiaError('Only a plan belongs to a task.')
  // Links are written with the artifact's ID, since a relative path such as `./x.md` would mean another file there.
  const links = specs
    .map((spec) => findTarget(project, spec))
    .map(({ artifact, label }) => artifact.id + (label ? `#${label}` : ''))

  const fields: Fields = {
    title,
    status,
    task: task && findTask(project, task).id,
    ...(dateKey && { [dateKey]: dayOf('today') }),
    ...Object.fromEntries(blanks.map((key) => [key, ''])),
    [specKey]: links,
    paths: paths.map((path) => toScope(project.root, path)),
    ...request.fields,
  }
  const text = body ?? headings.map((heading) => `## ${heading}`).join('\n\n')
  const folder = `${CONTEXTIA_FOLDER}/${KINDS[type].folder}`
  if (request.id === undefined) {
    const branches = listBranchIds(project)
    const taken = [...listTakenIds(project).map(({ id }) => id), ...branches.ids]
    for (const ids = nextIds(taken, `${KINDS[type].prefix}-`); ;) {
      const created = writeNew(project.root, folder, ids.next().value, fields, text)
      if (!created) continue
      return branches.unread
        ? { ...created, warning: `Another branch may have ${created.id} too. ${branches.unread}` }
        : created
    }
  }

  const { id } = request
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}(?<![.-])$/u.test(id) || /^readme$/i.test(id)) {
    throw new ContextiaError(
      `"${id}" can't be an ID and a file name. Use letters, digits, hyphens, dots and underscores.`,
    )
  }
  if (WINDOWS_DEVICE_NAME.test(id)) {
    throw new ContextiaError(`"${id}" can't be an ID: Windows reserves that file name, and could not check it out.`)
  }
  const holder = listTakenIds(project).find((taken) =>
    taken.isAlias ? aliasKey(taken.id) === aliasKey(id) : idKey(taken.id) === idKey(id),
  )
  const created = !holder && writeNew(project.root, folder, id, fields, text)
  if (created) return created
  throw new ContextiaError(holder ? `${id} is already the ID of ${holder.file}.` : `${folder}/${id}.md exists already.`)
}

interface TakenId extends Pick<Created, 'id' | 'file'> {
  /** An alias is taken under any zero padding: `task-7` also takes `TASK-007`. */
  isAlias?: true
}

/**
 * The IDs and aliases of the artifacts, and the IDs that a source reserves for unread files, such as archived tasks.
 */
function listTakenIds({ graph, files, config }: Project): TakenId[] {
  const reserved = config.sources.flatMap((source) => {
    const preset = presetOf(source)
    const all = preset.reservedId ? listBelow(files, source.path && `${source.path}/`).sort() : []
    return all.flatMap((file): TakenId | [] => {
      const id = preset.reservedId?.(pathInSource(source, file))
      return id ? { id, file, isAlias: true } : []
    })
  })
  const aliases = graph.artifacts.flatMap(({ file, aliases = [] }) =>
    aliases.map((id): TakenId => ({ id, file, isAlias: true })),
  )
  return [...graph.artifacts, ...aliases, ...reserved]
}

function toScope(root: string, path: string): string {
  const [, negation = '', glob = ''] = /^(!?)(.*)/s.exec(path.trim())!
  const scope = normalizePath(glob.startsWith(root) ? fromRoot(root, glob) : glob) || '**'
  if (scope.split('/').includes('..')) throw new ContextiaError(`${path} lies outside the project.`)
  return negation + scope
}

const ID_IN_NAME = /(?:^|[/\\])([a-z]+-\d+)[^/\\]*$/i

/**
 * The IDs that other branches may have: each file's `id`, and the start of its name. `unread` says why some may be
 * missing.
 */
function listBranchIds({ root, config }: Project): { ids: string[]; unread?: string } {
  const counting = config.sources.filter((source) => 'reservedId' in presetOf(source)).map(({ path }) => path)
  try {
    const files = readAcrossBranches(root, [CONTEXTIA_FOLDER, ...counting])
    const ids = files.flatMap(({ path, text = '' }) =>
      [/^id: *["']?([^\s"']+)/im.exec(text), ID_IN_NAME.exec(path)].flatMap((match) => match?.[1] ?? []),
    )
    const read = new Set(files.flatMap(({ path, text }) => (text === undefined ? [] : path)))
    const unknown = [...new Set(files.map(({ path }) => path))].filter(
      (path) => !read.has(path) && !ID_IN_NAME.test(path),
    )
    return { ids, ...(unknown.length > 0 && { unread: `This partial clone lacks the text of ${listSome(unknown)}.` }) }
  } catch (error) {
    if (error instanceof ContextiaError) return { ids: [], unread: error.message }
    throw error
  }
}

/** Yields the IDs after the highest number with this prefix, keeping its padding: after `TASK-007` comes `TASK-008`. */
export function* nextIds(ids: string[], prefix: string): Generator<string, never> {
  const numbers = ids
    .flatMap((id) => (idKey(id).startsWith(idKey(prefix)) ? id.slice(prefix.length) : []))
    // A subtask such as `TASK-7.1` takes its parent's number.
    .flatMap((rest) => /^(\d{1,9})(?:\.\d+)*$/.exec(rest)?.[1] ?? [])
    .sort((a, b) => Number(a) - Number(b))
  const highest = numbers.at(-1) ?? '000'
  for (let number = Number(highest) + 1; ; number++) yield prefix + String(number).padStart(highest.length, '0')
}

/**
 * Creates the file, or returns undefined if it exists. The file is named after the ID, so two writers can't take the
 * same ID.
 */
export function writeNew(root: string, folder: string, id: string, fields: Fields, body: string): Created | undefined {
  const file = `${folder}/${id}.md`
  const text = `---\n${printFields({ id, ...fields })}---\n${body.trim() ? `\n${body.trim()}\n` : ''}`
  if (body.includes('\0')) throw new ContextiaError('The text holds a NUL character.')
  const [problem] = parseArtifact(file, text).diagnostics
  if (problem) throw new ContextiaError(`${problem.message}.${problem.suggestion ? ` ${problem.suggestion}` : ''}`)

  const path = join(root, file)
  if (isOutside(fromRoot(root, realPath(dirname(path)))))
    throw new ContextiaError(`${folder} leads out of the project.`)
  try {
    applyChange(root, { file, before: undefined, after: Buffer.from(text) })
    return { id, file }
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return undefined
    throw errorCode(error) ? new ContextiaError(`${file} cannot be written: ${describeError(error)}.`) : error
  }
}

function printFields(fields: Fields): string {
  const lines = Object.entries(fields).map(([key, value]) => {
    if (Array.isArray(value)) return value.length > 0 ? `${key}: [${value.map(quote).join(', ')}]\n` : ''
    return value === undefined ? '' : `${key}:${value && ` ${quote(value)}`}\n`
  })
  return lines.join('')
}

/**
 * Quotes a value for YAML if needed. A JSON string is valid YAML, once the characters that YAML forbids are escaped
 * too.
 */
function quote(value: string): string {
  const isPlain =
    /^[a-z][\w ./()'-]*$|^\d{4}-[\d:TZ-]+$/i.test(value) && !/^(true|false|null|yes|no|on|off|y|n)$| $/i.test(value)
  const escape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`
  return isPlain ? value : JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escape)
}
