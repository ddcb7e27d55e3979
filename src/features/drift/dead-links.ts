// Links that lead nowhere, with the commit that removed their target and its new place.
import posix from 'node:path/posix'
import { describeDeadLink } from '../../checks/doc-links.ts'
import { splitAddress } from '../../graph/mentions/links.ts'
import type { Meaning } from '../../graph/mentions/meaning.ts'
import { placeIn, type TextEdit } from '../../model/diagnostic.ts'
import type { Mention } from '../../model/mention.ts'
import { parentOf } from '../../model/paths.ts'
import { relativeTo, respellPath } from './dead-paths.ts'
import { findRemovedHeading } from './headings.ts'
import { findWithOtherExtension } from './history.ts'
import type { Inquiry } from './inquiry.ts'
import { fromRemoved, suspect, type Suspect } from './suspect.ts'

/** The edits that point a link in `file` to its target's new path, keeping the style in which it was written. */
export function editLink(
  { tree }: Pick<Inquiry, 'tree'>,
  file: string,
  link: Mention,
  move: { path: string; now: string },
): TextEdit[] {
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

  // The document itself may have moved, so that its relative links no longer reach their targets.
  for (const { path: former, removal } of history().formerPathsOf(file)) {
    const then = resolver.resolve(link, former)
    const now = then.is === 'present' ? then.path : then.is === 'dead' ? history().findPath(then.path!)?.now : undefined
    if (!now) continue
    const message = `${file} has moved, and its links still start from ${parentOf(former) || './'}`
    return suspect(file, link, { message, removedIn: removal.commit, causes: [former, file], ...withEdits(now, now) })
  }
  if (meaning.is === 'absent' || link.isExample) return undefined
  const path = meaning.path!
  const fromRoot = posix.normalize(splitAddress(link.text).path.replace(/^(\.\.\/)+/, ''))
  if (fromRoot.includes('/') && tree.has(fromRoot)) {
    const message = `${file} has links that would work from another folder, but not from ${parentOf(file) || './'}`
    const edits = editLink(inquiry, file, { ...link, label: undefined }, { path, now: fromRoot })
    return suspect(file, link, { message, causes: [path], now: fromRoot, edits })
  }
  return suspect(file, link, {
    message: describeDeadLink(path, undefined),
    causes: [path],
    ...withEdits(path, findWithOtherExtension(path, tree)),
  })
}
