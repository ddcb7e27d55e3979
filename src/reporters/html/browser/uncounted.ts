// The documents that are not counted as specs, and why.
import type { UncountedReason } from '../../../features/coverage/unlinked.ts'
import { type Child, h } from './dom.ts'
import { data, subject } from './page-data.ts'
import { link, list, notice, panel } from './widgets.ts'

const REASONS: Record<UncountedReason, string> = {
  general: 'By its name, it is a README, an index, a partial or instructions',
  planned: 'By its path, it is a plan, a draft, a template or the like',
  past: 'By its path, it is a changelog, an archive, a translation or the like',
  unreadable: 'It is too large or cannot be read',
}

export const uncountedNotice = (reason: UncountedReason): HTMLElement =>
  notice(
    'info',
    `Not counted as a spec. ${REASONS[reason]}.`,
    reason !== 'unreadable' && ' It counts once something links it.',
  )

export function uncountedPanel(): Child {
  const positions = [...data.subjects.keys()].filter((position) => subject(position).uncounted)
  const row = (position: number) =>
    h('div.row.reason', link(position), h('span.muted', REASONS[subject(position).uncounted!]))
  return positions.length > 0 && panel('Not counted as specs', 'Nothing links these', list(positions, row, 10))
}
