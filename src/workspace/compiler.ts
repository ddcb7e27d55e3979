// Runs the stages: list → parse → link → check → render. All state lives in one instance.
import { type Output, renderOutput } from '../bundle/output.ts'
import { createRenderCache } from '../bundle/render-cache.ts'
import type { View } from '../bundle/types.ts'
import { applyBaseline, applySeverities, type CheckResult } from '../checks/baseline.ts'
import { CHECKS, DATED_CODES } from '../checks/checks.ts'
import { buildGraph } from '../graph/build-graph.ts'
import { createImplicitLinks, type ImplicitLink } from '../graph/implicit-links.ts'
import { createNearMisses } from '../graph/near-misses.ts'
import type { GlobTable } from '../graph/scopes.ts'
import { respellReviews, respellTarget } from '../graph/stored-targets.ts'
import { createTestLinks } from '../graph/test-links.ts'
import type { Source } from '../model/config.ts'
import { digest } from '../model/digest.ts'
import { createPrunableMap, lazy, memoizeWeakly, type Store } from '../model/maps.ts'
import { VERSION } from '../model/version.ts'
import { createScanner } from '../parse/annotations.ts'
import { DOCUMENT_WEIGHT, isGenerated, weightOfFile } from '../rank/document-weights.ts'
import { readArtifacts } from './reading/artifacts.ts'
import { openCache } from './caches/cache.ts'
import { type CheckResults, createCheckRunner } from './check-runner.ts'
import { dayOf } from './clock.ts'
import { readCodeGraph } from './reading/code-graph.ts'
import { createCodeScan } from './reading/code-scan.ts'
import { diskFiles, type Files } from './files/files.ts'
import { createLayoutReader } from './listing/layout.ts'
import { openOutputCache, type OutputFiles } from './caches/output-cache.ts'
import { createOutputSummaries, type StoredSummary } from './caches/output-summary.ts'
import { type LocatedFile, type Parsing, readAnnotations, readConfig } from './reading/parsed-files.ts'
import type { CheckOptions, Progress, Project } from './project.ts'
import { createReader } from './reading/reader.ts'
import { readRecords } from './records/records.ts'
import { createSourceReader } from './reading/source-reader.ts'
import { cacheCounts } from './tokenizer.ts'
import { createTree } from './reading/tree.ts'

export interface CompilerOptions {
  /** By default, the disk. */
  files?: Files
  onProgress?: Progress | undefined
  /** Replaces `context.as_of`. */
  asOf?: string | undefined
  /** For a compiler that sees every keystroke: what it parses and counts after its first load is not kept for long. */
  isLongLived?: boolean
  /** Scans only this file for annotations. That is enough for its own bundle, but not for a check or the output. */
  onlyFile?: string
  /** Read as if the config listed them too. */
  extraSources?: Source[]
}

export interface Compiler {
  /** Reads what has changed since the last call. Throws a `ContextiaError` for a config that can't be used. */
  load(): Project
  saveCache(): void
}

/** How many unused entries each cache keeps, for another branch or command. These are guesses. */
const SPARE = {
  layouts: 0,
  summary: 0,
  checks: 20,
  parses: 500,
  mentions: 5000,
  names: 200_000,
  scans: 2000,
  counts: 30_000,
}

export function createCompiler(root: string, options: CompilerOptions = {}): Compiler {
  const { files = diskFiles(root), onlyFile, extraSources } = options
  const open = <V>(name: keyof typeof SPARE) => openCache<V>(root, name, onlyFile ? Infinity : SPARE[name])
  const [layouts, parses, scans, counts] = [open('layouts'), open('parses'), open('scans'), open<number>('counts')]
  const checks = open<CheckResults>('checks')
  const [mentionCache, names] = [open('mentions'), open('names')]
  const summaryCache = open<StoredSummary>('summary')
  const outputs = openOutputCache(root)
  const parsedInMemory = createPrunableMap<string, unknown>()
  const recent = createPrunableMap<string, unknown>()
  const countsByText = createPrunableMap<string, number>()
  let loads = 0
  const byContent = <V>(cache: Store<string, V>): Store<string, V> => ({
    get: (key) => cache.get(key) ?? (recent.get(key) as V | undefined),
    set: (key, value) => (options.isLongLived && loads > 1 ? recent : cache).set(key, value),
  })
  const markdown: Parsing = { read: createReader(files, parsedInMemory), cache: byContent(parses) }
  // A source file's scan is small, so it is also cached on disk by the file's size and times. A warm run opens no code.
  const code: Parsing = { read: createReader(files, scans), cache: byContent(scans) }
  const mentions: Parsing = { read: markdown.read, cache: byContent(mentionCache) }
  const readNames = createReader(files, names)
  const scanCode = createCodeScan(files, code, options.onProgress)
  const readLayout = createLayoutReader(files, layouts)
  const renderCache = createRenderCache(cacheCounts(byContent(counts), countsByText))
  let globTable: GlobTable | undefined

  function load(): Project {
    const readAt = Date.now()
    loads++
    for (const map of [parsedInMemory, recent, countsByText]) map.prune()
    const { config: written, diagnostics: inConfig } = readConfig(markdown)
    const config = extraSources ? { ...written, sources: [...written.sources, ...extraSources] } : written
    const { recordFaults, ...stored } = readRecords(markdown.read)
    const layout = readLayout(config)
    const locate = (file: string): LocatedFile => ({ file, actual: layout.actual.get(file) ?? file })
    const diagnostics = [...inConfig, ...layout.diagnostics]

    const { artifacts, documents, digests, hasLookedOutside } = readArtifacts(files, markdown, layout, diagnostics)
    const scanner = createScanner(config)
    const codeFiles = onlyFile ? layout.codeFiles.filter((file) => file === onlyFile) : layout.codeFiles
    const annotations = scanCode({ codeFiles, actual: layout.actual }, scanner, diagnostics)
    const scanned = lazy(() => new Set(codeFiles))

    const graph = buildGraph(
      { files: layout.files, artifacts, annotations, configLinks: config.links, documents },
      globTable,
    )
    globTable = graph.scopes.table
    const reviews = respellReviews(graph, stored.reviews)
    const baseline = stored.baseline.map((entry) =>
      entry.code === 'stale-link' ? { ...entry, target: respellTarget(graph, entry.target) } : entry,
    )
    const asOf = options.asOf ?? config.asOf
    const tree = createTree(files, layout, markdown, mentions)
    const isWorthLinking = (file: string) =>
      weightOfFile(file, graph) >= DOCUMENT_WEIGHT && !isGenerated(tree.readDocument(file))
    const sources = createSourceReader(readNames, layout, config)
    const { implicitLinks, citationsIn } = createImplicitLinks(graph, tree, sources, isWorthLinking, options.onProgress)
    // `declared` has only the links that the team wrote. project.ts describes `emitted` and `live`.
    const declared: View = { graph, config, date: asOf && dayOf(asOf) }
    const emitted = config.implicitLinks ? { ...declared, implicitLinks } : declared
    const live = { ...declared, implicitLinks, date: declared.date ?? dayOf('today') }

    const inputs = JSON.stringify([VERSION, config, digests])
    /** A digest of all that the graph is built from. Most edits to code don't change it. */
    const graphKey = lazy(() => digest(JSON.stringify([inputs, digestFiles(layout.files), [...annotations]])))
    const runCheck = createCheckRunner(
      { ...declared, reviews, tree, renderCache, nearMisses: createNearMisses(graph) },
      graphKey,
      // A result that depends on a file outside the project's list, such as an ignored one, has no key, and is not cached.
      { ...checks, set: (name, results) => hasLookedOutside() || checks.set(name, results) },
    )

    function check({ live: isLive = false, extra = [], withoutBaseline }: CheckOptions = {}): CheckResult {
      const { date } = isLive ? live : emitted
      // Only the checks of age use today's date. The others, such as a bundle's size, use the date that a build would.
      const found = CHECKS.flatMap((one) =>
        !one.needsDate ? runCheck(one, emitted.date) : date ? runCheck(one, date) : [],
      )
      const all = applySeverities([...diagnostics, ...found, ...extra], config)
      return applyBaseline(all, withoutBaseline ? [] : baseline, date ? [] : DATED_CODES)
    }

    const codeGraph = lazy(() => readCodeGraph(files, markdown, layout))
    const implicitKey = lazy(() => (config.implicitLinks ? digestLinks(layout.codeFiles.flatMap(implicitLinks)) : ''))
    // The code map depends on all of the code, and not just on its annotations, so no key stands for that output.
    const hasCodeMap = config.emitProfiles.includes('explore')
    const outputKey = () => (hasCodeMap ? undefined : `${graphKey()} ${emitted.date} ${implicitKey()}`)
    let rendered: Output | undefined
    function render(): Output {
      if (rendered) return rendered
      rendered = renderOutput(emitted, renderCache, codeGraph, inputs + implicitKey())
      outputSummary.note(rendered)
      return rendered
    }
    const outputSummary = createOutputSummaries(summaryCache, outputKey, render)
    const output = lazy(() => {
      const key = outputKey()
      const fresh = () => toOutputFiles(render())
      return rendered || key === undefined ? fresh() : outputs.getOrRender(key, fresh)
    })

    return {
      ...{ root, files, readAt, config, layout, graph, tree, reviews, baseline, scanner, renderCache, emitted, live },
      ...{ recordFaults, citationsIn, check, render, output, outputSummary, codeGraph },
      onProgress: options.onProgress,
      tests: createTestLinks(config, sources.testsIn),
      isScanned: (file) => scanned().has(file),
      scan: (file, into) => readAnnotations(code, scanner, locate(file), into),
    }
  }

  return {
    load,
    saveCache() {
      for (const cache of [layouts, parses, scans, mentionCache, names, counts, checks, summaryCache, outputs])
        cache.save()
    },
  }
}

const digestFiles = memoizeWeakly((files: string[]) => digest(files.join('\0')))

/** A digest of implicit links, and of the documents that they lead to. */
const digestLinks = (links: ImplicitLink[]): string =>
  digest(
    JSON.stringify([
      links.map(({ file, to, section, how }) => [file, to.id, section?.span, how]),
      Array.from(new Set(links.map(({ to }) => to)), ({ title, summary, body }) => [title, summary, digest(body)]),
    ]),
  )

const toOutputFiles = ({ contents, bundles }: Output): OutputFiles => ({
  contents,
  bundleCount: bundles.size,
})
