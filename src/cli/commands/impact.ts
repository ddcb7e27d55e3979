import { toPublicFindings } from '../../features/drift/drift.ts'
import { findImpact } from '../../features/impact/impact.ts'
import { COMMENT_BYTES, formatImpact, MARKDOWN_STYLE, textStyle } from '../../reporters/impact.ts'
import { type CommonFlags, openProject, paint, print, resultLimit } from '../io.ts'

interface Flags extends CommonFlags {
  format?: 'text' | 'markdown' | 'json'
}

export function run(ref: string | undefined, flags: Flags): void {
  const impact = findImpact(openProject(flags).project, ref)
  const { format = flags.json ? 'json' : 'text' } = flags
  if (format === 'json') print(JSON.stringify({ ...impact, drift: toPublicFindings(impact.drift) }, null, 2))
  else if (format === 'markdown') print(formatImpact(impact, MARKDOWN_STYLE, COMMENT_BYTES))
  else print(formatImpact(impact, textStyle(paint), resultLimit(flags)?.bytes))
}
