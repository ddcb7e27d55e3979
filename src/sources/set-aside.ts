// Paths that hold documents, but not the ones that the team works by. `init` takes no source from them.

/** A folder named by one of these words, as in `_archive`, `docs-old` or `archive-2024`, but not `backup-service`. */
const inFolder = (words: string): RegExp =>
  new RegExp(`(^|[/._ -])(${words})([-_. ](docs?|adrs?|specs?|decisions|rules|v?\\d[\\d.-]*))?_*/`, 'i')

const OUTDATED = inFolder(
  'archived?s?|quarantined?|attic|backups?|bak|old|legacy|deprecated|obsolete|superseded|trash|copy|versioned',
)
const BORROWED = /(^|\/)([._]*(vendor(ed)?|third[-_]party|fixtures?|testdata|quarantined?)_*|\.[^/]+\/skills)\//i
const SAMPLE = inFolder('examples?|samples?|templates?')

/** Another project's files, or test data. */
export const isBorrowed = (path: string): boolean => BORROWED.test(path)

/** A folder's path ends in a slash. */
export const isSetAside = (path: string): boolean => OUTDATED.test(path) || isBorrowed(path) || SAMPLE.test(path)
