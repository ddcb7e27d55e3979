// This rule is checked where the results of a test run are read.
import { type AnnotationLink, targetName } from '../graph/graph.ts'
import { defineRule, diagnose, type Diagnostic, type Position, rangeIn } from '../model/diagnostic.ts'
import type { TestResult } from '../model/test.ts'

export const FAILING_TEST = defineRule('failing-test', 'error', 'A test that links a requirement has failed')

export const failingTest = (link: AnnotationLink, { name, message }: TestResult, at: Position): Diagnostic =>
  diagnose(FAILING_TEST, rangeIn(link.file, at), {
    target: { name: link.to.id, section: link.section?.name },
    message: `${targetName(link)} has a failing test: "${name.trim()}"`,
    ...(message && { suggestion: `The runner says: ${message}` }),
  })
