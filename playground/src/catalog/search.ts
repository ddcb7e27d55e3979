export interface Book {
  id: string
  title: string
  author: string
}

const fold = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()

// @spec SPEC-SEARCH#matching, SPEC-SEARCH#order
export function search(books: Book[], query: string): Book[] {
  const words = fold(query).trim().split(/\s+/)
  const found = books.filter(({ title, author }) => words.every((word) => fold(`${title} ${author}`).includes(word)))
  const startsWithQuery = ({ title }: Book) => Number(fold(title).startsWith(words.join(' ')))
  return found.sort((a, b) => startsWithQuery(b) - startsWithQuery(a))
}
