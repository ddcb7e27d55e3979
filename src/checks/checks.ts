import type { Diagnostic, Place, Severity } from '../model/diagnostic.ts'
import { READING_RULES } from '../parse/diagnostics.ts'
import { toName } from '../parse/yaml-node.ts'
import { budgetCheck } from './budgets.ts'
import { dateCheck } from './dates.ts'
import { docLinkCheck } from './doc-links.ts'
import { fieldCheck } from './fields.ts'
import { linkCheck } from './links.ts'
import { OUTPUT_CONFLICT } from './output.ts'
import { pathCheck } from './paths.ts'
import { reachCheck } from './reach.ts'
import { reviewCheck } from './reviews.ts'
import { successionCheck } from './succession.ts'
import { FAILING_TEST } from './tests.ts'

export const CHECKS = [
  linkCheck,
  docLinkCheck,
  pathCheck,
  fieldCheck,
  reachCheck,
  successionCheck,
  budgetCheck,
  dateCheck,
  reviewCheck,
]

/** Every rule, also those that are checked where a file is read or written. */
export const RULES = [...CHECKS.flatMap(({ rules }) => [...rules]), ...READING_RULES, OUTPUT_CONFLICT, FAILING_TEST]
export type Code = (typeof RULES)[number]['code']

export const DATED_CODES: string[] = CHECKS.flatMap(({ rules, needsDate }) =>
  needsDate ? rules.map(({ code }) => code) : [],
)

/** A code as people type it. `broken-link` is the original Contextia tool's name for `broken-ref`. */
export function findRuleCode(text: string): Code | undefined {
  const name = toName(text).replaceAll('_', '-').replace('broken-link', 'broken-ref')
  return RULES.find(({ code }) => code === name)?.code
}

/** A diagnostic as `--json` and `compile()` give it. */
export interface PublicDiagnostic extends Place {
  code: Code
  severity: Severity
  message: string
  suggestion?: string
  related?: Place[]
}

export function toPublicDiagnostic(diagnostic: Diagnostic): PublicDiagnostic {
  const { code, severity, message, file, line, column, suggestion, related } = diagnostic
  return {
    code: code as Code,
    severity,
    message,
    file,
    line,
    column,
    ...(suggestion && { suggestion }),
    ...(related && { related }),
  }
}
