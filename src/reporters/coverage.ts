// Coverage and test results in a few words, for the terminal and for the report page.
import type { CoverageFigures } from '../features/coverage/coverage.ts'
import type { RunSummary, StrayResult } from '../features/coverage/test-run.ts'
import { groupBy } from '../model/maps.ts'
import { OUTCOMES } from '../model/test.ts'
import { listSome, oneLine, plural } from '../model/wording.ts'

const MAX_NAMED = 3

/** As in "36 specs and 25 documents". Empty unless there are both. */
export const describeKinds = ({ specs, documents }: CoverageFigures): string =>
  documents > 0 && documents < specs ? `${plural(specs - documents, 'spec')} and ${plural(documents, 'document')}` : ''

/** As in "12 test results; 5 linked sections: 1 failing, 4 passing". */
export function describeOutcomes({ total, targets }: RunSummary): string {
  const byOutcome = groupBy(targets, ({ outcome }) => outcome)
  const counts = OUTCOMES.flatMap((outcome) =>
    byOutcome.has(outcome) ? `${byOutcome.get(outcome)!.length} ${outcome}` : [],
  )
  return targets.length > 0
    ? `${plural(total, 'test result')}; ${plural(targets.length, 'linked section')}: ${counts.join(', ')}`
    : `${plural(total, 'test result')}, and no test links a section`
}

/** A sentence on the results that fit no test, and one on those that fit several. Failed ones are named first. */
export function describeStrays({ unmatched, ambiguous }: RunSummary): string[] {
  function describe(strays: StrayResult[], what: string): string[] {
    const failed = strays.filter(({ outcome }) => outcome === 'failing')
    const names = [...new Set([...failed, ...strays])].map(
      ({ name, tests }) => `"${name}"${tests ? ` (${listSome(tests, 2)})` : ''}`,
    )
    const count = plural(strays.length, 'result') + (failed.length > 0 ? ` (${failed.length} failed)` : '')
    return strays.length > 0 ? [oneLine(`${count} matched ${what}: ${listSome(names, MAX_NAMED)}.`)] : []
  }
  return [...describe(unmatched, 'no test in the source'), ...describe(ambiguous, 'several tests, and so none')]
}
