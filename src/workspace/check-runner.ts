// Runs a check, unless nothing that it reads has changed since its last run.
import type { Check, CheckInput, InputName } from '../checks/check.ts'
import type { Diagnostic } from '../model/diagnostic.ts'
import { digest } from '../model/digest.ts'
import { getOrCreate, type Store } from '../model/maps.ts'

export type CheckResults = [key: string, diagnostics: Diagnostic[]]

/** `graphKey` gives a digest of the artifacts, the annotations, the list of files and the config. */
export function createCheckRunner(
  input: CheckInput,
  graphKey: () => string,
  cache: Store<string, CheckResults>,
): (check: Check, date: string | undefined) => Diagnostic[] {
  /** What each input adds to a check's key. `null` for one that has no digest: a check that reads it always runs. */
  const keys: Record<InputName, (date: string | undefined) => string | null> = {
    graph: graphKey,
    config: graphKey,
    nearMisses: graphKey,
    date: (date) => date ?? '',
    reviews: () => JSON.stringify([...input.reviews]),
    // The render cache holds only what follows from the other inputs.
    renderCache: () => '',
    tree: () => null,
  }

  function run(check: Check, date: string | undefined): Diagnostic[] {
    const parts = check.reads.map((name) => keys[name](date))
    const key = parts.includes(null) ? undefined : digest(parts.join('\n'))
    const name = check.rules[0]!.code
    const [lastKey, last] = (key && cache.get(name)) || []
    if (last && lastKey === key) return last
    const found = [...check.run({ ...input, date })]
    if (key) cache.set(name, [key, found])
    return found
  }

  const results = new Map<string, Diagnostic[]>()
  return (check, date) => getOrCreate(results, `${check.rules[0]!.code} ${date}`, () => run(check, date))
}
