// Tests in JavaScript and TypeScript: the calls that vitest, Jest, Mocha, node:test and Playwright have in common.
import type { CallExpression, Node, Program } from '@babel/types'
import { contains } from '../../model/spans.ts'
import { ANY_TEXT, type Test } from '../../model/test.ts'
import { blankOut } from '../comments.ts'
import { childrenOf } from '../script-declarations.ts'
import { findScriptComments } from '../script-comments.ts'
import { parseScript } from '../script.ts'

const TEST = /^[xf]?(it|test|specify)$/
/** Also a project's own variants, such as `describeOnLinux`. */
const SUITE = /^[xf]?(describe|context|suite)$|^describe[A-Z]/
/** A project's own test functions, such as `itOnLinux` or `browserTest`. */
const OWN_TEST = /^(it|test)[A-Z]|[a-z]Test$/
const SKIPS = /^(x(it|test|specify|describe|context)|skip|todo|fixme|ignore|fail|fails|failing)$/
const MODIFIER = /^(only|each|for|concurrent|sequential|serial|parallel|shuffle|skipIf|runIf|if|prop|describe)$/
/** What `it.each` fills in: `%s`, `%#`, `$name`, `$0`. */
const PLACEHOLDER = /%[sdifjoOpc#$%]|\$[\w#]+(\.\w+)*/g
/**
 * Longer chains of calls and members are not followed: no test is declared that way, and generated code may have
 * thousands.
 */
const MAX_CHAIN_LENGTH = 10

export function findScriptTests(text: string, extension: string): Test[] {
  const program = parseScript(text, extension)?.program
  if (!program) return []
  const lines = text.split('\n')
  const code = blankOut(text, findScriptComments(text, extension)).split('\n')
  const aliases = findAliases(program)
  const tests: Test[] = []
  const waiting: [Node, Test | undefined][] = [[program, undefined]]
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, outer] = next
    const call = node.type === 'CallExpression' ? readCall(node, aliases) : undefined
    const isGroup = !call && outer?.kind !== 'test' && isLoop(node)
    if (call || isGroup) {
      const { line, column } = node.loc!.start
      let start = line - 1
      while (start > 0 && !code[start - 1]!.trim() && lines[start - 1]!.trim()) start--
      tests.push({
        ...{ kind: call?.kind ?? 'loop', names: [...(outer?.names ?? []), ...(call ? [call.name] : [])] },
        ...{ span: [start, node.loc!.end.line], at: { line, column: column + 1 } },
        isSkipped: call?.isSkipped === true || outer?.isSkipped === true,
      })
    }
    for (const child of childrenOf(node).reverse()) waiting.push([child, call || isGroup ? tests.at(-1) : outer])
  }
  const holdsTest = ({ span }: Test) => tests.some((one) => one.kind !== 'loop' && contains(span, one.span))
  return tests.filter((one) => one.kind !== 'loop' || holdsTest(one))
}

const isLoop = (node: Node): boolean =>
  /^For(In|Of)?Statement$/.test(node.type) ||
  (node.type === 'CallExpression' && wordsOf(node.callee).at(-1) === 'forEach')

/** Finds a file's own names for test functions: `const slow = test.skip` maps `slow` to `['test', 'skip']`. */
function findAliases({ body }: Program): Map<string, string[]> {
  const declarations = body.flatMap((statement) =>
    statement.type === 'VariableDeclaration' ? statement.declarations : [],
  )
  return new Map(
    declarations.flatMap(({ id, init }) => {
      const [root = '', ...modifiers] = init ? wordsOf(init) : []
      const isAlias = id.type === 'Identifier' && (TEST.test(root) || SUITE.test(root)) && modifiers.every(isModifier)
      return isAlias ? [[id.name, [root, ...modifiers]] satisfies [string, string[]]] : []
    }),
  )
}

const isModifier = (word: string): boolean => MODIFIER.test(word) || SKIPS.test(word)
const isFunction = (node: Node | undefined) =>
  node?.type === 'ArrowFunctionExpression' || node?.type === 'FunctionExpression'
const isText = (node: Node | undefined) => node?.type === 'StringLiteral' || node?.type === 'TemplateLiteral'
const isAlwaysTrue = (node: Node | undefined) => isText(node) || (node?.type === 'BooleanLiteral' && node.value)

/** Undefined if the call declares no test or suite. */
function readCall(
  call: CallExpression,
  aliases?: Map<string, string[]>,
): (Pick<Test, 'kind' | 'isSkipped'> & { name: string }) | undefined {
  const [title, ...rest] = call.arguments
  const [first = '', ...others] = wordsOf(call.callee)
  const words = [...(aliases?.get(first) ?? [first]), ...others]
  const body = rest.find(isFunction)
  // A subtest, `t.test(…)`, and `Deno.test(…)`.
  const [root = '', ...modifiers] = body && words[1] === 'test' ? words.slice(1) : words
  if (!title || isFunction(title) || !modifiers.every(isModifier)) return
  const isKnown = TEST.test(root) || SUITE.test(root)
  if (body ? !(isKnown || (OWN_TEST.test(root) && isText(title))) : !(isKnown && isText(title))) return

  const isTable = modifiers.includes('each') || modifiers.includes('for')
  return {
    kind: SUITE.test(root) || modifiers.includes('describe') ? 'suite' : 'test',
    name: isTable ? textOf(title).replace(PLACEHOLDER, ANY_TEXT) : textOf(title),
    isSkipped:
      rest.length === 0 || words.some((word) => SKIPS.test(word)) || rest.some(hasSkipOption) || skipsItself(body),
  }
}

/** `it.skip.each([…])` gives `it`, `skip` and `each`. */
function wordsOf(callee: Node, depth = 0): string[] {
  if (callee.type === 'Identifier') return [callee.name]
  if (depth > MAX_CHAIN_LENGTH) return ['']
  const inner = (node: Node) => wordsOf(node, depth + 1)
  if (callee.type === 'CallExpression') return inner(callee.callee)
  if (callee.type === 'TaggedTemplateExpression') return inner(callee.tag)
  if (callee.type === 'MemberExpression') return [...inner(callee.object), ...inner(callee.property)]
  // `(isLinux ? it : it.skip)` runs on some machines.
  return callee.type === 'ConditionalExpression' ? inner(callee.consequent).slice(0, 1) : ['']
}

function textOf(node: Node): string {
  if (node.type === 'StringLiteral') return node.value
  if (node.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.cooked).join(ANY_TEXT)
  return node.type === 'BinaryExpression' && node.operator === '+' ? textOf(node.left) + textOf(node.right) : ANY_TEXT
}

/** `{ skip: true }` or `{ todo: 'why' }`. */
const hasSkipOption = (node: Node): boolean =>
  node.type === 'ObjectExpression' &&
  node.properties.some(
    (one) => one.type === 'ObjectProperty' && SKIPS.test(wordsOf(one.key)[0]!) && isAlwaysTrue(one.value),
  )

/** `t.skip('why')` or Playwright's `test.fixme()`, under no condition. */
function skipsItself(callback: Node | undefined): boolean {
  if (!isFunction(callback) || callback.body.type !== 'BlockStatement') return false
  return callback.body.body.some((statement) => {
    const call = statement.type === 'ExpressionStatement' ? statement.expression : undefined
    if (call?.type !== 'CallExpression' || readCall(call)) return false
    const [reason] = call.arguments
    return /^\w*\.(skip|todo|fixme)$/.test(wordsOf(call.callee).join('.')) && (!reason || isAlwaysTrue(reason))
  })
}
