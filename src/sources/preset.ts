// The interface of a preset, which reads another tool's files as artifacts, and the parser that most presets share.
import { type Artifact, type ArtifactType, KINDS, type Scope } from '../model/artifact.ts'
import type { Source } from '../model/config.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { stemOf } from '../model/paths.ts'
import { addOutline, blankArtifact, catchParseError, markDamaged } from '../parse/artifact-steps.ts'
import { type Parsed, parseDocument } from '../parse/artifact.ts'
import { fromParseError, missingField } from '../parse/diagnostics.ts'
import { readField } from '../parse/fields.ts'
import { splitFrontmatter } from '../parse/frontmatter.ts'
import { readScope } from '../parse/globs.ts'
import { asEntries, flatten, isEmpty } from '../parse/values.ts'
import type { Field } from '../parse/yaml-node.ts'

/** A file that an entry of `sources` names. */
export interface PresetFile {
  source: Source
  /** From the project's root. */
  file: string
  /** The project's root as seen from the source's folder. */
  rootFromSource: string
  /** The ID, aliases and links that `relate` worked out for its artifact. */
  known?: Partial<Pick<Artifact, 'id' | 'aliases' | 'links'>>
  /** The statuses that the tool is set up with, in the order in which a task goes through them. */
  statuses?: string[]
}

/** Reads and parses one of the tool's files. Returns undefined if it is missing or invalid; the latter is reported. */
export type ReadSettings = <T>(file: string, parse: (text: string) => T) => T | undefined

/** Where a project file lies once symlinks are followed. Undefined for a path that is no project file. */
export type RealPath = (file: string) => string | undefined

export interface Preset {
  /** Where `contextia init` looks for it. */
  usualPaths: string[]
  /** Finds more folders for `init` among the project's files. */
  locate?(files: string[], read: (file: string) => string): string[]
  /**
   * Set if the source's path is the root of another project, which may lie outside this one: the sub-folder to read.
   */
  projectFolder?: string
  /** Set if it reads any Markdown. A file that another source also covers then goes to that source. */
  isGeneric?: true
  /** Set if it leaves out what the project ignores. */
  skipsIgnored?: true
  /** Set if the source's `path` may be one file. */
  takesFile?: true
  /** Set if the source may have `paths`. */
  takesPaths?: true
  /** The possible root-relative paths of one extra file outside the source's folder. The first that exists is read. */
  outerFile?(source: Source): string[]
  /** Whether the preset reads this file. The path is relative to the source, as `pathInSource` gives it. */
  holds: (path: string) => boolean
  /**
   * The ID for a path relative to the source. Without this, the ID comes from the frontmatter or is the file's path.
   */
  idFromPath?(path: string): string | undefined
  /**
   * Sees all of the preset's files together, from all its sources, before they are parsed. It adds what depends on
   * other files or on the tool's settings, such as unique IDs, and may drop files.
   */
  relate?(places: PresetFile[], read: ReadSettings, realPath: RealPath): PresetFile[]
  parse(text: string, place: PresetFile): Parsed
  /**
   * Set if code may cite its tasks as documents. A link to such a task's path then gives a `doc`, with the full text.
   */
  hasCitableTasks?: true
  /** The tool's statuses for a started and a completed task. Without this, the status of its tasks cannot be set. */
  taskStatuses?(place: PresetFile): { start: string; complete: string }
  /**
   * The ID of a file that is not read, such as an archived task, so that `contextia new` does not use that ID again.
   */
  reservedId?(path: string): string | undefined
}

/** A file's path relative to its source's folder. A file outside that folder keeps its path from the root. */
export const pathInSource = ({ path }: Source, file: string): string =>
  path && file.startsWith(`${path}/`) ? file.slice(path.length + 1) : file

export const hyphenate = (name: string): string => name.trim().replace(/\s+/g, '-')

type FieldReaders = Record<string, (artifact: Artifact, field: Field) => unknown>

/** One kind of file that a tool writes. */
export interface Format {
  /** Matches the paths of its files, from the source's folder. */
  files: RegExp
  type: ArtifactType
  /** The ID, from the first group of `files`. Without this, it comes from the frontmatter; a plan's is its path. */
  id?: (name: string) => string
  /** The keys that are read besides `id`, `title`, `description` and `status`. */
  fields?: FieldReaders
  /** The title of a file whose frontmatter and first heading give none. By default it is the file's name. */
  fallbackTitle?: (artifact: Artifact) => string
  /** Set if its first heading is no title. */
  ignoresHeading?: true
  finish?: (artifact: Artifact, text: string, place: PresetFile) => void
}

/** A preset for another tool's files. The first format that matches a file reads it. */
export function definePreset(preset: Omit<Preset, 'holds' | 'idFromPath' | 'parse'>, ...formats: Format[]): Preset {
  const formatOf = (path: string) => formats.find(({ files }) => files.test(path))
  function idFromPath(path: string): string | undefined {
    const format = formatOf(path)
    return format?.id?.(format.files.exec(path)![1]!)
  }
  function parse(text: string, place: PresetFile): Parsed {
    const path = pathInSource(place.source, place.file)
    return parseFormat(formatOf(path)!, text, { ...place, known: { id: idFromPath(path) ?? '', ...place.known } })
  }
  return { ...preset, holds: (path) => formatOf(path) !== undefined, idFromPath, parse }
}

/**
 * The file belongs to another tool, so only the keys that the format lists are read, and only errors in those reported.
 */
function parseFormat(format: Format, text: string, place: PresetFile): Parsed {
  const { type } = format
  const { file, source } = place
  const known = structuredClone(place.known!)
  if (KINDS[type].informal) known.id = file
  const ownKeys = [...(known.id ? [] : ['id']), 'title', 'description']
  const readers: FieldReaders = {
    ...Object.fromEntries(ownKeys.map((key) => [key, (artifact, field) => readField(artifact, field, [])])),
    status: (artifact, { value }) => (artifact.status = normalizeStatus(flatten(value))),
    ...format.fields,
  }

  const frontmatter = splitFrontmatter(text, Object.keys(readers))
  const artifact: Artifact = { ...blankArtifact(file, type, frontmatter), ...known, preset: source.preset }
  const diagnostics: Diagnostic[] = []
  for (const field of frontmatter.map?.fields ?? []) {
    if (!isEmpty(field.value)) catchParseError(file, diagnostics, () => readers[field.name]?.(artifact, field))
  }
  if (frontmatter.error) {
    diagnostics.push(fromParseError(file, frontmatter.error))
    markDamaged(artifact, text)
  } else if (!artifact.id && diagnostics.length === 0) diagnostics.push(missingField(file, type, 'id'))

  if (format.ignoresHeading) artifact.title ||= stemOf(file)
  if (!addOutline(artifact) && format.fallbackTitle) artifact.title = format.fallbackTitle(artifact)
  format.finish?.(artifact, text, place)
  return { ...(artifact.id && { artifact }), diagnostics }
}

/** Reads plain Markdown as a norm whose ID is its path. Errors in its frontmatter are ignored. */
export const parseNorm = (text: string, { file, source, known }: PresetFile, paths: Scope[]): Parsed => ({
  artifact: { ...parseDocument(file, text), ...known, type: 'norm', preset: source.preset, paths },
  diagnostics: [],
})

export const impliedScope = (glob: string): Scope => ({
  ...readScope({ value: glob, line: 1, column: 1 }),
  isImplied: true,
})

/** A scope for everything in `folder`, which ends in a slash or is empty. Braces in its name are taken literally. */
export const folderScope = (folder: string): Scope => ({
  ...impliedScope('**'),
  value: `${folder}**`,
  globs: [`${folder}**`],
})

/** Reads globs for the tools in which a glob without a slash, such as `*.ts`, matches at any depth. */
export const readLooseGlobs = (artifact: Artifact, field: Field): unknown =>
  artifact.paths.push(
    ...asEntries(field).map((entry) =>
      readScope({ ...entry, value: entry.value.includes('/') ? entry.value : entry.value.replace(/^!?/, '$&**/') }),
    ),
  )

/** Longer text is cut before it is matched, to bound the time of the patterns. A guess. */
export const MAX_STATUS_LENGTH = 500

/** Drops the braces of a template, emphasis, a leading symbol, and the address of a link. */
export const normalizeStatus = (text: string): string =>
  text
    .slice(0, MAX_STATUS_LENGTH)
    .replace(/\]\([^)]*\)/g, '')
    .replace(/: *\}$/, '')
    .replace(/[{}[\]*"`]|^[^\p{L}\p{N}]+/gu, '')
    .trim()
    .replace(/[._]+$/, '')
    .toLowerCase()
