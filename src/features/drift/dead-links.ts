// Links and paths that lead nowhere, with the commit that removed their target and its new place.
import posix from 'node:path/posix'
import { describeDeadLink } from '../../checks/doc-links.ts'
import { isCommonPath, isSamplePath, isTestPath } from '../../graph/document-paths.ts'
import { splitAddress } from '../../graph/mentions/links.ts'
import type { Meaning } from '../../graph/mentions/meaning.ts'
import { placeIn, type TextEdit } from '../../model/diagnostic.ts'
import type { DeadMention, Mention } from '../../model/mention.ts'
import { isWithin, parentOf } from '../../model/paths.ts'
import { isFileName } from '../../parse/mentions/words.ts'
import type { Removal } from '../../workspace/git/removals.ts'
import { findRemovedHeading } from './headings.ts'
import { findPort, type RemovedPath } from './history.ts'
import type { Inquiry } from './inquiry.ts'

/** A finding that may yet turn out to be none. */
export interface Suspect extends DeadMention {
  /** It counts only if the document already named the thing before this step. Otherwise its author knew, or gave an example. */
  namedBefore?: Removal
  /** It does not count if the code holds one of these words, or this path as a string. */
  unlessWords?: string[]
  unlessString?: string
  /** For an imported name: the folder of its package. */
  packageFolder?: string
}

export const suspect = (
  file: string,
  mention: Mention,
  details: Pick<Suspect, 'message'> & Partial<Suspect>,
): Suspect => ({
  ...{ ...placeIn(file, mention), kind: mention.kind, text: mention.text, causes: [] },
  ...details,
})

export const describeRemoved = ({ path, now }: Pick<RemovedPath, 'path' | 'now'>): string =>
  now ? `${path} has moved to ${now}` : `${path} no longer exists`

const fromRemoved = (removed: RemovedPath) => ({
  ...{ message: describeRemoved(removed), now: removed.now },
  ...{ removedIn: removed.removal.commit, causes: removed.files },
})

const relativeTo = (file: string, path: string): string => posix.relative(`/${parentOf(file)}`, `/${path}`) || '.'

/** Writes a new path in the way of the old one: from the same folder, and with or without its extension. */
function respellPath(written: string, { path, now }: { path: string; now: string }, file: string): string {
  const [, start = '', middle = '', end = ''] = /^((?:\.{0,2}\/)*)(.*?)(\/?)$/.exec(written)!
  const hasExtension = posix.extname(middle) !== '' || posix.extname(path) === ''
  const [old, fresh] = [path, now].map((one) => (hasExtension ? one : one.replace(/\.\w+$/, ''))) as [string, string]
  const base = old.endsWith(middle) ? old.slice(0, old.length - middle.length) : ''
  if (start.startsWith('.') && !(start === './' && base === '' && file.includes('/'))) {
    const relative = relativeTo(file, fresh)
    return (relative.startsWith('..') ? '' : './') + relative + end
  }
  return start + (fresh.startsWith(base) ? fresh.slice(base.length) : fresh) + end
}

function editLink({ tree }: Inquiry, file: string, link: Mention, move: { path: string; now: string }): TextEdit[] {
  const { start, path: written } = splitAddress(link.text)
  const asWritten = /\.html?$/.exec(written)?.[0] ?? (posix.extname(written) ? undefined : '')
  const target = asWritten === undefined ? move.now : move.now.replace(/\.mdx?$/, asWritten)
  const relative = relativeTo(file, target)
  const siteRoot = move.path.slice(0, Math.max(0, move.path.indexOf(written.slice(1).replace(/\.html?$|\/$/, ''))))
  const path = start
    ? tree.prefix() + target
    : written.startsWith('/')
      ? `/${target.startsWith(siteRoot) ? target.slice(siteRoot.length) : target}`
      : (written.startsWith('./') && !relative.startsWith('..') ? './' : '') + relative
  const to =
    path.replace(/[ ()]/g, (char) => `%${char.charCodeAt(0).toString(16)}`) + (written.endsWith('/') ? '/' : '')
  const { label } = link
  const edits = [
    { ...placeIn(file, link), column: link.column + start.length, from: written, to },
    ...(label ? [{ ...placeIn(file, label), from: label.text, to: respellPath(label.text, move, file) }] : []),
  ]
  return edits.filter((edit) => edit.from !== edit.to)
}

export function judgeLink(inquiry: Inquiry, file: string, link: Mention, meaning: Meaning): Suspect | undefined {
  const { history, resolver, tree } = inquiry
  if (meaning.is !== 'dead' && meaning.is !== 'absent') return undefined
  if (meaning.is === 'dead' && meaning.anchor !== undefined) {
    const { path = '', anchor } = meaning
    const { removedIn, now } = findRemovedHeading(inquiry, path, anchor) ?? {}
    const to = link.text.replace(/#.*/, () => `#${now}`)
    const moved = now && { now: `${path}#${now}`, edits: [{ ...placeIn(file, link), from: link.text, to }] }
    const message = now ? `${path}#${anchor} is now #${now}` : describeDeadLink(path, anchor)
    return suspect(file, link, { message, removedIn, causes: [path], ...moved })
  }

  const paths = meaning.is === 'dead' ? [meaning.path!] : meaning.paths
  const removed = paths.map((path) => history().findPath(path)).find(Boolean)
  const withEdits = (path: string, now: string | undefined) =>
    now && { now, edits: editLink(inquiry, file, link, { path, now }) }
  if (removed) return suspect(file, link, { ...fromRemoved(removed), ...withEdits(removed.path, removed.now) })

  // It may be the document that has moved, away from its target.
  for (const { path: former, removal } of history().formerPathsOf(file)) {
    const then = resolver.resolve(link, former)
    const now = then.is === 'present' ? then.path : then.is === 'dead' ? history().findPath(then.path!)?.now : undefined
    if (!now) continue
    const message = `${file} has moved, and its links still start from ${parentOf(former) || './'}`
    return suspect(file, link, { message, removedIn: removal.commit, causes: [former, file], ...withEdits(now, now) })
  }
  if (meaning.is === 'absent' || link.isExample) return undefined
  const path = meaning.path!
  return suspect(file, link, {
    message: describeDeadLink(path, undefined),
    causes: [path],
    ...withEdits(path, findPort(path, tree)),
  })
}

/** The folder of a tool's settings, such as `.claude/skills/`. A document may well mean the reader's. */
const TOOL_FOLDER = /^\.[\w-]+\/([\w-]+\/?)?$/

/** The removed paths that end as a mention does. One in a folder that the document names above it is the one meant. */
function findByEnding(
  { history, tree }: Inquiry,
  file: string,
  { text, line, isExample }: Mention,
  ending: string,
): RemovedPath[] {
  const all = history().endingIn(ending)
  if (all.length === 0 || isExample) return []
  const above = tree.mentionsOf(file).mentions.filter((other) => other.kind === 'path' && other.line <= line)
  const folders = [...above.map(({ text }) => text.replace(/^\.?\/|\/$/g, '')).reverse(), posix.dirname(file)]
  const isBelow = (path: string, folder: string) => `/${path}`.includes(`/${folder}/${ending}`)
  const named = folders.map((folder) => all.find((path) => isBelow(path, folder))).find(Boolean)
  // A name of one word, such as `handler.ts`, could be in any folder.
  const isTelling = (path: string) =>
    isWithin(path, posix.dirname(file)) ||
    (!isCommonPath(ending) &&
      !/^[a-z]+\.\w+$/.test(ending) &&
      (isFileName(ending) || text.endsWith('/')) &&
      !isSamplePath(path) &&
      (!isTestPath(path) || isTestPath(ending)))
  return (named ? [named] : all.filter(isTelling)).map((path) => history().findPath(path)!)
}

export function judgePath(inquiry: Inquiry, file: string, mention: Mention, meaning: Meaning): Suspect | undefined {
  const { history, tree } = inquiry
  if (meaning.is !== 'absent' || TOOL_FOLDER.test(mention.text)) return undefined
  const { paths, ending = '' } = meaning
  const withEdit = (path: string, now: string | undefined) => {
    const to = now && respellPath(mention.text, { path, now }, file)
    return to && { now, edits: [{ ...placeIn(file, mention), from: mention.text, to }] }
  }

  const withExtension = history()
    .endingIn(ending)
    .filter((path) => paths.includes(path.replace(/\.\w+$/, '')))
  const direct = [...paths, ...withExtension].flatMap((path) => history().findPath(path) ?? []).slice(0, 1)
  const candidates = direct.length > 0 ? direct : findByEnding(inquiry, file, mention, ending)
  const [removed] = candidates
  if (!removed) {
    // `.yaml` for `.yml` is a slip that needs no history.
    const path = paths.find((one) => /^(.*\/)?\.[^/]*\.ya?ml$/.test(one) && findPort(one, tree))
    if (!path || tree.isLeftOut(path)) return undefined
    const now = findPort(path, tree)
    return suspect(file, mention, {
      message: `${path} is spelled ${now}`,
      causes: [path],
      unlessString: ending,
      ...withEdit(path, now),
    })
  }
  if ([...paths, removed.path].some((path) => tree.isLeftOut(path))) return undefined
  const now = candidates.every((other) => other.now === removed.now) ? removed.now : undefined
  return suspect(file, mention, {
    ...fromRemoved({ ...removed, now }),
    ...withEdit(removed.path, now),
    namedBefore: removed.removal,
    unlessString: ending,
  })
}
