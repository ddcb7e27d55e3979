// What the resolver of mentions may ask about a project's files.
import type { Artifact } from '../../model/artifact.ts'
import type { DocumentMentions } from '../../model/mention.ts'

export interface Tree {
  /** Sorted. */
  files: string[]
  /** A project file, or a folder that holds one. */
  has(path: string): boolean
  /**
   * Whether a path that is not a project file may still be valid: git ignores it, it is in a submodule, or it is on
   * disk.
   */
  isLeftOut(path: string): boolean
  /** Whether a project file is reached through a symlink, and so is there under another name too. */
  isSymlinked(file: string): boolean
  readText(file: string): string | undefined
  /** A Markdown file with its outline. */
  readDocument(file: string): Artifact
  mentionsOf(file: string): DocumentMentions
  /** The root as seen from the top of its repository. It is empty, or ends in `/`. */
  prefix(): string
}
