// Replays a repository's commits through `drift --since`, each against its parent, and prints one JSON object.
//
// `findings` is what the commits made wrong as they were. Whether each is real is for a reader to judge.
// `mended` is about the commits that edited code and existing lines of documents together. Their code is replayed alone,
// and a commit counts as named if a finding lies in a section that its authors edited.
import { runScorer } from './arguments.js'
import { createCheckout, SOURCE_FILE } from './checkout.js'

const USAGE = 'node bench/score/drift.js REPOSITORY [--rev COMMIT] [--commits N]'
const ALL_BUT_MEDIA = [
  '/*',
  ...'png jpg jpeg gif webp mp4 mov pdf zip'.split(' ').map((extension) => `!*.${extension}`),
]
const DOCUMENT = /(?<!changelog)\.mdx?$/i

function findSince({ contextia }, parent) {
  let output
  try {
    output = contextia('drift', '--since', parent, '--json')
  } catch (error) {
    if (error.status !== 1) throw error
    output = error.stdout
  }
  const { mentions, outdated } = JSON.parse(output)
  const values = outdated.map(({ text, now, code, ...at }) => ({
    ...at,
    kind: 'value',
    message: `${text} is now ${now} in ${code.file}:${code.line}`,
  }))
  return [...mentions, ...values].map(({ file, line, kind, message }) => ({ file, line, kind, message }))
}

/** The sections in which a commit replaced or removed lines, each as its first and last line before the commit. */
function listEditedSections({ git }, parent, commit, file) {
  const lines = git('show', `${parent}:${file}`).split('\n')
  const starts = [1, ...lines.flatMap((line, index) => (/^#+ /.test(line) ? index + 1 : [])), lines.length + 1]
  const hunks = [...git('diff', '--unified=0', parent, commit, '--', file).matchAll(/^@@ -(\d+)(?:,(\d+))?/gm)]
  const edited = hunks.flatMap(([, first, count = 1]) =>
    Array.from({ length: count }, (_, offset) => Number(first) + offset),
  )
  return starts
    .slice(0, -1)
    .map((first, index) => ({ file, first, last: starts[index + 1] - 1 }))
    .filter(({ first, last }) => edited.some((line) => first <= line && line <= last))
}

runScorer(USAGE, { commits: { type: 'string', default: '100' } }, (repository, { rev, commits }) => {
  const checkout = createCheckout(repository, rev, ALL_BUT_MEDIA)
  const { git } = checkout
  const log = git(
    'log',
    '--first-parent',
    '--min-parents=1',
    `--max-count=${commits}`,
    '--format=%H %P',
    checkout.commit,
  )
  const steps = log.trim().split('\n').reverse()
  const findings = {}
  const mended = { commits: 0, named: 0, sections: 0, sectionsNamed: 0 }

  for (const [commit, parent] of steps.map((line) => line.split(' '))) {
    git('checkout', '--force', '--detach', commit)
    const found = findSince(checkout, parent)
    if (found.length > 0) findings[commit.slice(0, 8)] = found

    const listChanged = (filter) =>
      git('diff', '--name-only', '-z', '--no-renames', `--diff-filter=${filter}`, parent, commit).split('\0')
    const documents = listChanged('M').filter((file) => DOCUMENT.test(file))
    const sections = documents.flatMap((file) => listEditedSections(checkout, parent, commit, file))
    if (sections.length === 0 || !listChanged('MD').some((file) => SOURCE_FILE.test(file))) continue
    git('checkout', parent, '--', ...documents)
    const alone = findSince(checkout, parent)
    const named = sections.filter(({ file, first, last }) =>
      alone.some((one) => one.file === file && first <= one.line && one.line <= last),
    )
    mended.commits++
    mended.named += Number(named.length > 0)
    mended.sections += sections.length
    mended.sectionsNamed += named.length
  }
  const commitsWithFindings = Object.keys(findings).length
  console.log(
    JSON.stringify({ commit: checkout.commit, commits: steps.length, commitsWithFindings, mended, findings }, null, 2),
  )
})
