// What a preset is, and the reader that most of them share.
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
  /** What `relate` found out about its artifact. */
  known?: Partial<Pick<Artifact, 'id' | 'aliases' | 'links'>>
  /** The statuses that the tool is set up with, in the order in which a task goes through them. */
  statuses?: string[]
}

/** Reads a YAML file of the tool's. Nothing if it is missing, or if it is faulty, which is then reported. */
export type ReadSettings = <T>(file: string, parse: (text: string) => T) => T | undefined

/** Where a project file lies once symlinks are followed. Nothing for a path that is no project file. */
export type RealPath = (file: string) => string | undefined

export interface Preset {
  /** Where `contextia init` looks for it. */
  usualPaths: string[]
  /** Further folders for `init`, found among the project's files. */
  locate?(files: string[], read: (file: string) => string): string[]
  /** Set if the source's folder is the root of another project, which may lie outside this one. Only this part of it is read. */
  projectFolder?: string
  /** Set if it takes any Markdown. It then leaves out what another source holds. */
  isGeneric?: true
  /** Set if it leaves out what the project ignores. */
  skipsIgnored?: true
  /** Set if the source's `path` may be one file. */
  takesFile?: true
  /** Set if the source may have `paths`. */
  takesPaths?: true
  /** Root-relative places of one more file of its own, outside the source's folder. The first that exists is read. */
  outerFile?(source: Source): string[]
  /** Whether a file is one of its own. Both of these take what `pathInSource` gives. */
  holds: (path: string) => boolean
  /** Without this, the ID comes from the frontmatter or is the file's path. */
  idFromPath?(path: string): string | undefined
  /** Adds to each of its files, from all its sources, what the others' names and the tool's settings tell about it. It may drop some. */
  relate?(places: PresetFile[], read: ReadSettings, realPath: RealPath): PresetFile[]
  parse(text: string, place: PresetFile): Parsed
  /** Set if its tasks are prose that code may cite. A link by path then gives the text, as that of a document. */
  hasCitableTasks?: true
  /** Its own words for the status of a task. Without this, its tasks have none that can be set. */
  taskStatuses?(place: PresetFile): { start: string; complete: string }
  /** The ID that a file below the source's folder keeps taken, although it is not read. */
  reservedId?(path: string): string | undefined
}

/** A file outside the source's folder keeps its path from the root. */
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

/** The tool owns the file, so only the keys that the format names are read, and only their faults reported. */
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

/** Reads plain Markdown as a norm whose ID is its path. Faults in its frontmatter are not ours to report. */
export const parseNorm = (text: string, { file, source, known }: PresetFile, paths: Scope[]): Parsed => ({
  artifact: { ...parseDocument(file, text), ...known, type: 'norm', preset: source.preset, paths },
  diagnostics: [],
})

export const impliedScope = (glob: string): Scope => ({
  ...readScope({ value: glob, line: 1, column: 1 }),
  isImplied: true,
})

/** `folder` ends in a slash, or is empty. Braces in its name are no syntax. */
export const folderScope = (folder: string): Scope => ({
  ...impliedScope('**'),
  value: `${folder}**`,
  globs: [`${folder}**`],
})

/** For the tools in which a glob without a slash matches at any depth. */
export const readLooseGlobs = (artifact: Artifact, field: Field): unknown =>
  artifact.paths.push(
    ...asEntries(field).map((entry) =>
      readScope({ ...entry, value: entry.value.includes('/') ? entry.value : entry.value.replace(/^!?/, '$&**/') }),
    ),
  )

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
