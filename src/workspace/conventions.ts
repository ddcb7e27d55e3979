// The conventions that a team has written for its agents and contributors, whether or not the config lists them.
import { isAboutProcess } from '../bundle/conventions.ts'
import { matchScopes } from '../graph/scopes.ts'
import type { Artifact, Scope } from '../model/artifact.ts'
import { digest } from '../model/digest.ts'
import { LIMITS } from '../model/limits.ts'
import { getOrCreate, lazy } from '../model/maps.ts'
import { readRules, type Rule } from '../rank/rules.ts'
import { buildSegment, openIndex, type SectionIndex, type Segment } from '../rank/section-index.ts'
import { presetOf } from '../sources/presets.ts'
import { findRuleSources } from '../sources/rule-sources.ts'
import { readCorpus } from './corpus.ts'
import { listPresetFiles } from './preset-files.ts'
import type { Project } from './project.ts'
import { createReader } from './reader.ts'
import { openSearchCache } from './search-cache.ts'

export interface Conventions {
  /** The documents of conventions. One that the config does not list has the type `doc`. */
  documents: Artifact[]
  /** The documents that apply to a file, as indexes into `documents`, each with the scope that matches the file. */
  scopesOf: (file: string) => [document: number, scope: Scope][]
  index(): SectionIndex<Rule>
}

/** A file of rules, which files it is for, and what it imports. */
type RuleFile = Pick<Artifact, 'file' | 'paths' | 'links'>

/**
 * Whether an artifact is a norm in another tool's format, such as `AGENTS.md`. Those are ranked rule by rule, whereas a
 * norm under `.contextia/` is meant to be read whole.
 */
export const holdsConventions = ({ type, preset }: Artifact): boolean =>
  type === 'norm' && preset !== undefined && preset !== 'contextia'

const known = new WeakMap<Project, Conventions>()

export const readConventions = (project: Project): Conventions => getOrCreate(known, project, () => read(project))

function read(project: Project): Conventions {
  const { graph, root } = project
  const corpus = readCorpus(project)
  const byFile = new Map(corpus.documents.map((document) => [document.file, document]))
  const declared = graph.artifacts.filter((artifact) => holdsConventions(artifact) && !graph.isRetired(artifact))
  const ruleFiles = [...declared, ...listUndeclared(project).filter(({ file }) => byFile.get(file)?.type === 'doc')]
  // A document that an instruction file imports with `@path` applies to the same files.
  const imported = ruleFiles.flatMap(({ links, paths }) =>
    links.flatMap(({ value: file, isImplied }) =>
      isImplied && byFile.get(file)?.type === 'doc' ? { file, paths } : [],
    ),
  )
  const scoped = [...ruleFiles, ...imported].filter(({ file, paths }) => paths.length > 0 && byFile.has(file))
  const files = [...new Set(scoped.map(({ file }) => file))]
  const documents = files.map((file) => byFile.get(file)!.read())
  const norms = scoped.map(({ file, paths }): Artifact => ({ ...byFile.get(file)!.read(), type: 'norm', paths }))
  const scopes = matchScopes(norms, [], [])

  function index(): SectionIndex<Rule> {
    const cache = openSearchCache<Segment<Rule>>(root, 'search-rules')
    const key = digest(JSON.stringify(documents.map(({ file, title, body }) => [file, title, body])))
    const stored = getOrCreate(cache, key, () =>
      buildSegment(documents.map((one) => readRules(one, corpus.reader, isAboutProcess))),
    )
    cache.save()
    return openIndex([stored])
  }

  return {
    documents,
    scopesOf: (file) => scopes.matchesFor(file).map(({ to, scope }) => [files.indexOf(to.file), scope]),
    index: lazy(index),
  }
}

/**
 * The rule files that are not in the config, but that `init` would add as sources. Errors in them are not reported,
 * since the project has not opted in.
 */
function listUndeclared({ root, files, layout }: Project): RuleFile[] {
  const list = { files: layout.files, actual: new Map(layout.actual), folders: [], diagnostics: [] }
  const cache = openSearchCache(root, 'search-scopes')
  const readByVersion = createReader(files, cache)
  const declared = new Set(layout.presetFiles.flatMap(({ file, source }) => (source.preset === 'docs' ? [] : file)))
  const places = listPresetFiles(files, findRuleSources(layout.files), list).filter(({ file }) => !declared.has(file))
  const found = places.flatMap((place) => {
    const { file, source } = place
    const request = { file: list.actual.get(file)!, purpose: JSON.stringify(place), maxBytes: LIMITS.artifactBytes }
    const result = readByVersion(request, (text = ''): RuleFile => {
      const { paths = [], links = [] } = presetOf(source).parse(text, place).artifact ?? {}
      return { file, paths, links }
    })
    return 'value' in result ? result.value : []
  })
  cache.save()
  return found
}
