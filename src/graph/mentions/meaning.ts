/** What a mention means in one state of a project. */
export type Meaning =
  /** `path` is set if it names one file or folder. */
  | { is: 'present'; path?: string }
  /** The files alone show that it leads nowhere. With `anchor`, the file is there and lacks that heading. */
  | { is: 'dead'; path?: string; anchor?: string }
  /**
   * Nothing has that name. It may be an example, so it is wrong only if history shows that the thing was there: at one
   * of `paths`, or at a path that ends in `ending`.
   */
  | { is: 'absent'; paths: string[]; ending?: string }
  /** It is present if the code holds any of these words. */
  | { is: 'word'; spellings: string[] }
  /** It is not about this project's files, or about ones that a build makes. */
  | { is: 'foreign' }

export const FOREIGN: Meaning = { is: 'foreign' }
