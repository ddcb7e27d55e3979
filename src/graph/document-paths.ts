// Classifies files by their path alone: history, plans, manuals, tests, samples.

const inFolder = (names: string): RegExp => new RegExp(`(^|/)[._]?(${names})/`, 'i')
const matchesAny =
  (...patterns: RegExp[]) =>
  (file: string): boolean =>
    patterns.some((pattern) => pattern.test(file))

/** Changelogs, archives and other records of the past; also licences and vendored files. */
export const isPastPath = matchesAny(
  inFolder('archived?s?|deprecated|obsolete|superseded|quarantined?|attic|changesets?|changelogs?'),
  inFolder('releases|release[-_]notes|versioned_docs|licen[cs]es|vendor|third[-_]party'),
  /(^|\/)(change[-_]?log|release[-_]notes|licen[cs]e|copying|code[-_]of[-_]conduct)([-_.][^/]*)?\.\w+$/i,
  // Below the root these count only in capitals: `docs/history.md` may describe a feature of the product.
  /\/(CHANGES|HISTORY|NEWS|RELEASES|NOTICE|AUTHORS|CONTRIBUTORS)\.\w+$/,
  /^(changes|history|news|releases|notice|authors|contributors)\.\w+$/i,
)

/** Plans, tasks and other documents about future work; also templates and test data. */
export const isWorkPath = matchesAny(
  inFolder('plans?|planning|tasks|changes|proposals|drafts|handoffs?|blog|fixtures|testdata|templates?|issue_template'),
  /(^|[-_. /])(plan|tasks|todo|roadmap|handoff|checklist|template)([-_. ][^/]*)?\.\w+$/i,
)

/** Documents that were true at one moment: dated notes, RFCs, reports, migration guides and test snapshots. */
export const isDatedPath = matchesAny(
  inFolder(
    'rfcs?|post-?mortems?|meetings?|meeting[-_]notes|journal|_*snapshots_*|_*fixtures_*|v?\\d+\\.[\\dx]+(?:\\.\\d+)?',
  ),
  inFolder('completed|done|backlog|issues|wip|ideas|scratch'),
  inFolder('initiatives|epics|sprints|work[-_]?items|tickets|investigations|spikes|research|audits|reports|reviews'),
  /[-_.](old|orig|bak|backup|summary|analysis|audit|findings|improvements?|investigation|report|refactor)\.\w+$/i,
  // Spec Kit's notes on a feature, which lie beside its spec.
  /(^|\/)specs\/\d{3,}-[^/]+\/(?!spec\.md$)/,
  /(^|\/)rfc-[^/]*$/i,
  /(^|\/)(?<!(?:adrs?|decisions)\/)20\d\d-\d\d-\d\d/,
  /(^|\/)(migration|migrating|upgrade|upgrading|breaking[-_]changes)([-_./](guide|notes|from|to|v?\d)[^/]*)?\.\w+$/i,
)

/**
 * The documents that a person or an agent reads first: Markdown at the root, in a dot-folder, or an agent's own file.
 */
export const isStartingPath = matchesAny(
  /^[^/]+\.mdx?$/i,
  /^\.[^/]+\/.*\.md[cx]?$/i,
  /(^|\/)(agents|claude|gemini|skill)\.md$/i,
)

/** The usual places for documentation: the root, READMEs, an agent's files, and folders such as `docs/` or `specs/`. */
export const isManualPath = matchesAny(
  /^[^/]+$|^\.|\.mdx$/,
  /(^|\/)(readme|contributing|architecture|agents|claude|gemini|skill)[^/]*$/i,
  inFolder(
    'docs?(?:[-_]\\w+)?|\\w+[-_]docs?|documentation|(?:web)?site|content|pages|guides?|manual|(?:hand)?book|wiki',
  ),
  inFolder('specs?|specifications?|requirements|adrs?|decisions|architecture|runbooks|skills|rules'),
)

export const isTestPath = matchesAny(
  inFolder('tests?|_tests__|e2e(?:-tests)?|cypress|testdata|_*fixtures_*'),
  /[._](test|spec|unittest|test-d|e2e-spec)\.\w+$|\.(cy|e2e)\.[jt]sx?$/,
  /(^|\/)(test_[^/]*\.(py|rb|c|cpp)|(conftest|tests)\.py|tests\.rs)$|_tests\.(py|rs)$/,
  // `LoanTest.java`, and the folders `Loans.Tests/` and `androidTest/`.
  /[a-z\d](Tests?|IT)\.(java|kt|scala|groovy|cs|php|swift)$|[a-z.]Tests\/|(^|\/)src\/[a-z]+Test\//,
)

/**
 * Examples, templates and fixtures. They imitate a user's project, so a document that names such a file may mean the
 * user's.
 */
export const isSamplePath = matchesAny(
  inFolder('examples?|samples?|demos?|playgrounds?|templates?|_*fixtures_*|testdata|scaffold'),
)

/**
 * Paths that most projects have, such as `src/…` or `package.json`. A document that names one may mean the reader's.
 */
export const isCommonPath = matchesAny(
  /^src\/|^(index|main|app|types|utils|config|settings|package|tsconfig|readme|[\w-]+\.config|\.[\w.]+)(\.\w+)?$/i,
)
