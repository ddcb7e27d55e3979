// Matches the results of a test run to the tests in the source. Each runner names its tests in its own way.
import posix from 'node:path/posix'
import { groupBy, memoize } from '../model/maps.ts'
import { foldersAbove, parentOf } from '../model/paths.ts'
import { ANY_TEXT, type Test, type TestResult } from '../model/test.ts'
import { extensionOf, syntaxOf } from '../parse/languages.ts'
import { isTestPath } from './document-paths.ts'
import type { Tree } from './mentions/tree.ts'

export interface LocatedTest {
  file: string
  test: Test
}

export interface ResultMatch {
  /** The tests that fit the result equally well. The match is certain only if there is exactly one. */
  tests: LocatedTest[]
  /** Set if the result tells which file it is from. */
  file: string | undefined
  /** The result is about a whole file, as when the file fails to load. */
  isOfWholeFile: boolean
}

/** `report` is the path of the XML file from the root. */
export type ResultMatcher = (result: TestResult, report: string) => ResultMatch

/** The start of a Rust file's path, up to `src/` or `tests/`. The rest of the path gives its modules. */
const CRATE_FOLDER = /^(.*\/)?(src|tests)\//

const isGo = ({ file }: LocatedTest) => file.endsWith('.go')
const isScript = ({ file }: LocatedTest) => syntaxOf(extensionOf(file)) === 'script'
const baseName = (path: string) => posix.basename(path)

/** vitest joins the names of suites and tests with `>`, Playwright with `›`, and Jest with a space. */
const joinTitles = (names: string[]) =>
  ` ${names.join(' ')} `
    .replace(/\s[>›](?=\s)/g, '')
    .replace(/\s+/g, ' ')
    .trim()
const titleOf = (one: LocatedTest) =>
  isGo(one) ? one.test.names.join('/').replace(/\s/g, '_') : joinTitles(one.test.names)

export function createResultMatcher(tree: Tree, all: LocatedTest[]): ResultMatcher {
  const filesByName = groupBy(tree.files, baseName)
  const withTests = new Set(all.map(({ file }) => file))
  const byTitle = groupBy(
    all.filter((one) => isScript(one) || /\.(go|rb)$/.test(one.file)),
    titleOf,
  )
  const computed = [...byTitle].flatMap(([title, tests]) =>
    title.includes(ANY_TEXT) ? { parts: title.split(ANY_TEXT), tests } : [],
  )
  const functions = all.filter((one) => !isGo(one) && !isScript(one))
  const byFunction = groupBy(functions, ({ test }) => test.names.at(-1))
  const goPackageOf = memoize((folder: string) => findGoPackage(tree, folder))

  /**
   * The project files that a runner's path may mean. Such a path is absolute, or relative to the folder in which the
   * runner ran. That folder is looked for from the report's folder upwards.
   */
  function findFiles(written: string, report: string): string[] {
    const path = posix.normalize(written.replaceAll('\\', '/'))
    const named = filesByName.get(baseName(path)) ?? []
    const folders = ['', ...foldersAbove(report)].reverse()
    const exact = folders.map((folder) => posix.join(folder, path)).find((file) => named.includes(file))
    if (exact) return [exact]
    const longer = named.filter((file) => file.endsWith(`/${path}`))
    if (longer.length > 0) return longer
    const isAbsolute = /^(\w+:)?\//.test(path)
    return keepBest(isAbsolute ? named.filter((file) => path.endsWith(`/${file}`)) : [], ({ length }) => length)
  }

  /** Undefined if the result names no file. An empty list if it names one that the project lacks. */
  function findNamedFiles({ file, classname, name, suites }: TestResult, report: string): string[] | undefined {
    if (file) return findFiles(file, report)
    for (const text of [classname === name ? '' : classname, suites[0] ?? '']) {
      const files = findFiles(text, report).filter((one) => withTests.has(one) || isTestPath(one))
      if (files.length > 0 || (!/\s/.test(text) && isTestPath(text) && syntaxOf(extensionOf(text)))) return files
    }
    return undefined
  }

  /**
   * Prefers a test with a literal title, then one whose title is partly computed, then one whose title is all computed.
   * The last counts only if `isPlaced`: the result's file or package is known.
   */
  function matchTitles(titles: string[], isPossible: (one: LocatedTest) => boolean, isPlaced: boolean): LocatedTest[] {
    const exact = titles.flatMap((title) => byTitle.get(title) ?? []).filter(isPossible)
    if (exact.length > 0) return exact
    const fitting = computed
      .filter(({ parts }) => (isPlaced || parts.join('').trim()) && titles.some((title) => fits(parts, title)))
      .flatMap(({ tests }) => tests.filter(isPossible))
    return keepBest(fitting, ({ test }) => test.names.length + (test.names.at(-1) === ANY_TEXT ? 0 : 0.5))
  }

  /** Go reports the package, and a subtest as `TestLoans/is_due`. A subtest that is not found counts for its parent. */
  function matchGo({ name, classname, suites }: TestResult): LocatedTest[] {
    const isInPackage = (one: LocatedTest) =>
      isGo(one) && [classname, ...suites].includes(goPackageOf(parentOf(one.file)))
    const found = matchTitles([name.replace(/#\d+$/, '')], isInPackage, true)
    return found.length > 0 ? found : (byTitle.get(name.split('/')[0]!) ?? []).filter(isInPackage)
  }

  /** `tests.test_loans.TestRenewal` with `test_due[1]`, `com.acme.LoanTest` with `due()`, or `loans::tests::due`. */
  function matchFunctions(result: TestResult, report: string, isPossible: (one: LocatedTest) => boolean) {
    const words = `${result.classname}.${result.name.replace(/[[(][^]*/, '')}`.split(/[.:$+/\\]+/).filter(Boolean)
    const modulesOf = ({ test }: LocatedTest) => words.slice(0, -test.names.length)
    function isInModule(one: LocatedTest): boolean {
      if (one.file.endsWith('.py')) return findFiles(`${modulesOf(one).join('/')}.py`, report).includes(one.file)
      // In other languages, the file's path need not show in the test's name.
      return !one.file.endsWith('.rs') || endsWith(modulesOf(one), modulesOfPath(one.file.replace(CRATE_FOLDER, '')))
    }
    const candidates = (byFunction.get(words.at(-1)) ?? []).filter(
      (one) => isPossible(one) && endsWith(words, one.test.names) && isInModule(one),
    )
    return keepBest(candidates, (one) =>
      countCommonEnd(
        modulesOf(one),
        modulesOfPath(one.file).filter((part) => part !== one.test.names[0]),
      ),
    )
  }

  return (result, report) => {
    const { name, classname, suites, outcome } = result
    const files = findNamedFiles(result, report)
    // A group has a result of its own only if its set-up fails.
    const isPossible = (one: LocatedTest) =>
      !isGo(one) && (files?.includes(one.file) ?? true) && (one.test.kind === 'test' || outcome === 'failing')
    // node:test gives only a test's own name, and nests the suites.
    const isNested = classname === 'test'
    const titles = isNested ? [[...suites, name]] : [[name], [classname, name]]
    const ways = [
      () => (/^(Test|Fuzz|Example)/.test(name) ? matchGo(result) : []),
      () => (isNested ? [] : matchFunctions(result, report, isPossible)),
      () => matchTitles([...new Set(titles.map(joinTitles))], isPossible, files !== undefined),
    ]
    // pytest names a file that it can't load as a module, with no class.
    const whole = findFiles(classname ? name : `${name.replaceAll('.', '/')}.py`, report)
    if (whole.length === 1 && withTests.has(whole[0]!) && !byTitle.has(name))
      return { tests: [], file: whole[0], isOfWholeFile: true }
    const tests = ways.reduce<LocatedTest[]>((found, match) => (found.length > 0 ? found : match()), [])
    const possibleFiles = new Set(tests.length > 0 ? tests.map(({ file }) => file) : files)
    return { tests, file: possibleFiles.size === 1 ? [...possibleFiles][0] : undefined, isOfWholeFile: false }
  }
}

function keepBest<T>(values: T[], score: (value: T) => number): T[] {
  const best = values.reduce((most, value) => Math.max(most, score(value)), 0)
  return values.filter((value) => score(value) === best)
}

/** Whether a title is these parts with any text between them. */
function fits(parts: string[], title: string): boolean {
  if (!title.startsWith(parts[0]!)) return false
  let at = parts[0]!.length
  for (const part of parts.slice(1, -1)) {
    at = title.indexOf(part, at)
    if (at < 0) return false
    at += part.length
  }
  return title.slice(at).endsWith(parts.at(-1)!)
}

function countCommonEnd(a: string[], b: string[]): number {
  let count = 0
  while (count < Math.min(a.length, b.length) && a.at(-1 - count) === b.at(-1 - count)) count++
  return count
}

const endsWith = (words: string[], end: string[]): boolean => countCommonEnd(words, end) === end.length

/** The parts of a path that a runner repeats: `crates/desk/src/loans/mod.rs` gives `crates`, `desk` and `loans`. */
const modulesOfPath = (file: string): string[] =>
  file
    .replace(/\.\w+$/, '')
    .split('/')
    .filter((part) => !/^(src|lib|main|mod)$/.test(part))

/** The import path of a folder, by the nearest `go.mod`. */
function findGoPackage(tree: Tree, folder: string): string {
  for (const above of ['', ...foldersAbove(folder).map((one) => `${one}/`)].reverse()) {
    const module = /^module\s+"?([^\s"]+)/m.exec(tree.readText(`${above}go.mod`) ?? '')?.[1]
    if (module) return `${module}/${folder.slice(above.length)}`.slice(0, -1)
  }
  return folder.slice(0, -1)
}
