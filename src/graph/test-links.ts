// Tells links in tests from links in code, and finds the tests that each link is about.
import type { Config } from '../model/config.ts'
import { contains } from '../model/spans.ts'
import type { Test } from '../model/test.ts'
import { compilePatterns } from '../parse/glob-matching.ts'
import { isTestPath } from './document-paths.ts'
import type { AnnotationLink } from './graph.ts'

type PlacedLink = Pick<AnnotationLink, 'file' | 'annotation'> & { how?: string }

export interface TestLinks {
  isTestFile: (file: string) => boolean
  /** Whether the file is a test file, or may have tests among its code. */
  mayHoldTests: (file: string) => boolean
  testsIn: (file: string) => Test[]
  /** The test or group that a link stands above or in. Undefined if the link is about its whole file. */
  subjectOf: (link: PlacedLink) => Test | undefined
  /** The link stands between tests and belongs to none, as when its test has been deleted or commented out. */
  isStranded: (link: PlacedLink) => boolean
  /** False for a `@test`, and for any link in a test file or inside a Rust test. */
  isCode: (link: PlacedLink) => boolean
  /**
   * A link is `skipped` if it is stranded, or all of the tests that it is about are skipped. It then counts neither as
   * code nor as a test.
   */
  roleOf: (link: PlacedLink) => 'code' | 'test' | 'skipped'
}

/** Recognises test files by the naming conventions of their language, or by `paths.test`. */
export function matchTestFiles({ sourcePaths, testPaths }: Config): (file: string) => boolean {
  // `sourcePaths` holds the globs of both `paths.source` and `paths.test`. A glob that is in both says only that tests
  // lie among the code, so it is skipped.
  const globs = testPaths.filter((glob) => sourcePaths.indexOf(glob) === sourcePaths.lastIndexOf(glob))
  const isListed = globs.length > 0 ? compilePatterns(globs) : () => false
  return (file) => isTestPath(file) || isListed(file)
}

export function createTestLinks(config: Config, testsIn: (file: string) => Test[]): TestLinks {
  const isTestFile = matchTestFiles(config)
  const mayHoldTests = (file: string) => isTestFile(file) || file.endsWith('.rs')

  /**
   * The tests and groups around a link, outermost first. A link from the config, or from a section that names the file,
   * has no line and so has none.
   */
  const testsAround = ({ file, annotation: { line, inConfig }, how }: PlacedLink) =>
    inConfig || how === 'named' ? [] : testsIn(file).filter(({ span }) => contains(span, [line - 1, line]))
  const subjectOf = (link: PlacedLink) => testsAround(link).at(-1)

  function isStranded(link: PlacedLink): boolean {
    const subject = subjectOf(link)
    if (link.annotation.inConfig || link.how === 'named' || subject?.kind === 'test') return false
    return testsIn(link.file).some(
      ({ span }) => span[1] < link.annotation.line && contains(subject?.span ?? span, span),
    )
  }

  const isCode = (link: PlacedLink) =>
    link.annotation.tag !== 'test' &&
    !isTestFile(link.file) &&
    (!mayHoldTests(link.file) || testsAround(link).every(({ kind }) => kind === 'module'))

  function roleOf(link: PlacedLink): ReturnType<TestLinks['roleOf']> {
    if (isCode(link)) return 'code'
    if (isStranded(link)) return 'skipped'
    const subject = subjectOf(link)
    const tests = testsIn(link.file).filter(
      ({ kind, span }) => kind === 'test' && contains(subject?.span ?? span, span),
    )
    return subject?.isSkipped || (tests.length > 0 && tests.every(({ isSkipped }) => isSkipped)) ? 'skipped' : 'test'
  }
  return { isTestFile, mayHoldTests, testsIn, subjectOf, isStranded, isCode, roleOf }
}
