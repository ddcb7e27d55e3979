// Finds tests in languages other than JavaScript and TypeScript. A test is recognised by its first line and the
// attributes above it, and runs over all lines that are indented further. A new language is a new row of DIALECTS.
import { ANY_TEXT, type Test } from '../../model/test.ts'
import { blankOut, findComments, findStrings } from '../comments.ts'
import type { Region } from '../languages.ts'

interface Dialect {
  /**
   * `test` and `suite` match the first line. The last group that matched is the name; if none did, it is only known at
   * run time.
   */
  test: RegExp
  suite?: RegExp
  /** If set, a function is a test only if it has this attribute. */
  testMark?: RegExp
  /** If set, a group without this attribute is a `module`, which may hold other code too. */
  suiteMark?: RegExp
  /** Marks a test as skipped, when it matches the attributes or the first line. */
  skipMark?: RegExp
  /** A statement that skips the test or group in whose body it stands; at the top level, the file. */
  skipStatement?: RegExp
}

const CLASS = /^(?:\w+ )*(?:class|object) (\w+)/
const METHOD = /(?:\w+|[>\]]) (?:`([^`]+)`|(\w+))\(/
const JUNIT: Dialect = {
  test: METHOD,
  suite: CLASS,
  testMark: /@(\w+\.)*(Parameterized|Repeated)?Test\b/,
  skipMark: /@(Disabled|Ignore)\b/,
}

const DIALECTS: Record<string, Dialect> = {
  py: {
    test: /^(?:async )?def (test\w*)/,
    suite: /^class (\w+)/,
    skipMark: /^\s*@(\w+\.)*(skip\b|expectedFailure|xfail\b(?!\(\s*(?!\s|reason|strict|raises|\))))/m,
    skipStatement: /^(pytest\.(skip|xfail)\(|self\.skipTest\(|pytestmark = \[?pytest\.mark\.skip\b)/,
  },
  go: {
    test: /^func (?:\(.*?\) )?((?:Test|Fuzz|Example)(?![a-z]|Main\()\w*)\(|^\w+\.Run\((?:"([^"]*)"|.+), func\(/,
    skipStatement: /^\w+(\.T\(\))?\.Skip(f|Now)?\(/,
  },
  rs: {
    test: /\bfn (\w+)/,
    suite: /\bmod (\w+) *\{/,
    testMark: /#\[(\w+::)*(test|rstest|test_case|\w+_test)\b/,
    suiteMark: /#\[cfg\((all\()?test\b/,
    skipMark: /#\[ignore\b/,
  },
  java: JUNIT,
  kt: JUNIT,
  cs: {
    test: METHOD,
    suite: CLASS,
    testMark: /[[,] *(Fact|Theory|Test|TestCase|TestMethod)\b/,
    skipMark: /\bSkip *=|[[,] *Ignore\b/,
  },
  rb: {
    test: /^def (test_\w+)|^x?(?:it|specify|scenario)[ (]+(?:"([^"#]*)"|'([^']*)'|["{]|do\b)/,
    suite: /^class (\w+)|^(?:RSpec\.)?x?(?:describe|context|feature)[ (]+(?:"([^"]*)"|'([^']*)'|([\w:]+))/,
    skipMark: /^\s*(RSpec\.)?x\w+[ (]|, (:skip\b|skip: (true|["']))/,
    skipStatement: /^(skip|pending)\b(?!.* (if|unless) )/,
  },
  php: { test: /\bfunction (test\w+)/, suite: CLASS, skipStatement: /^\$this->markTest(Skipped|Incomplete)\(/ },
  swift: { test: /\bfunc (test\w+)/, suite: CLASS, skipStatement: /^throw XCTSkip\(/ },
}

const ATTRIBUTE = /^(@|#\[|\[\w)/
/** A line at a block's own level that still belongs to it. */
const CONTINUATION = /^([)\]}{]|end\b|where\b)/
const MAX_LINE_LENGTH = 500

interface Line {
  /** Without comments or indentation. Empty within a string. */
  code: string
  indent: number
  /** The line holds only a comment about the code below. A docstring or Rust's `//!` does not count. */
  isComment: boolean
}

export function findIndentedTests(text: string, extension: string, syntax: Region[]): Test[] {
  if (!Object.hasOwn(DIALECTS, extension)) return []
  const { test, suite, testMark, suiteMark, skipMark, skipStatement } = DIALECTS[extension]!
  const lines = readLines(text, extension, syntax)
  const hasSkipStatement = (body: Line[]) => {
    const indent = body.reduce((least, line) => (line.code ? Math.min(least, line.indent) : least), Infinity)
    return body.some((line) => line.indent === indent && skipStatement?.test(line.code))
  }
  const isFileSkipped = hasSkipStatement(lines)

  const found: Test[] = []
  const open: Test[] = []
  const withTests = new Set<Test>()
  for (const [at, { code, indent }] of lines.entries()) {
    const asSuite = suite?.exec(code)
    const match = asSuite ?? test.exec(code)
    if (!match) continue
    const start = findStart(lines, at)
    const head = lines
      .slice(start, at + 1)
      .map((line) => line.code)
      .join('\n')
    if (!asSuite && testMark?.test(head) === false) continue

    while (open.length > 0 && open.at(-1)!.span[1] <= at) open.pop()
    const outer = open.at(-1)
    const end = findEnd(lines, at)
    const isModule = suiteMark?.test(head) === false && outer?.kind !== 'suite'
    // testify runs the methods of a suite as subtests of a function that is declared elsewhere.
    const around = outer?.names ?? (code.startsWith('func (') ? [ANY_TEXT] : [])
    const block: Test = {
      kind: !asSuite ? 'test' : isModule ? 'module' : 'suite',
      names: [...around, match.slice(1).findLast(Boolean) ?? ANY_TEXT],
      span: [start, end],
      at: { line: at + 1, column: indent + 1 },
      isSkipped:
        (outer?.isSkipped ?? isFileSkipped) ||
        skipMark?.test(head) === true ||
        hasSkipStatement(lines.slice(at + 1, end).filter((line) => line.indent > indent)),
    }
    found.push(block)
    open.push(block)
    if (!asSuite) for (const one of open) withTests.add(one)
  }
  // A class without tests is only a helper. Rust's `#[cfg(test)]` says itself that a module is test code.
  return found.filter((block) => withTests.has(block) || (suiteMark && block.kind === 'suite'))
}

function readLines(text: string, extension: string, syntax: Region[]): Line[] {
  const comments = findComments(text, extension, syntax)
  const innerDocs = comments.filter(({ from }) => /^(["']|\/[/*]!)/.test(text.slice(from, from + 3)))
  const withoutInnerDocs = blankOut(text, innerDocs).split('\n')
  const withoutStrings = blankOut(text, findStrings(text, syntax), '\0').split('\n')
  return blankOut(text, comments)
    .split('\n')
    .map((line, at) => {
      const code = withoutStrings[at]!.startsWith('\0') ? '' : line.trim().slice(0, MAX_LINE_LENGTH)
      return { code, indent: line.search(/\S/), isComment: !line.trim() && Boolean(withoutInnerDocs[at]!.trim()) }
    })
}

/** The first of the comments and attributes right above a line. An attribute may take several lines. */
function findStart(lines: Line[], head: number): number {
  const level = lines[head]!.indent
  let start = head
  for (let at = head - 1; at >= 0; at--) {
    const { code, indent, isComment } = lines[at]!
    const isAdjacent = at === start - 1
    if ((isComment && isAdjacent) || (indent === level && ATTRIBUTE.test(code))) start = at
    else if (code ? indent <= level && !/^[)\]]/.test(code) : isAdjacent) break
  }
  return start
}

function findEnd(lines: Line[], head: number): number {
  const level = lines[head]!.indent
  let end = head + 1
  for (let at = end; at < lines.length; at++) {
    const { code, indent } = lines[at]!
    if (!code) continue
    if (indent < level || (indent === level && !CONTINUATION.test(code))) break
    end = at + 1
  }
  return end
}
