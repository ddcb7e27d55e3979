// Recognises paths whose documents the team does not work by: outdated ones, vendored ones and samples. `init` takes no
// source from them.

/** A folder named by one of these words, as in `_archive`, `docs-old` or `archive-2024`, but not `backup-service`. */
const inFolder = (words: string): RegExp =>
  new RegExp(`(^|[/._ -])(${words})([-_. ](docs?|adrs?|specs?|decisions|rules|v?\\d[\\d.-]*))?_*/`, 'i')

const OUTDATED = inFolder(
  'archived?s?|quarantined?|attic|backups?|bak|old|legacy|deprecated|obsolete|superseded|trash|copy|versioned',
)
const VENDORED_OR_FIXTURE =
  /(^|\/)([._]*(vendor(ed)?|third[-_]party|fixtures?|testdata|quarantined?)_*|\.[^/]+\/skills)\//i
const SAMPLE = inFolder('examples?|samples?|templates?')

/** Whether a path holds vendored files or test data. */
export const isVendoredOrFixture = (path: string): boolean => VENDORED_OR_FIXTURE.test(path)

/** Whether a path is outdated, vendored or a sample. Pass a folder with a trailing slash. */
export const isSetAside = (path: string): boolean =>
  OUTDATED.test(path) || isVendoredOrFixture(path) || SAMPLE.test(path)
