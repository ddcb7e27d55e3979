// Finds implicit links, which a team has written without this tool in mind: a comment that cites a document, and a
// section that names a file or a symbol. One that does not resolve is ignored, so none can fail a build.
import { type Artifact, isMarkdown, KINDS, type Section } from '../model/artifact.ts'
import type { Position } from '../model/diagnostic.ts'
import { append, groupBy, lazy, memoize } from '../model/maps.ts'
import type { Mention } from '../model/mention.ts'
import { byCodeUnit } from '../model/order.ts'
import { parentOf, stemOf } from '../model/paths.ts'
import { contains } from '../model/spans.ts'
import type { Citation } from '../parse/citations.ts'
import { escapeRegExp } from '../parse/languages.ts'
import { findDecisionFolder } from '../sources/adr.ts'
import { toEdge } from './annotation-index.ts'
import { isCommonPath, isSamplePath, isTestPath } from './document-paths.ts'
import type { AnnotationLink, Edge, Graph } from './graph.ts'
import { createMentionResolver, isLiving } from './mentions/resolver.ts'
import type { Tree } from './mentions/tree.ts'

export interface ImplicitLink extends AnnotationLink {
  /** A comment in the file cites the target, or the target names the file or one of its symbols. */
  how: 'cited' | 'named'
}

export const isImplicit = (link: AnnotationLink): link is ImplicitLink => 'how' in link

export type ImplicitLinks = (file: string) => ImplicitLink[]

/** What is read from source files. Each answer is cached by the file's version. */
export interface SourceReader {
  files: string[]
  /** The words anywhere in the file that look like a citation. */
  shapesIn(file: string): string[]
  /** Those of them that are inside comments. */
  citationsIn(file: string): Citation[]
  /** The multi-word names that the file declares at its top level. */
  declaredIn(file: string): string[]
}

/** A section that names source files or symbols. */
interface NamingSection extends Edge {
  section: Section
  /** How many files and symbols it names. */
  size: number
  isInHeading: boolean
}

/**
 * A section that names more files than this links none of them; the same goes for symbols. Of 104 sampled,
 * model-labelled pairs of a section and a file, 36 of 49 were useful where it named one file, and 2 of 19 where it
 * named over eight.
 */
const MAX_NAMES = 8
/** The most sections that one file is linked to, since a central file is named in dozens. A guess. */
const MAX_SECTIONS = 4
/**
 * For the first so many files asked about, only documents that contain the file's name or one of its symbols are
 * parsed. After that, all are. A guess.
 */
const FEW_FILES = 12
const LOCK_FILE = /[.-]lock(\.\w+)?$/
/** Headings such as "See also", whose sections only list pointers and say nothing about the files that they name. */
const POINTS_ELSEWHERE =
  /^(\W*\d*\W*)(see also|references?|related( \w+)?|further reading|links|resources|(table of )?contents|sources?|next steps)\W*$/i

/** `isWorthLinking` says which plain documents, those that are not typed artifacts, may link files by naming them. */
export function createImplicitLinks(
  graph: Graph,
  tree: Tree,
  sources: SourceReader,
  isWorthLinking: (file: string) => boolean,
  onProgress?: (done: number, total: number, step: string) => void,
): Record<'implicitLinks' | 'citationsIn', ImplicitLinks> {
  const { resolve } = createMentionResolver(tree)
  const artifacts = lazy(() => new Map(graph.artifacts.map((artifact) => [artifact.file, artifact])))
  const isSource = lazy(() => new Set(sources.files))
  const isDocument = (file: string) => isMarkdown(file) && isLiving(graph, tree, file, artifacts().get(file))
  const findDocument = (file: string, anchor = '') =>
    isDocument(file) ? toEdge(graph.resolve(`./${file}${anchor}`, '')) : undefined

  /** Decision records by number, so that "ADR 7" resolves even if their folder is not in `sources`. */
  const decisions = lazy(() =>
    groupBy(
      tree.files.filter((file) => isMarkdown(file) && findDecisionFolder(file)),
      (file) => Number(/^(?:adr[-_]?)?(\d+)/i.exec(stemOf(file))?.[1]),
    ),
  )

  function resolveCitation(text: string, from: string): Edge | undefined {
    const [, head = '', anchor = ''] = /^([^#]*)(#.*)?/.exec(text.replace(/^ADR[ #]?(?=\d)/, 'ADR-'))!
    if (head.includes('/') || isMarkdown(head)) {
      const meaning = resolve({ kind: 'path', text: isMarkdown(head) ? head : `${head}.md` }, from)
      return meaning.is === 'present' && meaning.path ? findDocument(meaning.path, anchor) : undefined
    }
    const edge = toEdge(graph.resolve(head + anchor, from))
    if (edge) return KINDS[edge.to.type].governs || (edge.to.type === 'doc' && edge.section) ? edge : undefined
    const [record, ...others] = (/^ADR-\d+$/.test(head) && decisions().get(Number(head.slice('ADR-'.length)))) || []
    return record && others.length === 0 ? findDocument(record, anchor) : undefined
  }

  const [byFile, bySymbol] = [new Map<string, NamingSection[]>(), new Map<string, NamingSection[]>()]
  function index(document: string): void {
    const mentions = tree.mentionsOf(document).mentions.filter((one) => !one.isInCodeBlock && !one.isAside)
    const to = mentions.length > 0 ? findDocument(document)?.to : undefined
    for (const [section, inSection] of to ? groupBySection(to, mentions) : []) {
      const paths = inSection.flatMap((mention) => {
        const meaning = /^(link|path)$/.test(mention.kind) ? resolve(mention, document) : undefined
        const path = meaning?.is === 'present' ? meaning.path : undefined
        if (!path || isMarkdown(path) || LOCK_FILE.test(path)) return []
        // By its name alone, `vite.config.ts` is more likely the reader's file than one here.
        const isBareName =
          mention.kind === 'path' && !mention.text.includes('/') && parentOf(path) !== parentOf(document)
        return isBareName && (isCommonPath(mention.text) || isSamplePath(path)) ? [] : { ...mention, text: path }
      })
      const symbols = inSection.filter(({ kind }) => kind === 'identifier')
      const [files, size] = [paths, [...paths, ...symbols]].map(
        (named) => new Set(named.map(({ text }) => text)).size,
      ) as [number, number]
      const add = (lists: Map<string, NamingSection[]>, { text, line }: Mention) =>
        append(lists, text, { to: to!, section, size, isInHeading: line === to!.bodyLine + section.span[0] })
      for (const path of files <= MAX_NAMES ? paths : []) add(byFile, path)
      for (const symbol of size <= MAX_NAMES ? symbols : []) add(bySymbol, symbol)
    }
  }

  const unread = lazy(() => new Set(tree.files.filter(isMarkdown)))
  const isPlain = (file: string) => (artifacts().get(file)?.type ?? 'doc') === 'doc'
  const textOf = memoize((file: string) => artifacts().get(file)?.body ?? tree.readText(file) ?? '')
  const declarers = lazy(() =>
    groupBy(
      sources.files.flatMap((file, at, { length }) => {
        onProgress?.(at + 1, length, 'Reading declarations')
        return isTestPath(file) ? [] : sources.declaredIn(file)
      }),
      String,
    ),
  )
  let asked = 0

  function findNaming(file: string): NamingSection[] {
    const symbols = isTestPath(file) || isSamplePath(file) ? [] : sources.declaredIn(file)
    const name = toNamePattern(file, symbols)
    asked++
    const documents = [...unread()]
    for (const [at, document] of documents.entries()) {
      onProgress?.(at + 1, documents.length, 'Reading documents')
      if (asked <= FEW_FILES && !name.test(textOf(document))) continue
      unread().delete(document)
      if (!isPlain(document) || isWorthLinking(document)) index(document)
    }
    const bySize = (a: NamingSection, b: NamingSection) =>
      Number(b.isInHeading) - Number(a.isInHeading) ||
      a.size - b.size ||
      byCodeUnit(a.to.file, b.to.file) ||
      a.section.span[0] - b.section.span[0]
    const ofSymbols = symbols.flatMap((name) =>
      bySymbol.has(name) && declarers().get(name)?.length === 1 ? bySymbol.get(name)! : [],
    )
    return [...(byFile.get(file) ?? []).toSorted(bySize), ...ofSymbols.sort(bySize)]
  }

  const citationsIn = memoize((file: string): ImplicitLink[] => {
    // A cheap test first: finding a file's comments takes far longer than finding citation-like words in it.
    if (!isSource().has(file) || !sources.shapesIn(file).some((text) => resolveCitation(text, file))) return []
    const annotations = graph.annotationsIn(file)
    const isNew = createNewEdgeTest(annotations)
    // In a test file, a repeated citation is kept, since each test that cites a section has a result of its own.
    const isOwnTest = ({ line }: Position) =>
      isTestPath(file) && !annotations.some(({ annotation }) => annotation.line === line)
    return sources.citationsIn(file).flatMap(({ text, ...at }) => {
      const edge = resolveCitation(text, file)
      return edge && (isNew(edge) || isOwnTest(at)) ? toLink(edge, file, 'cited', at, text) : []
    })
  })

  const implicitLinks = memoize((file: string): ImplicitLink[] => {
    if (!isSource().has(file)) return []
    const isNew = createNewEdgeTest([...graph.annotationsIn(file), ...citationsIn(file)])
    const naming = findNaming(file).filter(isNew).slice(0, MAX_SECTIONS)
    const atTop = { line: 1, column: 1 }
    return [...citationsIn(file), ...naming.map((edge) => toLink(edge, file, 'named', atTop, edge.to.id))]
  })
  return { implicitLinks, citationsIn }
}

/** Matches any text that may name a file: as `cart.ts`, `cart.js` or `src/cart`, or by one of its symbols. */
function toNamePattern(file: string, symbols: string[]): RegExp {
  const [name, stem] = [file.slice(parentOf(file).length), stemOf(file)]
  const words = [name, `${stem}.js`, ...symbols].map(escapeRegExp)
  return new RegExp([...words, `/${escapeRegExp(stem)}(?![\\w-]|\\.\\w)`].join('|'))
}

const toLink = (
  { to, section }: Edge,
  file: string,
  how: ImplicitLink['how'],
  at: Position,
  target: string,
): ImplicitLink => ({
  ...{ to, section, file, how },
  annotation: { ...at, tag: isTestPath(file) ? 'test' : 'spec', target, ifUnresolved: 'prose', symbol: null },
})

/** Returns a filter that accepts an edge unless one of `earlier`, or one that it has already accepted, covers it. */
function createNewEdgeTest(earlier: Edge[]): (edge: Edge) => boolean {
  const known = [...earlier]
  return (edge) => !known.some((other) => covers(other, edge)) && known.push(edge) > 0
}

/**
 * Whether `inner` adds nothing to `outer`. A link to a whole document does not cover a link to one of its sections,
 * since that section is then served first. But any link into a document covers a link to all of it.
 */
const covers = (outer: Edge, inner: Edge): boolean =>
  outer.to === inner.to &&
  (!inner.section || (outer.section !== undefined && contains(outer.section.span, inner.section.span)))

/** Groups mentions by section. Here a section is only a heading's own text, up to the next heading of any level. */
function groupBySection({ outline, body, bodyLine }: Artifact, mentions: Mention[]): [Section, Mention[]][] {
  const starts = [0, ...outline.headings.map(({ span }) => span[0])]
  const groups = groupBy(mentions, ({ line }) => starts.findLastIndex((start) => start <= line - bodyLine))
  return [...groups].flatMap(([at, inSection]): [Section, Mention[]][] => {
    const heading = outline.sections.find(({ kind, span }) => kind === 'heading' && span[0] === starts[at])
    const span: Section['span'] = [starts[at]!, starts[at + 1] ?? body.split('\n').length]
    return POINTS_ELSEWHERE.test(heading?.label ?? '')
      ? []
      : [[{ kind: 'heading', name: '', label: '', ...heading, span }, inSection]]
  })
}

/** The same graph, with the implicit links counted as annotations. Reading its `artifacts` scans every source file. */
export function addImplicitLinks(graph: Graph, linksIn: ImplicitLinks): Graph {
  const byTarget = lazy(() => groupBy(graph.files.flatMap(linksIn), ({ to }) => to))
  const artifacts = lazy(() =>
    [...new Set([...graph.artifacts, ...byTarget().keys()])].sort((a, b) => byCodeUnit(a.id, b.id)),
  )
  return Object.create(graph, {
    artifacts: { get: artifacts },
    annotationsIn: { value: (file: string) => [...graph.annotationsIn(file), ...linksIn(file)] },
    annotationsOf: {
      value: (artifact: Artifact) => [...graph.annotationsOf(artifact), ...(byTarget().get(artifact) ?? [])],
    },
  }) as Graph
}
