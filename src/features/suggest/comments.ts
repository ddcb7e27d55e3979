// Writes links into a source file, as comments.
import { normalizeText } from '../../parse/encoding.ts'
import { spliceText } from '../../parse/text-edits.ts'
import { tagFor } from '../../rank/document-weights.ts'
import { EditRefusal, type FileChange, lineEndOf, planChange } from '../../workspace/writing/edits.ts'
import type { Project } from '../../workspace/project.ts'
import { findCommentPlace } from './comment-place.ts'
import type { Suggestion } from './suggest.ts'
import type { FindReason } from './untouchable.ts'

/** A target is one word of a comment, so what would end the word or the comment is percent-encoded. */
export function encodeTarget({ target, artifact }: Suggestion): string {
  const encode = (character: string) =>
    `%${Buffer.from(character)
      .toString('hex')
      .replace(/\B(?=(..)+$)/g, '%')}`
  const isWord = !/[\s,*>#\p{Cc}]|[^/]\(/u.test(artifact.id)
  return (
    (isWord ? artifact.id : artifact.file.replace(/[\s,*>#()%\p{Cc}]/gu, encode)) + target.slice(artifact.id.length)
  )
}

/** Throws an `EditRefusal` if the file must be left alone. */
export function planComments(
  project: Project,
  file: string,
  suggestions: Suggestion[],
  findReason: FindReason,
): FileChange {
  const { config, scanner, graph, layout } = project
  const actual = layout.actual.get(file) ?? file
  if (actual.normalize() !== file) throw new EditRefusal('It is a symlink.')

  return planChange(project.root, actual, (text) => {
    if (text === undefined) throw new EditRefusal('It is no longer there.')
    const reason = findReason(file, text)
    if (reason) throw new EditRefusal(reason)
    const { offset, form } = findCommentPlace(file, text)
    if (!project.isScanned(file)) throw new EditRefusal('It lies outside project.source_paths.')

    const eol = lineEndOf(text)
    const [open, ...close] = form
    const isTest = project.tests.isTestFile(file)
    const links = suggestions.map(
      (one) => `${config.prefix}${isTest ? 'test' : tagFor(one.artifact.type)} ${encodeTarget(one)}`,
    )
    const lead = /(^(\uFEFF|ï»¿)*|[\r\n])$/.test(text.slice(0, offset)) ? '' : eol
    const comments = lead + links.map((link) => [open, link, ...close].join(' ') + eol).join('')
    const insert = (added: string) => spliceText(text, offset, offset, added)

    const annotations = scanner.scan(file, normalizeText(insert(comments)))
    const written = suggestions.map(({ artifact }) =>
      annotations.find(({ target }) => {
        const found = graph.resolve(target, file)
        return found.kind === 'artifact' && found.artifact.file === artifact.file && !found.missing
      }),
    )
    if (written.includes(undefined)) throw new EditRefusal('A comment at its top would not be read as a link.')
    // The link is about the whole file. Without a blank line it would belong to the first declaration, or join Go's
    // package comment.
    const needsGap = isTest || written.some((annotation) => annotation!.symbol) || file.endsWith('.go')
    return insert(needsGap ? comments + eol : comments)
  })
}
