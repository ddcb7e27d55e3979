// Finds what living documents name that no longer exists. A name that is absent is only a suspect: most are examples,
// or a dependency's. It becomes a finding once history shows that the document named it while it was still there.
import type { Meaning } from '../../graph/mentions/meaning.ts'
import { createMentionResolver } from '../../graph/mentions/resolver.ts'
import type { Tree } from '../../graph/mentions/tree.ts'
import { isMarkdown } from '../../model/artifact.ts'
import { lazy, memoize } from '../../model/maps.ts'
import type { DeadMention, Mention, MentionKind } from '../../model/mention.ts'
import { foldersAbove } from '../../model/paths.ts'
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
  const wasDead = past && createEarlierDeathTest(past, tree)
  const suspects = documents.flatMap((file) =>
    tree.mentionsOf(file).mentions.flatMap((mention) => {
      // A link is broken whatever its sentence says.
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

/** Whether a link or an import already led nowhere where the branch began. `target` is the path that it needs. */
function createEarlierDeathTest(
  past: BranchPast,
  tree: Tree,
): (file: string, mention: Mention, target: string) => boolean {
  const changed = new Set([...past.changed].flatMap((file) => [file, ...foldersAbove(file)]))
  const oldNames = new Map(Array.from(past.moves, ([from, to]) => [to, from]))
  const deleted = [...past.changed].filter((file) => isMarkdown(file) && !tree.has(file))
  const resolver = lazy(() => createMentionResolver(past.project.tree))
  return (file, mention, target) => {
    if (!changed.has(file) && !changed.has(target)) return true
    // git takes a document that has moved and been much edited for a new one.
    const oldName = [oldNames.get(file) ?? file, ...(past.contents.get(file) === null ? deleted : [])].find((name) =>
      past.project.tree.mentionsOf(name).mentions.some(({ text }) => text === mention.text),
    )
    const then = oldName ? resolver().resolve(mention, oldName).is : 'present'
    // An address that only a git remote shows to be the project's own is foreign to that resolver.
    return then === 'foreign' ? !changed.has(target) : then !== 'present'
  }
}

/** A misspelled path or imported name has no commit that removed it. It is the branch's if the branch wrote it. */
const isNewOnBranch = (
  { namedBefore, unlessString, unlessWords, file, text }: Suspect,
  { contents }: BranchPast,
): boolean =>
  namedBefore !== undefined ||
  !(unlessString ?? unlessWords) ||
  (contents.has(file) && !contents.get(file)?.includes(text))

/** A formatter may pad a table's cells anew. */
const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim()

function keepNamedBefore({ repository, history, tree, past }: Inquiry, suspects: Suspect[]): Suspect[] {
  const linesOf = memoize((file: string) => (tree.readText(file) ?? '').split('\n'))
  const questions = suspects.map(({ kind, text, file, line, namedBefore }) => ({
    // Whoever has edited such a line since then may have seen that the name lives on in a dependency, or in another folder.
    text: /identifier|command/.test(kind) && !past ? squeeze(linesOf(file)[line - 1]!) : text,
    // The main line may have come to name it after this branch had removed it.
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
