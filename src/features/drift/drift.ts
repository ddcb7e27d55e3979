// `contextia drift`: finds what documents say that is no longer true.
import { isMarkdown } from '../../model/artifact.ts'
import { byPlace, formatPlace, type Place } from '../../model/diagnostic.ts'
import type { DeadMention, OutdatedValue } from '../../model/mention.ts'
import { parentOf } from '../../model/paths.ts'
import { plural } from '../../model/wording.ts'
import type { Project } from '../../workspace/project.ts'
import { findDeadMentions } from './dead-mentions.ts'
import { findDeadEntries } from './entries.ts'
import { type DriftOptions, type Inquiry, openInquiry } from './inquiry.ts'
import { type Findings, noteFoundSince, storeFindings } from './known.ts'
import { createLooseNoteTest } from './loose-notes.ts'
import { findOutdatedValues } from './values.ts'

/** Its findings are sorted by place. */
export interface Drift extends Findings {
  /** How many living documents were read. */
  documents: number
  /** What could not be checked, and why. */
  notes: string[]
}

export function findDrift(project: Project, options: DriftOptions = {}): Drift {
  const inquiry = openInquiry(project, options)
  const { repository, documents, past } = inquiry
  const isLooseNote = createLooseNoteTest(inquiry)
  const dead = findDeadMentions(inquiry)
  // In loose notes, only dead links are reported.
  const loose = new Set(dead.filter(({ kind, file }) => kind !== 'link' && isLooseNote(file)))
  const mentions = [...dead.filter((mention) => !loose.has(mention)), ...findDeadEntries(inquiry)].sort(byPlace)
  // A renamed identifier is found as a changed value too, and must not be reported twice.
  const places = new Set(mentions.map(formatPlace))
  const outdated = (past ? findOutdatedValues(inquiry, past) : [])
    .filter((value) => !places.has(formatPlace(value)) && !isLooseNote(value.file))
    .sort(byPlace)
  repository.save()
  // With `--since`, the findings are only a subset, so they are added to the stored ones and replace none.
  storeFindings(project, { mentions, outdated }, past ? () => false : inquiry.isAsked)
  if (past) noteFoundSince(project.root, past.base.ref, { mentions, outdated })
  return {
    mentions,
    outdated,
    documents: documents.length,
    notes: [
      ...describeUnchecked(inquiry),
      ...describeLooseNotes([...loose]),
      ...repository.notes,
      ...(past?.notes ?? []),
    ],
  }
}

const describeUnchecked = ({ paths = [], documents }: Inquiry): string[] =>
  paths.flatMap((path) =>
    isMarkdown(path) && !documents.includes(path)
      ? `${path} was not checked: it is silenced, or reads as a plan or a record of the past.`
      : [],
  )

function describeLooseNotes(mentions: DeadMention[]): string[] {
  const folders = [...new Set(mentions.map(({ file }) => parentOf(file)))].sort()
  if (folders.length === 0) return []
  return [
    `Left out: ${plural(mentions.length, 'dead name')} in what may be working notes. To see them, give drift the folder: ${folders.join(' ')}`,
  ]
}

export interface PublicFindings {
  mentions: (Pick<DeadMention, keyof Place | 'text' | 'kind' | 'message' | 'now'> & { removedIn?: string })[]
  outdated: Omit<OutdatedValue, 'blockEnd' | 'was'>[]
}

/** As `--json` prints them. */
export const toPublicFindings = ({ mentions, outdated }: Findings): PublicFindings => ({
  mentions: mentions.map(({ file, line, column, text, kind, message, removedIn, now }) => ({
    ...{ file, line, column, text, kind, message },
    ...(removedIn && { removedIn: removedIn.id }),
    ...(now && { now }),
  })),
  outdated: outdated.map(({ target, file, line, column, text, now, code }) => ({
    target,
    file,
    line,
    column,
    text,
    now,
    code,
  })),
})
