import posix from 'node:path/posix'
import { type Artifact, isMarkdown, type Section } from '../model/artifact.ts'
import { getOrCreate, groupBy } from '../model/maps.ts'
import { parentOf } from '../model/paths.ts'
import { PRESETS } from '../sources/presets.ts'
import { createAliasLookup } from './aliases.ts'
import { createRequirementLookup } from './requirements.ts'
import { createSectionLookup } from './section-lookup.ts'

/** Why a path that a link names is not a project file. */
export type Absence = 'missing' | 'ignored' | 'outside' | 'folder'

/** What the graph may ask about the project's files. */
export interface Documents {
  has(file: string): boolean
  /** A project file as an artifact of type `doc`. */
  read(file: string): Artifact
  whyAbsent(path: string): Absence
}

export interface ResolvedArtifact {
  kind: 'artifact'
  artifact: Artifact
  /**
   * In `SPEC-LOANS#renewal`, `head` is `SPEC-LOANS` and `label` is `renewal`, both as written. For a bare requirement
   * ID, `head` is empty.
   */
  head: string
  label?: string
  section?: Section
  /** Set if the label names no section. The value is the separator before the label. */
  missing?: '#' | '.' | '/'
}

export interface Unresolved {
  kind: 'none'
  head: string
  path: string
  /** Set for a requirement ID that more than one artifact defines, or an alias that more than one has. */
  definers?: Artifact[]
}

export type Resolution = ResolvedArtifact | { kind: 'url' } | Unresolved

export const idKey = (id: string): string => id.toLowerCase()
export const isRelative = (target: string): boolean => /^\.\.?[/\\]/.test(target)

/** The root-relative path that a target means when it stands in `from`. */
export function toPath(target: string, from: string): string {
  const path = target.replaceAll('\\', '/')
  return posix.join(isRelative(path) ? posix.dirname(from) : '.', path)
}

export type Resolve = (target: string, from: string) => Resolution

export function createResolver(artifacts: Artifact[], documents: Documents): Resolve {
  // A plain document is found only by its path, even if a source covers it.
  const byId = new Map(artifacts.filter(({ type }) => type !== 'doc').map((artifact) => [idKey(artifact.id), artifact]))
  const isCitedAsDocument = ({ type, preset, file }: Artifact) =>
    type === 'task' && preset !== undefined && PRESETS[preset]!.hasCitableTasks && documents.has(file)
  const byFile = new Map(
    artifacts.filter((artifact) => !isCitedAsDocument(artifact)).map((artifact) => [artifact.file, artifact]),
  )
  const sectionLookups = new Map<Artifact, (name: string) => Section | undefined>()
  const definersOf = createRequirementLookup(artifacts)
  const withAlias = createAliasLookup(artifacts)
  const amendments = groupBy(
    artifacts.filter(({ amends }) => amends),
    ({ amends }) => idKey(amends!.id),
  )
  const longestId = artifacts.reduce(
    (max, { id, aliases = [] }) => Math.max(max, id.length, ...aliases.map(({ length }) => length)),
    0,
  )

  function findNamed(name: string, from: string): Artifact | undefined {
    const namesakes = withAlias(name)
    // If several folders each have an `ADR-0002`, a file means the one in its own folder.
    const near = namesakes.length > 1 ? namesakes.filter(({ file }) => parentOf(file) === parentOf(from)) : []
    if (near.length === 1) return near[0]
    return byId.get(idKey(name)) ?? (namesakes.length === 1 ? namesakes[0] : undefined)
  }

  function findFile(path: string): Artifact | undefined {
    const file = [path, `${path}.md`, `${path}.MD`, `${path}.markdown`, percentDecode(path)].find(
      (name) => byFile.has(name) || documents.has(name),
    )
    return file === undefined ? undefined : getOrCreate(byFile, file, () => documents.read(file))
  }

  const findSection = (artifact: Artifact, label: string) =>
    getOrCreate(sectionLookups, artifact, () => createSectionLookup(artifact.outline.sections))(percentDecode(label))

  /** A section that a spec lacks may be one that a change is going to add. */
  function findProposed(id: string, label: string): Pick<ResolvedArtifact, 'artifact' | 'section'> | undefined {
    for (const artifact of amendments.get(idKey(id)) ?? []) {
      const section = findSection(artifact, label)
      const line = section?.span[0] ?? -1
      if (artifact.amends!.added.some(([start, end]) => line >= start && line < end)) return { artifact, section }
    }
    return undefined
  }

  function withSection(artifact: Artifact, head: string, label: string, separator: '#' | '.' | '/'): ResolvedArtifact {
    const whole: ResolvedArtifact = { kind: 'artifact', artifact, head, label }
    if (artifact.opaque || artifact.damaged) return whole
    const standsInForSpec = artifact.amends && idKey(artifact.amends.id) === idKey(head)
    const section = standsInForSpec ? undefined : findSection(artifact, label)
    if (section) return { ...whole, section }
    return { ...whole, ...(findProposed(standsInForSpec ? head : artifact.id, label) ?? { missing: separator }) }
  }

  return (target, from) => {
    const whole = findNamed(target, from)
    if (whole) return { kind: 'artifact', artifact: whole, head: target }
    if (/^[a-z][a-z\d+.-]*:\/\//i.test(target)) return { kind: 'url' }

    const hash = target.indexOf('#')
    const head = hash < 0 ? target : target.slice(0, hash)
    const label = target.slice(head.length + 1)
    const path = toPath(head, from)
    // Until a new spec exists, the first change that proposes it stands in for it.
    const artifact = (hash >= 0 && findNamed(head, from)) || (findFile(path) ?? amendments.get(idKey(head))?.[0])
    if (artifact) return label ? withSection(artifact, head, label, '#') : { kind: 'artifact', artifact, head }
    if (withAlias(head).length > 1) return { kind: 'none', head, path, definers: withAlias(head) }

    for (let end = hash < 0 && !isMarkdown(head) ? Math.min(longestId, head.length - 2) : 0; end > 0; end--) {
      const separator = head[end]
      if (separator !== '.' && separator !== '/') continue
      const owner = findNamed(head.slice(0, end), from) ?? amendments.get(idKey(head.slice(0, end)))?.[0]
      if (owner) return withSection(owner, head.slice(0, end), head.slice(end + 1), separator)
    }
    const definers = definersOf(target)
    if (definers.length === 1) return withSection(definers[0]!, '', target, '#')
    return { kind: 'none', head, path, ...(definers.length > 1 && { definers }) }
  }
}

export function percentDecode(text: string): string {
  try {
    return text.includes('%') ? decodeURIComponent(text) : text
  } catch {
    return text
  }
}
