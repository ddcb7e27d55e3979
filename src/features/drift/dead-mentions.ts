// Finds the things that living documents name and that no longer exist. A missing name is at first only a suspect,
// since most are examples or belong to a dependency. It becomes a finding if git history shows that the document named
// it while it still existed.
import type { Meaning } from '../../graph/mentions/meaning.ts'
import { createMentionResolver } from '../../graph/mentions/resolver.ts'
import type { Tree } from '../../graph/mentions/tree.ts'
import { isMarkdown } from '../../model/artifact.ts'
import { lazy, memoize } from '../../model/maps.ts'
import type { DeadMention, Mention, MentionKind } from '../../model/mention.ts'
import { withFolders } from '../../model/paths.ts'
import { escapeRegExp } from '../../parse/languages.ts'
import type { BranchPast } from '../../workspace/past.ts'
import { findInCode } from './code-search.ts'
import { judgeLink } from './dead-links.ts'
import { createNameFilter, judgeCommand, judgeIdentifier, judgeImport } from './dead-names.ts'
import { judgePath } from './dead-paths.ts'
import type { Inquiry } from './inquiry.ts'
import type { Suspect } from './suspect.ts'

type Judge = (inquiry: Inquiry, file: string, mention: Mention, meaning: Meaning) => Suspect | undefined

const JUDGES: Record<MentionKind, Judge> = {
  link: judgeLink,
  path: judgePath,
  command: judgeCommand,
  import: judgeImport,
  identifier: judgeIdentifier,
}

export function findDeadMentions(inquiry: Inquiry): DeadMention[] {
  const { project, tree, resolver, documents, past, history, onProgress } = inquiry
  const wasDead = past && createAlreadyDeadTest(past, tree)
  const suspects = documents.flatMap((file) =>
    tree.mentionsOf(file).mentions.flatMap((mention) => {
      // A dead link is reported even in a sentence about the past.
      if (mention.isAside && mention.kind !== 'link') return []
      if (mention.kind === 'identifier' && !history().findName(mention.text)) return []
      const meaning = resolver.resolve(mention, file)
      if (meaning.is === 'dead' && wasDead?.(file, mention, meaning.path!)) return []
      return JUDGES[mention.kind](inquiry, file, mention, meaning) ?? []
    }),
  )
  const words = suspects.flatMap(({ unlessWords = [] }) => unlessWords)
  const paths = suspects.flatMap(({ unlessString }) => unlessString ?? [])
  const inCode = findInCode(project, { words, paths }, onProgress)
  const absent = suspects.filter(
    ({ unlessWords = [], unlessString = '' }) => ![...unlessWords, unlessString].some((text) => inCode.has(text)),
  )
  const gone = absent.filter(createNameFilter(inquiry, suspects, absent))
  return keepNamedBefore(inquiry, past ? gone.filter((one) => isNewOnBranch(one, past)) : gone)
}

/**
 * Returns a test for whether a link or import was already dead where the branch began. `target` is the path that it
 * needs.
 */
function createAlreadyDeadTest(
  past: BranchPast,
  tree: Tree,
): (file: string, mention: Mention, target: string) => boolean {
  const changed = withFolders(past.changed)
  const oldNames = new Map(Array.from(past.moves, ([from, to]) => [to, from]))
  const deleted = [...past.changed].filter((file) => isMarkdown(file) && !tree.has(file))
  const resolver = lazy(() => createMentionResolver(past.project.tree))
  return (file, mention, target) => {
    if (!changed.has(file) && !changed.has(target)) return true
    // git sees a document that was both moved and much edited as a new file, so deleted documents are tried as its old
    // name.
    const oldName = [oldNames.get(file) ?? file, ...(past.contents.get(file) === null ? deleted : [])].find((name) =>
      past.project.tree.mentionsOf(name).mentions.some(({ text }) => text === mention.text),
    )
    const then = oldName ? resolver().resolve(mention, oldName).is : 'present'
    // The past's resolver knows no git remotes, so it cannot check a URL that only a remote shows to be the project's
    // own.
    return then === 'uncheckable' ? !changed.has(target) : then !== 'present'
  }
}

/**
 * Whether the branch caused a finding. A misspelled path or imported name has no commit that removed it, so it counts
 * only if the branch wrote it.
 */
const isNewOnBranch = (
  { namedBefore, unlessString, unlessWords, file, text }: Suspect,
  { contents }: BranchPast,
): boolean =>
  namedBefore !== undefined ||
  !(unlessString ?? unlessWords) ||
  (contents.has(file) && !contents.get(file)?.includes(text))

/** Collapses whitespace, since a formatter may have padded a table's cells differently. */
const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** Keeps the suspects that their document already named before the commit that removed the thing. */
function keepNamedBefore({ repository, history, tree, past }: Inquiry, suspects: Suspect[]): Suspect[] {
  const linesOf = memoize((file: string) => (tree.readText(file) ?? '').split('\n'))
  const questions = suspects.map(({ kind, text, file, line, namedBefore }) => ({
    // For an identifier or a command, the whole line must be unchanged. Whoever edited it since may have known that the
    // name still exists in a dependency, or in another folder.
    text: /identifier|command/.test(kind) && !past ? squeeze(linesOf(file)[line - 1]!) : text,
    // The branch's base is tried too: the main branch may have added the mention after this branch removed the thing.
    versions: (namedBefore ? [namedBefore.parent, past?.base.commit ?? []].flat() : []).map((commit) => ({
      commit,
      file: history().pathBefore(file, namedBefore!),
    })),
  }))
  const answers = repository.remember(JSON.stringify(questions), () => {
    const distinct = new Map(questions.flatMap(({ versions }) => versions.map((one) => [one.commit + one.file, one])))
    const read = repository.readVersions([...distinct.values()])
    const texts = new Map([...distinct.keys()].map((key, at) => [key, squeeze(read[at] ?? '')]))
    return questions.map(({ text, versions }) => {
      const name = new RegExp(`(?<![\\w-])${escapeRegExp(text)}(?![\\w-])`)
      return versions.length === 0 || versions.some(({ commit, file }) => name.test(texts.get(commit + file)!))
    })
  })
  return suspects.filter((_, at) => answers[at])
}
