// Finds a position in a source file where a comment is known to be safe, and its syntax. Any doubtful file is refused.
import { findComments } from '../../parse/comments.ts'
import { extensionOf, syntaxOf } from '../../parse/languages.ts'
import { parseScript } from '../../parse/script.ts'
import { EditRefusal } from '../../workspace/edits.ts'

type CommentForm = [open: string, close?: string]

const SLASHES: CommentForm = ['//']
/**
 * The languages that can be given a comment. `code` matches the start of their first line of code, which tells a
 * program from a template, from frontmatter, or from another format with the same extension. HTML, SQL and config files
 * are not listed: tools read their comments, send them to a browser, or keep a checksum of the file.
 */
const LANGUAGES: [extensions: RegExp, form: CommentForm, code: RegExp][] = [
  [/^[cm]?[jt]sx?$/, SLASHES, /^[\p{L}_$@(;!'"`[]/u],
  [/^(go|java|kts?)$/, SLASHES, /^[\p{L}_@]/u],
  [/^(rs|swift|cs|cc|cpp|cxx|hh|hpp|hxx)$/, SLASHES, /^[\p{L}_@#[]/u],
  // C89 has no `//`.
  [/^[ch]$/, ['/*', '*/'], /^[\p{L}_@#]/u],
  [/^php$/, SLASHES, /^[\p{L}_$#\\]/u],
  [/^(pyi?|rb|rake)$/, ['#'], /^[\p{L}_@$]/u],
  [/^(sh|bash|zsh)$/, ['#'], /^[\p{L}_.:[(/]/u],
  [/^(css|pcss|postcss)$/, ['/*', '*/'], /^[\p{L}@.#:*[]/u],
  [/^(scss|less)$/, SLASHES, /^[\p{L}@.#:*[$]/u],
  [/^(vue|svelte)$/, ['<!--', '-->'], /^<\p{L}/u],
  [/^astro$/, SLASHES, /^[\p{L}_$-]/u],
]

/** The line that opens a language's code. */
const OPENINGS: Partial<Record<string, RegExp>> = {
  php: /(?:#!.*\r?\n)?<\?php[ \t]*(?:declare\(.*\);[ \t]*)?\r?\n/iy,
  astro: /\s*---[ \t]*\r?\n/y,
}
const SHEBANG = /#!(?!\[).*(\r?\n|$)/y
const BLANK_LINES = /(?:[ \t\r]*\n)*/y
/** A notebook that is saved as a script, where a comment becomes part of a cell. */
const NOTEBOOK = /^(#|\/\/) (Databricks notebook source|jupyter:)/m

/** Directives such as `'use client'`, which must stay above a new comment. */
const DIRECTIVE = /(?:(['"])use [\w :-]+\1;?|@charset .*|declare\(.*\);)[ \t]*(?:\/\/.*)?(?=\r?\n|$)/iy
const LICENCE =
  /copyright|©|SPDX-|@licen[cs]e|@preserve|licen[cs]ed (under|to)|all rights reserved|(MIT|Apache|BSD|Public) Licen[cs]e|^\/\*!/i
/** Comments that are about the whole file, and mostly read by a tool. */
const PRAGMA = new RegExp(
  [
    String.raw`coding[:=]|-\*-|\bvim?:|frozen_string_literal|typed: |swift-tools-version|go:build|\+build `,
    String.raw`<reference |@ts-(no)?check|@(no)?flow\b|@jsx|@(jest|vitest)-environment|@format|@prettier`,
    String.raw`(eslint|stylelint)-disable(?!-)|eslint-env|(mypy|pyright|ruff|flake8|pylint): `,
    String.raw`^#(compdef|autoload|!)|^# type: ignore|^//!|^[ru]?("""|'{3})`,
  ].join('|'),
)
const ABOUT_NEXT_LINE =
  /-next-line|@ts-(ignore|expect-error)|(prettier|biome|deno-lint|svelte)-ignore|(istanbul|[cv]8) ignore|^\/\/go:(?!build)/
/** It documents the next declaration, even across a blank line. */
const DOC_COMMENT = /^\/(\*\*[^*]|\/\/(?! *<reference ))/
/** An import or include. A comment above such a line is about the file, not about that line. */
const IMPORT = /^(import|from|use|using|require|#\s*(include|pragma|ifndef))\b/
const GO_PACKAGE = /package \w+[ \t\r]*\n/y

/** A directive, a block comment, or line comments with no blank line between them. */
interface HeaderPart {
  /** Each comment's text. A directive has none. */
  comments: string[]
  isLineComment: boolean
  end: number
}

interface CommentPlace {
  /** The start of a line, or the end of the text. */
  offset: number
  form: CommentForm
}

/** Above the code, below the file's opening comment, and never between a comment and what it is about. */
export function findCommentPlace(file: string, saved: string): CommentPlace {
  const extension = extensionOf(file)
  const [, form, codeStart] = LANGUAGES.find(([extensions]) => extensions.test(extension)) ?? []
  const syntax = syntaxOf(extension)
  if (!form || !codeStart || !syntax) throw new EditRefusal('A comment is not known to be safe in this kind of file.')
  // The byte order mark is skipped and lone CRs are replaced. Adding `mark` gives an offset in the saved text.
  const mark = /^(?:\uFEFF|ï»¿)*/.exec(saved)![0].length
  const text = saved.slice(mark).replace(/\r(?!\n)/g, '\n')

  const start = lengthAt(text, OPENINGS[extension] ?? SHEBANG, 0)
  const header = readHeader(text, start, new Map(findComments(text, extension, syntax).map((one) => [one.from, one])))
  const code = skip(text, /\s*/y, header.at(-1)?.end ?? start)
  const isProgram =
    (start > 0 || !OPENINGS[extension]) &&
    codeStart.test(text.slice(code, code + 2)) &&
    !NOTEBOOK.test(text.slice(0, code)) &&
    (syntax !== 'script' || parseScript(text, extension) !== undefined)
  if (!isProgram) throw new EditRefusal('It does not read as plain code in its language.')

  // In Go, a comment right above `package` is the package's documentation, so the new one goes below that line.
  const afterPackage = extension === 'go' ? skip(text, GO_PACKAGE, code) : code
  if (header.length === 0) return { offset: mark + start, form }
  const last = header.findLastIndex((part) => mayBeFollowed(text, part, code))
  const opening = Math.max(
    0,
    header.findIndex(({ comments }) => comments.length > 0),
  )
  const end = afterPackage > code ? afterPackage : last >= opening && header[last]!.end
  if (!end) throw new EditRefusal('Its opening comment must stay first, and may belong to the code below it.')
  return { offset: mark + skip(text, BLANK_LINES, end), form }
}

const lengthAt = (text: string, form: RegExp, at: number): number => (
  (form.lastIndex = at),
  form.exec(text)?.[0].length ?? 0
)
const skip = (text: string, form: RegExp, at: number): number => at + lengthAt(text, form, at)

/** The comments and directives above a file's first line of code. `comments` are by their offsets. */
function readHeader(text: string, start: number, comments: Map<number, { end: number; to: number }>): HeaderPart[] {
  const parts: HeaderPart[] = []
  for (let at = start; ;) {
    const from = skip(text, /\s*/y, at)
    const comment = comments.get(from)
    const end = comment?.to ?? skip(text, DIRECTIVE, from)
    if (end === from) return parts
    const isLineComment = comment !== undefined && comment.end === comment.to
    const continues = isLineComment && parts.at(-1)?.isLineComment && !/\n[^]*\n/.test(text.slice(at, from))
    const part = continues ? parts.pop()! : { comments: [] }
    parts.push({ comments: comment ? [...part.comments, text.slice(from, end)] : [], isLineComment, end })
    at = end
  }
}

/**
 * Whether a new comment can go below this part without separating it from what it documents. `code` is the offset of
 * the first line of code.
 */
function mayBeFollowed(text: string, { comments, isLineComment, end }: HeaderPart, code: number): boolean {
  const lineBreaks = text.slice(end, skip(text, BLANK_LINES, end)).split('\n').length - 1
  if (lineBreaks === 0 || comments.some((comment) => ABOUT_NEXT_LINE.test(comment))) return false
  if (comments.length === 0) return true
  const isBeforeCode = skip(text, /\s*/y, end) === code
  const isLicence = comments.some((comment) => LICENCE.test(comment))
  if (isBeforeCode && (isLicence || !isLineComment) && IMPORT.test(text.slice(code, code + 20))) return true
  if (isBeforeCode && DOC_COMMENT.test(comments.at(-1)!)) return isLicence && lineBreaks > 1
  return lineBreaks > 1 || comments.every((comment) => PRAGMA.test(comment) || LICENCE.test(comment))
}
