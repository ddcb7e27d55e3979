import { placeIn } from '../model/diagnostic.ts'
import { ContextiaError, describeError, errorCode } from '../model/error.ts'
import { LIMITS } from '../model/limits.ts'
import type { Store } from '../model/maps.ts'
import { decode } from '../parse/encoding.ts'
import { checkDeadline } from './deadline.ts'
import type { FileInfo, Files } from './files.ts'

export type ReadFailure = { failure: 'missing' | 'too-large' } | { failure: 'unreadable'; cause: string }
export type ReadResult<T> = { value: T } | ReadFailure

export interface ReadRequest {
  file: string
  /** Part of the key in the store, since one file may be parsed in several ways. */
  purpose: string
  maxBytes: number
  /** Spares a look at the file, if the caller has just had one. */
  info?: FileInfo | undefined
}

/** Reads a file and parses its text. For a binary file, `parse` is given `undefined`. */
export type Reader = <T>(request: ReadRequest, parse: (text: string | undefined) => T) => ReadResult<T>

/** Keeps what `parse` gave for each file in `store`, and reads a file again only if its version has changed. */
export function createReader(files: Files, store: Store<string, unknown>): Reader {
  return <T>(request: ReadRequest, parse: (text: string | undefined) => T): ReadResult<T> => {
    checkDeadline()
    const { file, purpose, maxBytes, info = files.info(file) } = request
    const key = `${purpose} ${file}`
    const kept = store.get(key) as [version: string, value: T] | undefined
    if (kept && kept[0] === info?.version) return { value: kept[1] }
    // Reading a named pipe or a device may never end.
    if (info?.kind === 'other') return { failure: 'unreadable', cause: 'it is not a regular file' }
    if (info && info.size > maxBytes) return { failure: 'too-large' }

    let bytes: Buffer
    try {
      bytes = files.read(file)
    } catch (error) {
      if (/^(ENOENT|ENOTDIR)$/.test(errorCode(error) ?? '')) return { failure: 'missing' }
      return { failure: 'unreadable', cause: describeError(error) }
    }
    const value = parse(decode(bytes))
    if (info?.version) store.set(key, [info.version, value])
    return { value }
  }
}

/** Reads the config, the baseline or the review record. Nothing if it is not there; throws if it can't be used. */
export function readSetting<T>(read: Reader, file: string, parse: (text: string) => T): T | undefined {
  const fail = (cause: string): never => {
    throw new ContextiaError(cause, placeIn(file))
  }
  const request = { file, purpose: 'setting', maxBytes: LIMITS.codeBytes * 10 }
  const result = read(request, (text) => (text === undefined ? fail('This is not a text file.') : parse(text)))
  if ('value' in result) return result.value
  if (result.failure === 'missing') return undefined
  return fail(`The file cannot be read: ${'cause' in result ? result.cause : 'it is too large'}.`)
}
