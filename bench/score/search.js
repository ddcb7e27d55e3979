// Just before a commit, given its message and its source files, does `context --query` print the sections that the
// commit goes on to change? bench/score/README.md has the method and the figures.
import { encode } from 'gpt-tokenizer/encoding/o200k_base'
import { runScorer } from './arguments.js'
import { findChanges } from './changes.js'
import { createCheckout } from './checkout.js'
import { estimate, lettersOf, mean } from './figures.js'

const USAGE = 'node bench/score/search.js REPOSITORY [--rev REV] [--docs FOLDER] [--words-only]'
const OPTIONS = { docs: { type: 'string' }, 'words-only': { type: 'boolean' } }
const BUDGETS = [2000, 4000]
const MAX_COMMITS = 60
/** How much of a section's text must be printed for it to count. */
const MIN_PRINTED = 0.9

const OPENSPEC = { folder: 'openspec/specs', heading: /^### Requirement/ }

const countTokens = (text) => encode(text, { disallowedSpecial: new Set() }).length

function isPrinted({ lines }, letters) {
  const printed = lines.filter((line) => letters.includes(line))
  return letters.includes(lines[0]) && printed.join('').length >= MIN_PRINTED * lines.join('').length
}

/** What a perfect ranking would score, if it printed nothing but the right sections. */
function shareThatFits(sections, budget) {
  const sizes = sections.map(({ text }) => countTokens(text)).sort((a, b) => a - b)
  let total = 0
  return sizes.filter((size) => (total += size) <= budget).length / sizes.length
}

runScorer(USAGE, OPTIONS, (repository, { rev, docs, 'words-only': isWordsOnly }) => {
  const checkout = createCheckout(repository, rev)
  const { folder, heading } = docs ? { folder: docs.replace(/\/$/, ''), heading: /^###? / } : OPENSPEC
  const all = findChanges(checkout, folder, heading)
  if (all.length === 0) throw new Error(`No commit changed both code and a section in ${folder}/.`)
  const length = Math.min(MAX_COMMITS, all.length)
  const changes = Array.from({ length }, (_, at) => all[Math.floor((at * all.length) / length)])

  const rows = changes.flatMap(({ parent, request, files, sections }) => {
    checkout.switchTo(parent)
    return BUDGETS.map((budget) => {
      const text = checkout.contextia(
        'context',
        `--query=${request}`,
        `--budget=${budget}`,
        ...(isWordsOnly ? [] : files),
      )
      const letters = lettersOf(text)
      const share = sections.filter((section) => isPrinted(section, letters)).length / sections.length
      return { budget, share, ceiling: shareThatFits(sections, budget), isOver: countTokens(text) > budget }
    })
  })

  console.log(`${checkout.commit.slice(0, 8)}: ${length} of ${all.length} commits`)
  for (const budget of BUDGETS) {
    const own = rows.filter((row) => row.budget === budget)
    const over = own.filter(({ isOver }) => isOver).length
    const [share, ceiling] = [estimate(own.map((row) => row.share)), mean(own.map((row) => row.ceiling)).toFixed(2)]
    console.log(`Within ${budget} tokens: ${share}, of a possible ${ceiling}; ${over} over budget`)
  }
})
