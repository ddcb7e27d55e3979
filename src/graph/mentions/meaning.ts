/** What a mention refers to, in one version of a project's files. */
export type Meaning =
  /** `path` is set if it names one file or folder. */
  | { is: 'present'; path?: string }
  /** The files alone show that it leads nowhere. With `anchor`, the file exists but lacks that heading. */
  | { is: 'dead'; path?: string; anchor?: string }
  /**
   * Nothing has that name. It may be an example, so it is reported only if git history shows that the thing once
   * existed: at one of `paths`, or at a path that ends in `ending`.
   */
  | { is: 'absent'; paths: string[]; ending?: string }
  /** It is present if the code holds any of these words. */
  | { is: 'word'; spellings: string[] }
  /**
   * It cannot be checked against the project's files: a URL, another package, a placeholder, or a path that is outside
   * the project or ignored.
   */
  | { is: 'uncheckable' }

export const UNCHECKABLE: Meaning = { is: 'uncheckable' }
