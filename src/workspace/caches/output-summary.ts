// What the latest render gave, in brief. With it, a live answer can give index.md without rendering every bundle.
import type { Output } from '../../bundle/output.ts'
import type { Area } from '../../bundle/path-bundles.ts'
import type { Store } from '../../model/maps.ts'

export interface OutputSummary {
  /** The digest in `index.json`. */
  inputs: string
  /** The name of each task's bundle, by the task's file. */
  tasks: Record<string, string>
  areas: Area[]
}

export interface StoredSummary extends OutputSummary {
  /** All that the output depends on. */
  key: string
  /** The digest of an `index.json` on disk that differed from this output. */
  outdatedInputs?: string
}

export interface OutputSummaries {
  /** To be called with each new render. */
  note: (output: Output) => void
  /** The summary of the project as it is now. It renders unless the latest render was of the same project. */
  get: () => OutputSummary
  /**
   * Whether the project would now give an `index.json` with this digest. An output is taken to be out of date,
   * without a render, once the project has changed since it was last compared.
   */
  isCurrent: (inputs: string) => boolean
}

const ENTRY = 'latest'

const summarize = ({ inputs, routes: { tasks, areas } }: Output): OutputSummary => ({
  inputs,
  tasks: Object.fromEntries(Array.from(tasks, ([task, name]) => [task.file, name])),
  areas,
})

/** `key` gives nothing if no key can stand for all that the output depends on. */
export function createOutputSummaries(
  cache: Store<string, StoredSummary>,
  key: () => string | undefined,
  render: () => Output,
): OutputSummaries {
  function get(): OutputSummary {
    const stored = cache.get(ENTRY)
    return stored && stored.key === key() ? stored : summarize(render())
  }

  return {
    get,
    note(output) {
      const current = key()
      if (current !== undefined) cache.set(ENTRY, { key: current, ...summarize(output) })
    },
    isCurrent(inputs) {
      const earlier = cache.get(ENTRY)
      const isKnown = earlier && (inputs === earlier.inputs || inputs === earlier.outdatedInputs)
      if (isKnown && earlier.key !== key()) return false
      if (get().inputs === inputs) return true
      const latest = cache.get(ENTRY)
      if (latest && latest.outdatedInputs !== inputs) cache.set(ENTRY, { ...latest, outdatedInputs: inputs })
      return false
    },
  }
}
