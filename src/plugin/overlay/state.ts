// A build's result as a page shows it.
import { join } from 'node:path'
import type { ErrorPayload } from 'vite'
import type { BuildResult } from '../../features/build/build-result.ts'
import { formatPlace, type Place } from '../../model/diagnostic.ts'
import { plural } from '../../model/wording.ts'
import { describeEachFailure, toBuildReport } from '../../reporters/build.ts'
import { describeRest, headline } from '../../reporters/terminal.ts'
import { NO_ERRORS, type OverlayState, type ViteOverlayState } from './protocol.ts'

export function toOverlayState(result: BuildResult): OverlayState {
  if (!result.failed) return NO_ERRORS
  const summary = plural(result.error ? 1 : result.blocking.length, 'error')
  return { key: result.key, summary, messages: describeEachFailure(result) }
}

export const toViteOverlayState = (result: BuildResult): ViteOverlayState => ({
  ...toOverlayState(result),
  ...(result.failed && { error: toViteError(result), root: join(result.root, '/') }),
})

/** The overlay has fields for one error. The others go where a stack would, whose paths it turns into links. */
function toViteError(result: BuildResult): ErrorPayload['err'] {
  const { root } = result
  const { groups, counts, notes } = toBuildReport(result)
  const absolute = ({ file, line, column }: Place) => ({ file: join(root, file), line, column })
  const locate = (place: Place) => formatPlace(absolute(place))
  const [first, ...others] = [groups[0]!, ...groups.slice(1)]
  const closing = [...(others.length > 0 ? [`Found ${counts.join(', ')}.`] : []), ...notes]
  const rest = [
    describeRest(first, locate),
    ...others.map((group) =>
      [locate(group), headline(group), group.frame, ...describeRest(group, locate)].filter(Boolean),
    ),
    closing,
  ]
  return {
    plugin: 'contextia',
    message: headline(first),
    loc: absolute(first),
    frame: `${first.frame}\n`,
    stack: rest
      .map((lines) => lines.join('\n'))
      .filter(Boolean)
      .join('\n\n'),
  }
}
