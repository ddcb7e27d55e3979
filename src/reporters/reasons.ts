import type { Choice, LiveReason } from '../bundle/types.ts'

const REASONS: Record<LiveReason, (via: string[]) => string> = {
  link: (via) => `linked from ${via.join(' → ')}`,
  path: ([glob]) => `its paths hold ${glob}`,
  annotation: () => 'named by an annotation',
  mention: () => 'an implicit link',
  always: () => 'always included',
  place: () => 'holds the place asked about',
  search: () => 'found by search',
  task: ([task]) => (task ? `belongs to ${task}` : 'the task itself'),
}

/** Why an item is in a bundle, for a person. */
export const describeReason = ({ reason, via, note }: Choice): string =>
  REASONS[reason](via) + (note ? ` (${note})` : '')
