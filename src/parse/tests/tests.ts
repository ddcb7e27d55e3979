import type { Test } from '../../model/test.ts'
import type { Syntax } from '../languages.ts'
import { findIndentedTests } from './indented-tests.ts'
import { findScriptTests } from './script-tests.ts'

/** The tests of a source file and the groups around them. An outer one comes before those within it. */
export const findTests = (text: string, extension: string, syntax: Syntax): Test[] =>
  syntax === 'script' ? findScriptTests(text, extension) : findIndentedTests(text, extension, syntax)
