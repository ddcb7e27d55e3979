import type { Span } from './artifact.ts'
import type { Position } from './diagnostic.ts'

/** In a test's name, stands for text that is only known when the test runs. */
export const ANY_TEXT = '\0'

/** A test, or a group of tests, as it is written in a source file. */
export interface Test {
  /**
   * A `module` is a Rust module that holds tests, and may hold other code too. A `loop` declares tests, and has no name
   * of its own.
   */
  kind: 'test' | 'suite' | 'module' | 'loop'
  /** The names of the groups around it, outermost first, and then its own. */
  names: string[]
  /** Starts with the comments and attributes right above it. */
  span: Span
  /** Where its own code starts. */
  at: Position
  /** It never runs, or is expected to fail, because it or a group around it is marked so. */
  isSkipped: boolean
}

/** In order of precedence: a section with several tests has the first of these that any of them has. */
export const OUTCOMES = ['failing', 'passing', 'skipped', 'not run'] as const
export type Outcome = (typeof OUTCOMES)[number]

export const combineOutcomes = (outcomes: (Outcome | undefined)[]): Outcome | undefined =>
  OUTCOMES.find((outcome) => outcomes.includes(outcome))

/** A `<testcase>` of a JUnit report. */
export interface TestResult {
  name: string
  classname: string
  /** The names of the `<testsuite>` elements around it, outermost first. */
  suites: string[]
  file: string | undefined
  outcome: Exclude<Outcome, 'not run'>
  /** For a failure: the first line of what the runner says. */
  message: string
}
