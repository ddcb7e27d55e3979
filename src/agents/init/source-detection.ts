// Which folders of a project `init` adds to `sources`.
import { CONFIG_FILE, type Source } from '../../model/config.ts'
import { type Diagnostic, formatPlace } from '../../model/diagnostic.ts'
import { isWithin } from '../../model/paths.ts'
import { isArtifactName } from '../../parse/artifact.ts'
import { inClaimOrder, presetOf, PRESETS } from '../../sources/presets.ts'
import { findRuleSources, RULE_PRESETS } from '../../sources/rule-sources.ts'
import { isSetAside } from '../../sources/set-aside.ts'
import { printSource } from '../../workspace/config-editor.ts'
import { createCompiler } from '../../workspace/compiler.ts'
import { listPresetFiles } from '../../workspace/preset-files.ts'
import { type Project, readProjectFile } from '../../workspace/project.ts'
import { isOutsideOrInGit, resolveWritePath } from '../steps.ts'

/**
 * The sources that the config lacks. One that would make `check` fail is left out, with a note. A first run accepts
 * errors in a baseline, so it leaves out only a source that repeats another's IDs, as a copy of the same rules does.
 */
export function detectSources(project: Project, isFirstRun: boolean): { sources: Source[]; notes: string[] } {
  const candidates = listCandidates(project)
  // In a project that has a config, rule sources are only offered: adding them would change every file's bundle
  // unasked.
  const hasConfig = project.files.info(CONFIG_FILE) !== undefined
  const offered = candidates.filter(({ preset }) => hasConfig && RULE_PRESETS.includes(preset))
  const found = candidates.filter((source) => !offered.includes(source))
  const offer = `Found rules for agents and contributors. To give them to every agent, add to "sources" in ${CONFIG_FILE}: ${offered.map(printSource).join(', ')}`
  const notes = offered.length > 0 ? [offer] : []
  if (found.length === 0) return { sources: [], notes }
  const findObstacle = createTrial(project, isFirstRun)
  if (!findObstacle(found)) return { sources: found, notes }

  const sources: Source[] = []
  for (const source of found) {
    const error = findObstacle([...sources, source])
    if (!error) sources.push(source)
    else notes.push(`${nameSource(source)} is not added to the sources. At ${formatPlace(error)}, ${error.message}.`)
  }
  return { sources, notes }
}

/** A source's name in a message. For the preset `instructions` at the root, "." would not say which files are meant. */
export const nameSource = ({ preset, path }: Source): string =>
  path || (preset === 'instructions' ? 'AGENTS.md and the like' : '.')

/** The folders in which a preset finds files that no other source holds. */
function listCandidates(project: Project): Source[] {
  const { root, config, layout } = project
  const read = (file: string) => readProjectFile(project, file) ?? ''
  const located = Object.entries(PRESETS).flatMap(([preset, rules]) =>
    [...(rules.locate?.(layout.files, read) ?? []).sort(), ...rules.usualPaths].map((path) => ({ preset, path })),
  )
  const candidates = [...located, ...findRuleSources(layout.files)].filter(({ path }) => !isSetAside(`${path}/`))

  const sources = [...config.sources]
  for (const source of inClaimOrder(candidates)) {
    const isListed = sources.some((listed) => overlaps(source, listed))
    if (!isListed && !isOutsideOrInGit(resolveWritePath(root, source.path)) && addsFiles(project, sources, source))
      sources.push(source)
  }
  return sources.slice(config.sources.length)
}

/**
 * Whether a listed source makes this one redundant. A generic source in another tool's folder would only add that
 * tool's working notes.
 */
function overlaps(source: Source, listed: Source): boolean {
  if (listed.preset !== source.preset) return presetOf(source).isGeneric === true && listed.path === source.path
  return !listed.path || isWithin(source.path, listed.path) || isWithin(listed.path, source.path)
}

function addsFiles({ files, layout }: Project, others: Source[], source: Source): boolean {
  const list = { files: layout.files, actual: new Map(layout.actual), folders: [], diagnostics: [] }
  const added = listPresetFiles(files, [...others, source], list).filter((place) => place.source === source)
  if (!presetOf(source).isGeneric) return added.length > 0
  // A folder of documents that git ignores is a build's output. A README or a template beside ADRs does not count
  // either.
  const projectFiles = new Set(layout.files)
  const isPage = (file: string) => isArtifactName(file.replace(/\.mdx$/i, '.md')) && !/template[^/]*$/i.test(file)
  return added.some(({ file }) => projectFiles.has(file) && isPage(file))
}

/**
 * Returns a function that compiles the project with extra sources, and gives a new diagnostic that would fail a build.
 */
function createTrial(project: Project, onlyClashes: boolean): (sources: Source[]) => Diagnostic | undefined {
  const listFindings = (tried: Project) => tried.check().diagnostics.filter(({ severity }) => severity !== 'info')
  const isError = ({ severity }: Diagnostic) => severity === 'error'
  const present = listFindings(project)
  // A project without errors or warnings may be built with `failOn: 'warning'`, so a new warning counts too.
  const mayFailOnWarnings = !onlyClashes && present.length === 0
  // Errors are compared by place only: with a new source, a dead link may stay dead but get another code.
  const known = new Set(present.filter(isError).map(formatPlace))
  return (extraSources) => {
    const compiler = createCompiler(project.root, { extraSources })
    const tried = compiler.load()
    const failures = listFindings(tried).filter(
      (finding) => (mayFailOnWarnings || isError(finding)) && !known.has(formatPlace(finding)),
    )
    compiler.saveCache()
    return failures.find((failure) => !onlyClashes || isClashOfSources(tried, failure))
  }
}

function isClashOfSources({ layout }: Project, { code, file, related }: Diagnostic): boolean {
  const sourceOf = (path: string | undefined) => layout.presetFiles.find((place) => place.file === path)?.source
  return code === 'duplicate-id' && sourceOf(file) !== sourceOf(related?.[0]?.file)
}
