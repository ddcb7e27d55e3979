// What a document names, and what `drift` finds out about it.
import type { Place, Position, TextEdit } from './diagnostic.ts'

/**
 * Ordered from the most to the least certain: a link is either dead or not, while an identifier that has left the
 * project may still exist in a dependency.
 */
export const MENTION_KINDS = ['link', 'path', 'import', 'command', 'identifier'] as const
export type MentionKind = (typeof MENTION_KINDS)[number]

/** Something that a Markdown file names. Lines count from the top of the file. */
export interface Mention extends Position {
  kind: MentionKind
  /** As it is written: a link's address, a path, a script's name, a module or a name that is imported from one. */
  text: string
  /** For a command, the kind of file that defines it. For an imported name, its module. */
  owner?: string
  /** For a link whose text repeats its path: that text, and its place. */
  label?: Position & { text: string }
  /** The last line of its paragraph, table row or code block. */
  blockEnd: number
  isInCodeBlock?: true
  /** For a command: it is run in another folder, by `cd` or by a flag such as `--filter`. */
  isElsewhere?: true
  /** Its sentence or heading is about the past or about plans, so it does not claim that the thing exists now. */
  isAside?: true
  /** Its sentence gives an example, or is about the reader's own files. Such a path counts only if written in full. */
  isExample?: true
}

export interface DocumentMentions {
  mentions: Mention[]
  /**
   * Whether the document describes the project as it is now. False if its title or status makes it a plan or a record
   * of the past, or if an ignore marker covers the whole file.
   */
  isLiving: boolean
  /** The lines that `drift` skips: those under an ignore marker, or under a heading about the past or plans. */
  quietLines: [first: number, last: number][]
}

export interface Commit {
  id: string
  /** As `YYYY-MM-DD`. */
  date: string
  subject: string
}

/** A mention of something that no longer exists. */
export interface DeadMention extends Place, Pick<Mention, 'kind' | 'text'> {
  /** Says what is gone, as in `src/a.ts no longer exists`. */
  message: string
  /** The commit that removed it. Unset if the removal is not committed yet, or if git history does not show it. */
  removedIn?: Commit
  /** The files whose change made it wrong, as far as they are known. */
  causes: string[]
  /** The new place or name of the thing. */
  now?: string
  /** The edits that make the text true again. Only for what has moved. */
  edits?: TextEdit[]
  /** Set for an entry of the config's `links` whose file was deleted: the fix is to remove the entry. */
  canBeDropped?: true
}

/** A value that a section states, and that a branch has changed in the code. */
export interface OutdatedValue extends Place {
  target: string
  /** As the section writes it. */
  text: string
  /** The value in the code before the branch, and now. */
  was: string
  now: string
  code: { file: string; line: number }
  /** The last line of its paragraph, table row or code block. */
  blockEnd: number
}
