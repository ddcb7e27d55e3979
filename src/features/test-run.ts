// Joins the results of a test run to the links, to give each linked section the outcome of its tests.
import { readFileSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { failingTest } from '../checks/tests.ts'
import { type AnnotationLink, targetName } from '../graph/graph.ts'
import { createResultMatcher, type LocatedTest, type ResultMatch } from '../graph/result-matching.ts'
import { type Diagnostic, formatPlace } from '../model/diagnostic.ts'
import { ContextiaError, describeError, errorCode } from '../model/error.ts'
import { LIMITS } from '../model/limits.ts'
import { groupBy } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import { contains } from '../model/spans.ts'
import { combineOutcomes, type Outcome, type TestResult } from '../model/test.ts'
import { decode } from '../parse/encoding.ts'
import { parseJunit } from '../parse/tests/junit.ts'
import { fromRoot, realPath } from '../workspace/disk.ts'
import { type Project, withImplicitLinks } from '../workspace/project.ts'

/** A result that matches no test in the source, or more than one. */
export interface StrayResult {
  name: string
  outcome: Outcome
  /** The places of the tests that it may belong to. */
  tests?: string[]
}

/** What `--json` gives as `results`. */
export interface RunSummary {
  total: number
  unmatched: StrayResult[]
  ambiguous: StrayResult[]
  /** Every section or artifact that a test links. */
  targets: { target: string; outcome: Outcome }[]
}

export interface TestRun {
  summary: RunSummary
  /** The outcome of the tests that a link is about. Only for a link in a test, skipped or not. */
  outcomeOf: (link: AnnotationLink) => Outcome
  /** One for each failed result and each target that its test links. */
  failures: Diagnostic[]
}

type MatchedResult = ResultMatch & { result: TestResult }

/** `paths` are JUnit reports, from the working folder. Throws a `ContextiaError` for one that can't be used. */
export function readTestRun(project: Project, paths: string[]): TestRun {
  const { tests, layout } = project
  const reports = [...new Set(paths)].map((path) => ({ path, results: parseJunit(path, readReport(path)) }))
  const { graph } = withImplicitLinks(project)
  const links = graph.files.flatMap((file) => graph.annotationsIn(file)).filter((link) => !tests.isCode(link))

  // Tests without a link are read too. Otherwise their results would be reported as unmatched, or taken for those of a
  // linked test with the same name.
  const files = new Set([...layout.files.filter(tests.mayHoldTests), ...links.map(({ file }) => file)])
  const match = createResultMatcher(
    project.tree,
    [...files].flatMap((file) => tests.testsIn(file).flatMap((test) => (test.kind === 'loop' ? [] : { file, test }))),
  )
  const matches = reports.flatMap(({ path, results }) => {
    const report = fromRoot(project.root, realPath(resolve(path)))
    return dropRetried(results.map((result) => ({ ...match(result, report), result })))
  })
  const byFile = groupBy(matches, ({ file }) => file)

  function matchesOf(link: AnnotationLink): MatchedResult[] {
    const subject = tests.subjectOf(link)
    if (tests.isStranded(link)) return []
    return (byFile.get(link.file) ?? []).filter(({ tests: candidates, isOfWholeFile, result }) => {
      if (isOfWholeFile) return result.outcome === 'failing' && tests.roleOf(link) === 'test'
      if (!subject) return true
      // A result that fits several tests counts only if the link is about all of them.
      const isAbout = ({ test }: LocatedTest) =>
        contains(subject.span, test.span) ||
        (test.kind !== 'test' && !subject.isSkipped && contains(test.span, subject.span))
      return candidates.length > 0 && candidates.every(isAbout)
    })
  }
  const outcomeOf = (link: AnnotationLink) =>
    combineOutcomes(matchesOf(link).map(outcomeOfMatch)) ??
    (tests.roleOf(link) === 'skipped' && !tests.isStranded(link) ? 'skipped' : 'not run')

  const byTarget = [...groupBy(links, targetName)].sort(([a], [b]) => byCodeUnit(a, b))
  const failures = byTarget.flatMap(([, toTarget]) => {
    const failed = toTarget.flatMap((link) =>
      matchesOf(link).flatMap((one) => (one.result.outcome === 'failing' ? [[one, link] as const] : [])),
    )
    const diagnostics = failed.map(([{ result, tests: found }, link]) =>
      failingTest(link, result, found.length === 1 ? found[0]!.test.at : link.annotation),
    )
    return [...new Map(diagnostics.map((one) => [`${formatPlace(one)} ${one.message}`, one])).values()]
  })
  return {
    outcomeOf,
    failures,
    summary: {
      total: matches.length,
      unmatched: matches.filter((one) => one.tests.length === 0 && !one.isOfWholeFile).map(toStray),
      ambiguous: matches.filter((one) => one.tests.length > 1).map(toStray),
      targets: byTarget.map(([target, toTarget]) => ({ target, outcome: combineOutcomes(toTarget.map(outcomeOf))! })),
    },
  }
}

function readReport(path: string): string {
  const refuse = (cause: string) => new ContextiaError(`Cannot read the test results in ${path}: ${cause}.`)
  try {
    if (statSync(path).size > LIMITS.resultsBytes)
      throw refuse("the file is over 50 MB. Split the run, or leave the tests' output out of the report")
    const text = decode(readFileSync(path))
    if (!text?.trim()) throw refuse(text === undefined ? 'it is not text' : 'it is empty')
    return text
  } catch (error) {
    throw errorCode(error) ? refuse(describeError(error)) : error
  }
}

/**
 * Keeps only the last attempt of a Go test, since gotestsum 1.8 lists every attempt, failures first. For other runners,
 * a repeated name is another browser or table row.
 */
function dropRetried(matches: MatchedResult[]): MatchedResult[] {
  const keyOf = ({ file, result }: MatchedResult, index: number) =>
    file?.endsWith('.go') ? `${result.classname} ${result.name}` : index
  return [...new Map(matches.map((one, index) => [keyOf(one, index), one])).values()]
}

/** jest-junit 17 reports a todo as passed, so a pass counts as skipped if the test is skipped in the source. */
const outcomeOfMatch = ({ result, tests }: MatchedResult): Outcome =>
  result.outcome === 'passing' && tests.length > 0 && tests.every(({ test }) => test.isSkipped)
    ? 'skipped'
    : result.outcome

const toStray = ({ result, tests }: MatchedResult): StrayResult => ({
  name: result.name.trim(),
  outcome: result.outcome,
  ...(tests.length > 0 && { tests: tests.map(({ file, test }) => `${file}:${test.at.line}`) }),
})
