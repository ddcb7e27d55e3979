// What a document names, and what `drift` finds out about it.
import type { Place, Position, TextEdit } from './diagnostic.ts'

/** The surest first: a link is dead or not, while an identifier may live on in a dependency. */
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
  /** Its sentence or heading tells of the past or of plans, so it does not claim that the thing exists. */
  isAside?: true
  /** Its sentence gives an example, or speaks of the reader's own files. It counts only by its full path. */
  isExample?: true
}

export interface DocumentMentions {
  mentions: Mention[]
  /** False if its title or status says that it is a plan or a record of the past, or a marker silences it. */
  isLiving: boolean
  /** The lines that a marker silences, or that stand under a heading about the past or plans. */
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
  /** Nothing if it has not been committed yet, or history does not tell. */
  removedIn?: Commit
  /** The files whose change made it wrong, as far as they are known. */
  causes: string[]
  /** The new place or name of the thing. */
  now?: string
  /** The edits that make the text true again. Only for what has moved. */
  edits?: TextEdit[]
  /** Set for an entry of the config's `links` whose file was deleted. */
  canBeDropped?: true
}

/** A value that a section states, and that a branch has changed in the code. */
export interface OutdatedValue extends Place {
  target: string
  /** As the section writes it. */
  text: string
  /** What the code had, and what it has in its place. */
  was: string
  now: string
  code: { file: string; line: number }
  /** The last line of its paragraph, table row or code block. */
  blockEnd: number
}
