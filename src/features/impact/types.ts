// What `impact --format json` prints. Lines count from 1.
import type { Tag } from '../../model/annotation.ts'
import type { Findings } from '../drift/known.ts'

export interface Impact {
  base: { ref: string; commit: string }
  /** What the branch has made wrong in documents. The JSON holds it in its public form. */
  drift: Findings
  orphaned: Orphan[]
  untested: Untested[]
  sections: ChangedSection[]
  code: ChangedFile[]
  links: { added: ChangedLink[]; removed: ChangedLink[]; broken: ChangedLink[] }
  lost: { file: string; artifacts: string[] }[]
  unreviewed: string[]
  /** What could not be compared, and why. */
  notes: string[]
}

/** A document or section whose last code the branch has taken away, and which it has not edited. */
export interface Orphan {
  target: string
  file: string
  line: number
  /** The files that had linked it. */
  code: string[]
}

/** A document or section whose last test the branch has deleted, skipped or unlinked. */
export interface Untested extends Omit<Orphan, 'code'> {
  /** The files that had tested it. */
  tests: string[]
}

export interface ChangedSection {
  /** An artifact's ID alone stands for its opening text, or for all of one that was added or removed. */
  target: string
  /** The target that it was, if its heading was renamed. */
  was?: string
  change: 'added' | 'changed' | 'removed'
  file: string
  line: number
  /** Each line starts with `+`, `-` or a space. `@@` stands for unchanged lines that are left out. */
  diff: string[]
  /** What the branch has not touched comes first. */
  code: LinkingCode[]
  /** The globs by which its artifact governs files. */
  paths: string[]
}

export interface LinkingCode {
  file: string
  line: number
  tag: Tag
  symbol: string | null
  /** What it links: the section, a part of it, or something around it. */
  target: string
  /** What the branch has changed: nothing in the file, only other parts of it, or what the comment is about. */
  touched: 'nothing' | 'file' | 'code'
}

export interface ChangedFile {
  file: string
  was?: string
  change: 'added' | 'changed' | 'removed'
  /** What governs all of the file: its header's comments, the config's links and `paths`. */
  targets: string[]
  pieces: ChangedPiece[]
}

/** A declaration, with what is annotated on it and around it. */
export interface ChangedPiece {
  symbol: string | null
  /** That of its first link; for a removed one, before. */
  line: number
  change: 'changed' | 'removed'
  targets: string[]
}

export interface ChangedLink {
  file: string
  /** For a removed link, its line before. */
  line: number
  target: string
  symbol: string | null
}
