// JUnit XML, as test runners write it.
import type { XmlElement } from '@rgrove/parse-xml'
import { placeIn } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { parseXml } from '../../model/libraries.ts'
import type { TestResult } from '../../model/test.ts'

const MAX_MESSAGE_LENGTH = 200

/** Throws a `ContextiaError` that names `file` if the text is no such report. */
export function parseJunit(file: string, text: string): TestResult[] {
  const root = readRoot(file, text)
  if (!/^testsuites?$/.test(root.name)) {
    throw new ContextiaError(`This is not JUnit XML: it starts with <${root.name}>, not <testsuites>.`, placeIn(file))
  }
  return listResults(root, [], undefined)
}

function readRoot(file: string, text: string): XmlElement {
  try {
    // Node 20's JUnit reporter writes the colour codes of a message as they are, though XML allows no control
    // characters.
    return parseXml().parseXml(text.replace(/[^\P{Cc}\t\n]/gu, ' ')).root!
  } catch (error) {
    if (error instanceof RangeError) throw new ContextiaError('The XML is nested too deeply.', placeIn(file))
    if (!(error instanceof parseXml().XmlError)) throw error
    const cause = error.message.replace(/ \(line \d+[^]*/, '').slice(0, MAX_MESSAGE_LENGTH)
    throw new ContextiaError(`The test results are not valid XML: ${cause}.`, placeIn(file, error))
  }
}

const childrenOf = ({ children }: XmlElement): XmlElement[] => children.filter((child) => 'attributes' in child)

/** Node 20's JUnit reporter escapes a quotation mark twice, so `&quot;` is left after parsing. */
const nameOf = ({ attributes }: XmlElement): string => (attributes.name ?? '').replaceAll('&quot;', '"')

function listResults(element: XmlElement, suites: string[], fileOfSuite: string | undefined): TestResult[] {
  const { classname = '', file = fileOfSuite } = element.attributes
  const children = childrenOf(element)
  if (element.name !== 'testcase') {
    const inner = element.name === 'testsuite' ? [...suites, nameOf(element)] : suites
    return children.flatMap((child) => listResults(child, inner, file))
  }
  // A node:test todo may have both `<skipped>` and `<failure>`, and counts as skipped. `<flakyFailure>` is ignored: it
  // is a failed attempt before the one that passed.
  const isSkipped = children.some(({ name }) => name === 'skipped')
  const failure = isSkipped ? undefined : children.find(({ name }) => name === 'failure' || name === 'error')
  const message = (failure?.attributes.message || failure?.text || '').trim().split('\n', 1)[0]!
  const outcome = isSkipped ? 'skipped' : failure ? 'failing' : 'passing'
  return [{ name: nameOf(element), classname, suites, file, outcome, message: message.slice(0, MAX_MESSAGE_LENGTH) }]
}
