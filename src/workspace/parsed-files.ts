// The parse stage for single files: read, and parse unless the cache has seen the same content.
import type { Annotation } from '../model/annotation.ts'
import { type Config, CONFIG_FILE, defaultConfig } from '../model/config.ts'
import { type Diagnostic, placeIn } from '../model/diagnostic.ts'
import { digest } from '../model/digest.ts'
import { ContextiaError } from '../model/error.ts'
import { LIMITS } from '../model/limits.ts'
import { getOrCreate, type Store } from '../model/maps.ts'
import type { Scanner } from '../parse/annotations.ts'
import type { Parsed } from '../parse/artifact.ts'
import { skippedFile, tooLarge, unreadableFile } from '../parse/diagnostics.ts'
import { extensionOf } from '../parse/languages.ts'
import { parseConfig } from './config.ts'
import { type Reader, type ReadRequest, readSetting } from './reader.ts'
import { hasUndecodableName, skippedForName } from './walk.ts'

/** What parsing needs: a reader of files, and a cache of results that is keyed by content. */
export interface Parsing {
  read: Reader
  cache: Store<string, unknown>
}

export const cached = <T>({ cache }: Parsing, key: string, parse: () => T): T =>
  getOrCreate(cache, digest(key), parse) as T

export function readConfig(parsing: Parsing): { config: Config; diagnostics: Diagnostic[] } {
  const found = readSetting(parsing.read, CONFIG_FILE, (text) =>
    cached(parsing, `config ${text}`, () => parseConfig(text)),
  )
  const misnamed = CONFIG_FILE.replace(/yaml$/, 'yml')
  if (!found && readSetting(parsing.read, misnamed, () => true)) {
    throw new ContextiaError(`Rename this file to ${CONFIG_FILE}, or it has no effect.`, placeIn(misnamed))
  }
  return found ?? { config: defaultConfig(), diagnostics: [] }
}

/** A project file's name, and in `actual` the path on disk that it is read from. */
export interface LocatedFile {
  file: string
  actual: string
}

export interface ParsedFile extends Parsed {
  digest: string
}

export const digestMarkdown = (file: string, purpose: string, text: string): string =>
  digest(`${purpose} ${file} ${text}`)

/**
 * Reads and parses one Markdown file. `purpose` is part of the cache key, so it must cover all that `parse` depends on
 * besides the file's name and text.
 */
export function readMarkdown(
  parsing: Parsing,
  { file, actual }: LocatedFile,
  purpose: string,
  parse: (text: string) => Parsed,
): ParsedFile {
  const failed = (...diagnostics: Diagnostic[]): ParsedFile => ({ diagnostics, digest: '' })
  const request = { file: actual, purpose: `${purpose} ${file}`, maxBytes: LIMITS.artifactBytes }
  const result = parsing.read(request, (text): ParsedFile => {
    if (text === undefined) return failed(unreadableFile(file, 'it is not text'))
    const key = digestMarkdown(file, purpose, text)
    // The body is the end of the text, so the cache need only hold its length, unless the parser has changed it.
    const { artifact, diagnostics, bodyLength } = cached(parsing, key, () => {
      const { artifact, diagnostics } = parse(text)
      if (!artifact || !text.endsWith(artifact.body)) return { artifact, diagnostics, bodyLength: 0 }
      return { artifact: { ...artifact, body: '' }, diagnostics, bodyLength: artifact.body.length }
    })
    return {
      artifact: artifact && { ...artifact, body: artifact.body + text.slice(text.length - bodyLength) },
      diagnostics,
      digest: key,
    }
  })
  if ('value' in result) return result.value
  if (result.failure === 'unreadable') return failed(unreadableFile(file, result.cause))
  if (result.failure === 'too-large') return failed(tooLarge(file, 'The file is over 2 MB', 'Split it.'))
  // The file was not found. Either its name is not UTF-8, or it was deleted after it was listed, which is no error.
  return hasUndecodableName(file) ? failed(unreadableFile(file, 'its name is not UTF-8')) : failed()
}

export function readAnnotations(
  parsing: Parsing,
  scanner: Scanner,
  { file, actual, info }: LocatedFile & Pick<ReadRequest, 'info'>,
  diagnostics: Diagnostic[],
): Annotation[] {
  const purpose = `${scanner.key} ${extensionOf(file)}`
  const result = parsing.read({ file: actual, purpose, maxBytes: LIMITS.codeBytes, info }, (text = '') =>
    scanner.mayHoldTags(text) ? cached(parsing, `${purpose} ${text}`, () => scanner.scan(file, text)) : [],
  )
  if ('value' in result) return result.value
  if (result.failure === 'unreadable') diagnostics.push(unreadableFile(file, result.cause))
  else if (result.failure === 'too-large')
    diagnostics.push(skippedFile(file, 'is over 5 MB', 'Add it to check.ignore_patterns.'))
  else if (hasUndecodableName(file)) diagnostics.push(skippedForName(file))
  return []
}
