// Removes a repository's own `@spec PATH` comments, and asks `suggest` to find them again.
// bench/score/README.md has the method and the figures.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { runScorer } from './arguments.js'
import { createCheckout, SOURCE_FILE, specOfDelta } from './checkout.js'
import { estimate, lettersOf, mean } from './figures.js'

const USAGE = 'node bench/score/suggest.js REPOSITORY [--rev REV] [--half] [--no-history]'
const OPTIONS = { half: { type: 'boolean' }, 'no-history': { type: 'boolean' } }
const LINK = /@spec\s+([\w.-]+\/[\w./-]*\w)(?:#([\w-]+))?/g

const toPlace = (document, section = '') => ({ document, section: `${document}#${lettersOf(section)}` })

/** The documents that a source file links, and the headings, where it names one that exists. */
function readLinks(root, text) {
  const links = { document: new Set(), section: new Set() }
  for (const [, path, anchor] of text.matchAll(LINK)) {
    const { document, section } = toPlace(specOfDelta(path).replace(/(\.md)?$/, '.md'), anchor)
    if (!existsSync(join(root, document))) continue
    links.document.add(document)
    const headings = readFileSync(join(root, document), 'utf8').match(/^#+ .*/gm) ?? []
    if (anchor && headings.some((heading) => lettersOf(heading) === lettersOf(anchor))) links.section.add(section)
  }
  return links
}

/** Removes each line that would give an answer away: a tag, a linked document's name, or the date that it is named by. */
function hideLinks(text, documents) {
  const names = documents.map((path) => (/[-\d]/.test(basename(path)) ? basename(path) : path).replace(/\.md$/, ''))
  const tells = (line) => /@(spec|date)\b/.test(line) || names.some((name) => line.includes(name))
  return text.replace(/^.*$/gm, (line) => (tells(line) ? (line.match(/\/\*+(?=\s)|\*\//g) ?? []).join(' ') : line))
}

/** Gives the links of the files that have lost theirs. With `keepsHalf`, every second linked file keeps them. */
function prepare({ root, git }, keepsHalf) {
  const files = git('ls-files', '--format=%(objectmode) %(path)')
    .split('\n')
    .flatMap((row) => (row.startsWith('100') && SOURCE_FILE.test(row) ? row.slice('100644 '.length) : []))
  const texts = new Map(files.map((file) => [file, readFileSync(join(root, file), 'utf8')]))
  const linked = files
    .map((file) => [file, readLinks(root, texts.get(file))])
    .filter(([, links]) => links.document.size)
  const documents = [...new Set(linked.flatMap(([, links]) => [...links.document]))]
  const kept = new Map(linked.filter((_, at) => keepsHalf && at % 2 === 1))
  for (const [file, text] of texts) if (!kept.has(file)) writeFileSync(join(root, file), hideLinks(text, documents))
  return new Map(linked.filter(([file]) => !kept.has(file)))
}

const surestHalf = (rows) => rows.toSorted((a, b) => b.score - a.score).slice(0, Math.ceil(rows.length / 2))
const shareFirst = (rows) => mean(rows.map(({ place }) => Number(place === 0)))

runScorer(USAGE, OPTIONS, (repository, options) => {
  const checkout = createCheckout(repository, options.rev)
  checkout.switchTo(checkout.commit)
  const answers = prepare(checkout, options.half)
  if (answers.size === 0) throw new Error('No source file has an @spec comment with the path of a document.')
  if (options['no-history']) rmSync(join(checkout.root, '.git'), { recursive: true })

  const { artifacts } = JSON.parse(checkout.contextia('find', '--json'))
  const pathOf = (target) => target.replace(/^[^#]+/, (id) => artifacts.find((one) => one.id === id)?.file ?? id)
  const suggest = (...flags) =>
    JSON.parse(checkout.contextia('suggest', '--json', ...flags))
      .suggestions.filter(({ file }) => answers.has(file))
      .map(({ file, target, score }) => ({ file, score, ...toPlace(...pathOf(target).split('#')) }))
  const listed = suggest()
  // A file with no suggestion is a miss.
  const rank = (level) =>
    [...answers].flatMap(([file, links]) => {
      const own = listed.filter((suggestion) => suggestion.file === file)
      const place = own.findIndex((suggestion) => links[level].has(suggestion[level]))
      return links[level].size > 0 ? { place, score: own[0]?.score ?? 0 } : []
    })
  const written = suggest('--write=config', '--dry-run')
  const isRight = ({ file, document }) => Number(answers.get(file).document.has(document))

  console.log(`${checkout.commit.slice(0, 8)}: ${answers.size} files, ${rank('section').length} with a section`)
  console.log(`Document first: ${estimate(rank('document'), shareFirst)}`)
  console.log(`Document among three: ${estimate(rank('document').map(({ place }) => Number(place >= 0)))}`)
  console.log(`Document first, surest half: ${estimate(rank('document'), (rows) => shareFirst(surestHalf(rows)))}`)
  console.log(`Section first: ${estimate(rank('section'), shareFirst)}`)
  console.log(`Right, of the ${written.length} that --write adds: ${estimate(written.map(isRight))}`)
})
