import { expect, test } from 'vitest'
import { search } from '../src/catalog/search.ts'
import { BOOKS } from '../src/sample/books.ts'

const titles = (query: string) => search(BOOKS, query).map(({ title }) => title)

// @test SPEC-SEARCH#matching
test('every word must match, whatever its case and accents', () => {
  expect(titles('BRONTE jane')).toEqual(['Jane Eyre'])
  expect(titles('bronte hugo')).toEqual([])
  expect(titles('')).toHaveLength(BOOKS.length)
})

// @test SPEC-SEARCH#order
test('a title that starts with the query comes first', () => {
  expect(titles('mi')).toEqual(['Middlemarch', 'Les Misérables'])
  expect(titles('m')).toEqual(['Middlemarch', 'Moby-Dick', 'Frankenstein', 'Les Misérables'])
})
