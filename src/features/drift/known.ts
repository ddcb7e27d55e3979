// The drift that is known without running git: dead links, and the stored findings of earlier runs of `drift` that
// still hold. Live answers, the hook and the editor use this.
import { describeDeadLink, mayHoldLinks } from '../../checks/doc-links.ts'
import { createMentionResolver, isLiving } from '../../graph/mentions/resolver.ts'
import { type Artifact, isMarkdown } from '../../model/artifact.ts'
import { placeIn } from '../../model/diagnostic.ts'
import { digest } from '../../model/digest.ts'
import { getOrCreate, groupBy, lazy } from '../../model/maps.ts'
import type { DeadMention, Mention, OutdatedValue } from '../../model/mention.ts'
import { escapeRegExp } from '../../parse/languages.ts'
import { openCache } from '../../workspace/cache.ts'
import { localFolder } from '../../workspace/own-folders.ts'
import type { Project } from '../../workspace/project.ts'

export interface Findings {
  mentions: DeadMention[]
  outdated: OutdatedValue[]
}

export interface KnownFindings {
  mentions: (DeadMention & Pick<Mention, 'blockEnd'>)[]
  outdated: OutdatedValue[]
}

/**
 * The stored findings. An outdated value holds while its line in the document and its line in the code are unchanged.
 */
interface Stored {
  mentions: DeadMention[]
  outdated: (OutdatedValue & { lineDigest: string; codeDigest: string })[]
}

/** How many base commits' findings are kept, since each conversation has its own. A guess. */
const SPARE_BASES = 10

const openStore = (root: string) => openCache<Stored>(root, 'drift', 0, localFolder(root))
const NOTHING: Stored = { mentions: [], outdated: [] }

const digestLines = ({ tree }: Project, file: string): string[] =>
  (tree.readText(file) ?? '').split('\n').map((line) => digest(line.trim()))

/** Stores the findings of a run. For the documents that `isReplaced` accepts, the earlier dead mentions are dropped. */
export function storeFindings(
  project: Project,
  { mentions, outdated }: Findings,
  isReplaced: (file: string) => boolean,
): void {
  const store = openStore(project.root)
  const earlier = store.get('findings') ?? NOTHING
  const values = outdated.map((value) => ({
    ...value,
    lineDigest: digestLines(project, value.file)[value.line - 1]!,
    codeDigest: digestLines(project, value.code.file)[value.code.line - 1]!,
  }))
  const distinct = <T>(all: T[], keyOf: (one: T) => string) => [
    ...new Map(all.map((one) => [keyOf(one), one])).values(),
  ]
  const kept: Stored = {
    mentions: distinct([...earlier.mentions.filter(({ file }) => !isReplaced(file)), ...mentions], keyOfMention),
    outdated: distinct(
      [...earlier.outdated.filter((value) => locateValue(project, value).length > 0), ...values],
      ({ file, lineDigest, column }) => `${file} ${lineDigest} ${column}`,
    ),
  }
  if (JSON.stringify(kept) === JSON.stringify(earlier)) return
  store.set('findings', kept)
  store.save()
}

const keyOfMention = ({ file, kind, text }: Pick<DeadMention, 'file' | 'kind' | 'text'>): string =>
  `${file} ${kind} ${text}`

function locateValue(project: Project, value: Stored['outdated'][number]): OutdatedValue[] {
  const line = digestLines(project, value.file).indexOf(value.lineDigest) + 1
  const codeLine = digestLines(project, value.code.file).indexOf(value.codeDigest) + 1
  const moved = { line, blockEnd: value.blockEnd + line - value.line, code: { ...value.code, line: codeLine } }
  return line > 0 && codeLine > 0 ? [{ ...value, ...moved }] : []
}

const readers = new WeakMap<Project, ReturnType<typeof createReader>>()

/** The known findings in one file. Pass its artifact if it is one. */
export const findKnown = (project: Project, file: string, artifact?: Artifact): KnownFindings =>
  getOrCreate(readers, project, () => createReader(project))(file, artifact)

const openFoundSince = (root: string) => openCache<string[]>(root, 'drift-since', SPARE_BASES, localFolder(root))
const keyOfValue = ({ file, text }: OutdatedValue): string => `${file} value ${text}`

/** Records which of the stored findings a search with `--since` has made. */
export function noteFoundSince(root: string, ref: string, { mentions, outdated }: Findings): void {
  const store = openFoundSince(root)
  store.set(ref, [...mentions.map(keyOfMention), ...outdated.map(keyOfValue)])
  store.save()
}

/** One key for each finding of the last search since `ref`. It needs no project. */
export const listKnownSince = (root: string, ref: string): string[] => openFoundSince(root).get(ref) ?? []

/** The findings of the last search since `ref`, as far as they still hold. */
export function findKnownSince(project: Project, ref: string): Findings {
  const keys = new Set(listKnownSince(project.root, ref))
  const stored = openStore(project.root).get('findings') ?? NOTHING
  const keep = ({ mentions, outdated }: Findings): Findings => ({
    mentions: mentions.filter((one) => keys.has(keyOfMention(one))),
    outdated: outdated.filter((one) => keys.has(keyOfValue(one))),
  })
  return keep(findKnownIn(project, listFiles(keep(stored))))
}

/** The known findings in all artifacts, and in the other documents that have stored findings. */
export function findAllKnown(project: Project): Findings {
  const stored = openStore(project.root).get('findings') ?? NOTHING
  return findKnownIn(project, [...listFiles(stored), ...project.graph.artifacts.map(({ file }) => file)])
}

const listFiles = ({ mentions, outdated }: Findings): string[] => [...mentions, ...outdated].map(({ file }) => file)

function findKnownIn(project: Project, files: string[]): Findings {
  const artifacts = new Map(project.graph.artifacts.map((artifact) => [artifact.file, artifact]))
  const known = [...new Set(files)].filter(isMarkdown).map((file) => findKnown(project, file, artifacts.get(file)))
  return { mentions: known.flatMap((one) => one.mentions), outdated: known.flatMap((one) => one.outdated) }
}

function createReader(project: Project): (file: string, artifact: Artifact | undefined) => KnownFindings {
  const { tree, graph } = project
  const stored = openStore(project.root).get('findings') ?? NOTHING
  const [byKey, byFile] = [groupBy(stored.mentions, keyOfMention), groupBy(stored.mentions, ({ file }) => file)]
  const resolver = lazy(() => createMentionResolver(tree))

  function judge(file: string, mention: Mention): KnownFindings['mentions'] {
    const [known] = byKey.get(keyOfMention({ ...mention, file })) ?? []
    if (mention.kind !== 'link' && (!known || mention.isAside)) return []
    const meaning = resolver().resolve(mention, file)
    const at = { ...placeIn(file, mention), kind: mention.kind, text: mention.text, blockEnd: mention.blockEnd }
    if (!known) {
      return meaning.is === 'dead' && !mention.isExample
        ? [{ ...at, message: describeDeadLink(meaning.path!, meaning.anchor), causes: [] }]
        : []
    }
    // A checkout or a revert may have restored the name in the file that defined it.
    const word = new RegExp(`\\b${escapeRegExp(mention.text.replace(/^--/, ''))}\\b`)
    const isBack = meaning.is === 'word' && known.causes.some((cause) => word.test(tree.readText(cause) ?? ''))
    if (meaning.is === 'present' || isBack) return []
    const edits = known.edits?.map((edit) => ({
      ...edit,
      line: edit.line + at.line - known.line,
      column: edit.column + at.column - known.column,
    }))
    return [{ ...known, ...at, edits }]
  }

  const results = new Map<string, KnownFindings>()
  return (file, artifact) =>
    getOrCreate(results, file, () => {
      const mayHaveAny = byFile.has(file) || !artifact || mayHoldLinks(artifact)
      const mentions = mayHaveAny && isLiving(graph, tree, file, artifact) ? tree.mentionsOf(file).mentions : []
      return {
        mentions: mentions.flatMap((mention) => judge(file, mention)),
        outdated: stored.outdated.flatMap((value) => (value.file === file ? locateValue(project, value) : [])),
      }
    })
}

/**
 * If the section spells the value differently from the code, both are shown: `30 seconds (30000) is now 60000 in …`.
 */
export const describeOutdated = ({ text, was, now, code }: OutdatedValue): string =>
  `${text}${text === was ? '' : ` (${was})`} is now ${now || '""'} in ${code.file}:${code.line}`
