// What can be wrong with one file by itself. The rules about links between files are in `checks/`.
import {
  defineRule,
  diagnose,
  type Diagnostic,
  type Position,
  rangeIn,
  respell,
  type Rule,
} from '../model/diagnostic.ts'
import { didYouMean } from '../model/wording.ts'
import { type Field, LimitError, type ParseError } from './yaml-node.ts'

const MALFORMED_FRONTMATTER = defineRule('malformed-frontmatter', 'error', 'Frontmatter cannot be read')
const MISSING_REQUIRED_FIELD = defineRule('missing-required-field', 'error', 'An artifact lacks a field that it needs')
const TOO_LARGE = defineRule('too-large', 'error', 'Input is past a limit')
const UNREADABLE_FILE = defineRule('unreadable-file', 'error', 'A file or folder cannot be read')
const UNKNOWN_FIELD = defineRule('unknown-field', 'warning', 'A key looks like a slip')
const UNKNOWN_TYPE = defineRule('unknown-type', 'warning', 'Markdown under .contextia/ has no type')
const SKIPPED_FILE = defineRule('skipped-file', 'warning', 'A source file was not scanned for annotations')

export const READING_RULES = [
  MALFORMED_FRONTMATTER,
  MISSING_REQUIRED_FIELD,
  TOO_LARGE,
  UNREADABLE_FILE,
  UNKNOWN_FIELD,
  UNKNOWN_TYPE,
  SKIPPED_FILE,
]

const aboutFile = (rule: Rule, file: string, message: string, suggestion?: string, at?: Position): Diagnostic =>
  diagnose(rule, rangeIn(file, at), { target: { name: file }, message, suggestion })

export const fromParseError = (file: string, error: ParseError): Diagnostic =>
  aboutFile(
    error instanceof LimitError ? TOO_LARGE : MALFORMED_FRONTMATTER,
    file,
    error.message,
    error.suggestion,
    error.at,
  )

export const tooLarge = (file: string, cause: string, suggestion: string): Diagnostic =>
  aboutFile(TOO_LARGE, file, cause, suggestion)

export const unreadableFile = (file: string, cause: string): Diagnostic =>
  aboutFile(UNREADABLE_FILE, file, `${file} cannot be read: ${cause}`)

export const skippedFile = (file: string, cause: string, suggestion: string): Diagnostic =>
  aboutFile(SKIPPED_FILE, file, `${file} ${cause}, so it was not scanned for annotations`, suggestion)

export const unknownType = (file: string): Diagnostic =>
  aboutFile(
    UNKNOWN_TYPE,
    file,
    'This file is not read as an artifact: neither its folder nor a "type:" gives it a type',
    'Move it to a folder such as .contextia/system/specs/, add "type:", or start its name with _.',
  )

export const missingField = (file: string, type: string, field: string): Diagnostic =>
  diagnose(MISSING_REQUIRED_FIELD, rangeIn(file), {
    target: { name: file, detail: field },
    message: `This ${type} has no ${field}`,
    suggestion:
      field === 'title' ? 'Add "title:" to its frontmatter, or a heading.' : `Add "${field}:" to its frontmatter.`,
  })

/** `parents` is the path of the keys above the field, with a trailing dot, as in `context.`. */
export function unknownField(file: string, field: Field, meant: string | undefined, parents = ''): Diagnostic {
  const at = rangeIn(file, field, field.key)
  return diagnose(UNKNOWN_FIELD, at, {
    target: { name: file, detail: parents + field.key },
    message: `Unknown key "${parents}${field.key}" has no effect`,
    // A key that belongs under another one can't be mended in place.
    ...(meant?.includes('.') ? { suggestion: didYouMean(meant) } : respell(at, field.key, meant)),
  })
}
