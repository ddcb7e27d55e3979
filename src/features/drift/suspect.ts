import { placeIn } from '../../model/diagnostic.ts'
import type { DeadMention, Mention } from '../../model/mention.ts'
import type { Removal } from '../../workspace/git/removals.ts'
import type { RemovedPath } from './history.ts'

/** A possible finding, with the conditions that it must still meet to be reported. */
export interface Suspect extends DeadMention {
  /**
   * It counts only if the document already named the thing before this step. A later mention is deliberate, or an
   * example.
   */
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

export const fromRemoved = (removed: RemovedPath): Pick<Suspect, 'message' | 'now' | 'removedIn' | 'causes'> => ({
  ...{ message: describeRemoved(removed), now: removed.now },
  ...{ removedIn: removed.removal.commit, causes: removed.files },
})
