// Finds outdated values: a section still states a value that the branch has changed in the code. It is reported only if
// the section has the old value, is about that code, and has not been edited by the branch.
import posix from 'node:path/posix'
import { isSamplePath, isTestPath } from '../../graph/document-paths.ts'
import { withoutLayout } from '../../graph/fingerprints.ts'
import { targetName } from '../../graph/graph.ts'
import { type Artifact, isMarkdown, type Span } from '../../model/artifact.ts'
import { lazy, memoize } from '../../model/maps.ts'
import type { OutdatedValue } from '../../model/mention.ts'
import { contains } from '../../model/spans.ts'
import { type ChangedValue, findChangedValues, holdsValue, withoutComments } from '../../parse/changed-values.ts'
import { decode } from '../../parse/encoding.ts'
import { escapeRegExp, extensionOf, syntaxOf } from '../../parse/languages.ts'
import { isAsideText, isCalledFormer, sentenceAround } from '../../parse/mentions/asides.ts'
import { listTextBlocks, type TextBlock } from '../../parse/mentions/text-blocks.ts'
import { isCodeName } from '../../parse/mentions/words.ts'
import { matchValue, wordsOf } from '../../parse/stated-values.ts'
import type { BranchPast } from '../../workspace/past.ts'
import { splitParts } from '../comparison/parts.ts'
import { outlineOf } from '../places.ts'
import type { Inquiry } from './inquiry.ts'

interface ValueChange extends ChangedValue {
  file: string
  /** The name of the innermost declaration around it. */
  declaration: string | undefined
  /** The annotations on the declarations around it, and the other links of its file. */
  links: { file: string; span: Span; isOnDeclaration: boolean }[]
}

const NOT_WRITTEN_BY_HAND = /[.-]lock\.\w+$|\.(min|gen|generated|pb)\.\w+$/
/** A longer string is taken for prose or data, and not for a value that a document would state. A guess. */
const MAX_STRING_LENGTH = 100

export function findOutdatedValues(inquiry: Inquiry, past: BranchPast): OutdatedValue[] {
  const { project, tree, documents } = inquiry
  const oldNames = new Map(Array.from(past.moves, ([from, to]) => [to, from]))
  const textBefore = (file: string) => {
    const bytes = past.contents.get(oldNames.get(file) ?? file)
    return bytes ? decode(bytes) : undefined
  }
  const changes = [...past.changed].flatMap((file) => listChanges(inquiry, file, () => textBefore(file)))
  if (changes.length === 0) return []

  const artifacts = new Map(project.graph.artifacts.map((artifact) => [artifact.file, artifact]))
  const found = documents.flatMap((file) => {
    const text = tree.readText(file) ?? ''
    // A cheap test first, which avoids parsing most documents.
    const related = changes.filter(
      (change) =>
        (change.links.some((link) => link.file === file) || namesOf(change).some((name) => text.includes(name))) &&
        text.search(matchValue(change.kind, change.old)) >= 0,
    )
    if (related.length === 0) return []
    const earlier = past.changed.has(file) ? withoutLayout(textBefore(file) ?? '') : undefined
    return findInDocument(inquiry, artifacts.get(file) ?? tree.readDocument(file), related, earlier)
  })
  return [...new Map(found.map((one) => [`${one.file} ${one.line} ${one.column}`, one])).values()]
}

/** The names by which a document may refer to the changed code: its file, its declaration and its key. */
const namesOf = ({ file, declaration, names, isAssigned }: ValueChange): string[] =>
  [posix.basename(file), declaration ?? [], isAssigned ? names[0]! : []].flat()

function listChanges({ project, tree }: Inquiry, file: string, readBefore: () => string | undefined): ValueChange[] {
  const { graph, config } = project
  const extension = extensionOf(file)
  const syntax = syntaxOf(extension, config.commentSyntax)
  const isSource = (syntax !== undefined || extension === 'json') && !isMarkdown(file) && graph.documents.has(file)
  if (!isSource || isTestPath(file) || isSamplePath(file) || NOT_WRITTEN_BY_HAND.test(file)) return []
  const [before, after] = [readBefore(), tree.readText(file)].map((text) =>
    withoutComments(text ?? '', extension, syntax),
  ) as [string[], string[]]
  const outline = lazy(() => outlineOf(project, file))

  return findChangedValues(before, after).flatMap((value): ValueChange | [] => {
    const { kind, old, line } = value
    const isCommon = kind === 'number' || kind === 'boolean'
    if (!isCommon && (old.length < 2 || old.length > MAX_STRING_LENGTH || holdsValue(after, old))) return []
    const around = (outline()?.declarations ?? []).filter(({ span }) => contains(span, [line, line + 1]))
    // The old number may only have moved to a constant or to the next line.
    const scope = value.isAssigned ? undefined : around.at(-1)?.span
    if (kind === 'number' && scope && holdsValue(after.slice(...scope), old)) return []

    const cited = project.citationsIn(file)
    const ofAnnotations = [...graph.annotationsIn(file), ...cited].flatMap(({ to, section, annotation }) => {
      const subject = annotation.inConfig ? 'file' : outline()?.subjectAt(annotation.line - 1)
      const isOnDeclaration = around.some((declaration) => declaration === subject)
      return { file: to.file, span: section?.span ?? ALL, isOnDeclaration: isOnDeclaration && section !== undefined }
    })
    const ofPaths = graph.scopes
      .matchesFor(file)
      .map(({ to }) => ({ file: to.file, span: ALL, isOnDeclaration: false }))
    return {
      ...value,
      file,
      declaration: around.findLast(({ name }) => name)?.name,
      links: [...ofAnnotations, ...ofPaths],
    }
  })
}

const ALL: Span = [0, Infinity]

/**
 * `earlier` is the document's text where the branch began, after `withoutLayout`. Undefined if the branch has not
 * changed it.
 */
function findInDocument(
  inquiry: Inquiry,
  document: Artifact,
  changes: ValueChange[],
  earlier: string | undefined,
): OutdatedValue[] {
  const { file, body, bodyLine } = document
  const { mentions, quietLines } = inquiry.tree.mentionsOf(file)
  const blocks = listTextBlocks(body, bodyLine)
  const bodyLines = body.split('\n')
  return splitParts(document).flatMap(({ section, span }) => {
    const text = bodyLines.slice(...span).join('\n')
    if (earlier !== undefined && !earlier.includes(withoutLayout(text))) return []
    const isHere = ({ line }: { line: number }) => contains(span, [line - bodyLine, line - bodyLine + 1])
    const namesFile = memoize((code: string) =>
      mentions.filter(isHere).some((mention) => {
        const meaning = /link|path/.test(mention.kind) && inquiry.resolver.resolve(mention, file)
        return meaning && meaning.is === 'present' && meaning.path === code
      }),
    )
    return blocks.filter(isHere).flatMap((block) =>
      changes.flatMap((change) =>
        [...block.text.matchAll(matchValue(change.kind, change.old))].flatMap(
          ({ 0: stated, index }): OutdatedValue | [] => {
            const above = block.text.slice(0, index).split('\n')
            const line = block.line + above.length - 1
            if (quietLines.some(([first, last]) => first <= line && line <= last)) return []
            const links = change.links.filter(
              (link) => link.file === file && contains(link.span, [line - bodyLine, line - bodyLine + 1]),
            )
            const tie = links.some(({ isOnDeclaration }) => isOnDeclaration)
              ? 'declaration'
              : links.length > 0 || namesFile(change.file) || holdsName(text, change.declaration)
                ? 'file'
                : 'none'
            if (!isAboutChange(change, block, index, tie)) return []
            return {
              ...{ target: targetName({ to: document, section }), file, line, column: above.at(-1)!.length + 1 },
              ...{
                text: stated,
                was: change.old,
                now: change.now,
                code: { file: change.file, line: change.line + 1 },
                blockEnd: block.lastLine,
              },
            }
          },
        ),
      ),
    )
  })
}

const isDistinctive = (name: string): boolean => isCodeName(name) || name.startsWith('--')

/** Whether the text contains the name. A name that could be an ordinary word counts only inside a code span. */
const holdsName = (text: string, name: string | undefined): boolean =>
  name !== undefined &&
  new RegExp(
    isDistinctive(name) ? `(?<![\\w-])${escapeRegExp(name)}(?![\\w-])` : `[\`.]${escapeRegExp(name)}(\\(\\))?\``,
  ).test(text)

/**
 * Whether the value at offset `at` is the one that changed, and not a coincidence. `tie` says how closely the section
 * is linked to the code: to the changed declaration, to its file, or not at all.
 */
function isAboutChange(
  change: ValueChange,
  block: TextBlock,
  at: number,
  tie: 'declaration' | 'file' | 'none',
): boolean {
  const { kind, old, now, names, isAssigned, declaration = '' } = change
  // A value in a code block is part of an example, and claims nothing about the code.
  if (block.language !== undefined) return false
  const sentence = sentenceAround(block.text, at, false)
  if (isAsideText(sentence) || isCalledFormer(block.text, at) || block.text.search(matchValue(kind, now)) >= 0)
    return false

  const key = isAssigned ? names[0] : undefined
  const namesKey = holdsName(`${block.text} ${block.headings.at(-1)}`, key) && (tie !== 'none' || isDistinctive(key!))
  if (namesKey || tie === 'none' || kind === 'boolean') return namesKey
  const ownWords = new Set(wordsOf([...names, declaration].join(' ')))
  const sharesWord = wordsOf(sentence).some((word) => ownWords.has(word))
  if (kind === 'number') return tie === 'declaration' ? Number(old) > 2 || sharesWord : Number(old) > 2 && sharesWord
  return kind === 'string' || tie === 'declaration'
}
