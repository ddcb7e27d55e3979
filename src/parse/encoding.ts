// Bytes to text, and back for an edit. jschardet names the encoding, and a WHATWG decoder reads it.
import { isUtf8 } from 'node:buffer'
import { encodings, jschardet, singleByte } from '../model/libraries.ts'

const detectEncodings = ['UTF-8', 'UTF-16', 'UTF-16LE', 'UTF-16BE', 'windows-1252']

/** Returns undefined for a binary file. Plain UTF-8 skips the detector, which takes a millisecond a file. */
export function detectEncoding(bytes: Buffer): string | undefined {
  if (isUtf8(bytes) && !bytes.includes(0)) return 'utf-8'
  const name = jschardet().detect(bytes, { detectEncodings }).encoding
  return (name === 'UTF-16' ? encodings().getBOMEncoding(bytes) : name?.toLowerCase().replace('16-', '16')) ?? undefined
}

/**
 * Decodes without normalising: the byte order mark and the line ends are kept. The decoder comes from @exodus/bytes,
 * because Node 20.20's own `TextDecoder` reads Windows-1252 as Latin-1.
 */
export const decodeExactly = (bytes: Buffer, encoding: string): string =>
  encoding === 'utf-8' ? bytes.toString() : new (encodings().TextDecoder)(encoding, { ignoreBOM: true }).decode(bytes)

/** Throws if the encoding lacks one of the characters. */
export function encodeExactly(text: string, encoding: string): Buffer {
  if (encoding === 'windows-1252') return Buffer.from(singleByte().windows1252fromString(text))
  return encoding === 'utf-16be' ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, encoding as BufferEncoding)
}

/** The text that parsers see; nothing for a binary file. */
export function decode(bytes: Buffer): string | undefined {
  const encoding = detectEncoding(bytes)
  return encoding && normalizeText(decodeExactly(bytes, encoding))
}

/** Drops the byte order mark, turns line ends into `\n`, and normalises Unicode to NFC. */
export function normalizeText(text: string): string {
  // `ï»¿` is a UTF-8 byte order mark decoded as Windows-1252, as happens once such a character is saved into the file.
  const plain = text.replace(/^(?:\uFEFF|ï»¿)+/, '').replace(/\r\n?/g, '\n')
  if (!/[^\0-\x7f]/.test(plain)) return plain
  // `normalize` takes quadratic time on a long run of combining marks. Real text has no run of 32.
  return /\p{M}{32}/u.test(plain) ? plain : plain.normalize()
}
