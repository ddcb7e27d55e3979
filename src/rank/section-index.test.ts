import fc from 'fast-check'
import { expect, test } from 'vitest'
import { buildSegment, keyTerms, openIndex } from './section-index.ts'

const WORDS = ['loan', 'fine', 'book', 'due', 'shelf', 'café']
const words = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 12 })
const toPassage = (terms, paths = []) => ({ span: [0, 1], name: '', size: 1, hasRule: false, terms, paths })
const passage = fc
  .tuple(words, fc.subarray(['a.ts', 'b.ts']))
  .map(([terms, paths]) => toPassage(terms.join(' '), paths))
const document = fc.record({ nameTerms: fc.subarray(WORDS), passages: fc.array(passage, { maxLength: 4 }) })

function scoresOf(index, term) {
  const { passages, scores } = index.frequencyOf(term) ? index.matchesOf(term) : { passages: [], scores: [] }
  expect([...scores]).toEqual([...scores].sort((a, b) => b - a))
  return Object.fromEntries([...passages].map((passage, at) => [passage, scores[at]]))
}

test('an index gives the same answers however its documents are parted into segments', () => {
  fc.assert(
    fc.property(fc.array(fc.array(document, { maxLength: 3 }), { maxLength: 5 }), (runs) => {
      const [parted, whole] = [openIndex(runs.map(buildSegment)), openIndex([buildSegment(runs.flat())])]
      expect(parted.passages).toEqual(whole.passages)
      expect(parted.mentionsOf('a.ts')).toEqual(whole.mentionsOf('a.ts'))
      for (const term of WORDS) {
        expect([parted.rarityOf(term), parted.namedWith(term)]).toEqual([whole.rarityOf(term), whole.namedWith(term)])
        const expected = Object.entries(scoresOf(whole, term)).map(([at, score]) => [at, expect.closeTo(score, 5)])
        expect(scoresOf(parted, term)).toEqual(Object.fromEntries(expected))
      }
    }),
  )
})

test('a text with very common terms keeps its rarest, and drops the commonest', () => {
  const frequencies = { rare: 1, common: 60_000, commoner: 70_000, commonest: 80_000 }
  const index = { frequencyOf: (term) => frequencies[term], rarityOf: (term) => 1 / frequencies[term] }
  const counts = new Map(Object.keys(frequencies).map((term) => [term, 1]))
  expect([...keyTerms(index, counts, 10).keys()]).toEqual(['rare', 'common', 'commoner'])
})
