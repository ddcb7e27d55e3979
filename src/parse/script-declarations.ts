// Declarations in JavaScript and TypeScript, by Babel's ranges.
import type { Node } from '@babel/types'
import type { Declaration } from '../model/spans.ts'
import { parseScript } from './script.ts'

const MEMBER_OR_DECLARATION =
  /^(?:(?:Function|Class|TS(?:Interface|TypeAlias|Enum|Module))Declaration|TSDeclare(?:Function|Method)|Class\w*(?:Method|Property)|ObjectMethod|TS(?:Method|Property)Signature|TSEnumMember)$/

/** Undefined if Babel can't parse the text. */
export function findScriptDeclarations(text: string, extension: string): Declaration[] | undefined {
  const program = parseScript(text, extension)?.program
  if (!program) return undefined
  const declarations: Declaration[] = []
  const waiting: Node[] = program.body.toReversed()
  const topLevel = new Set(waiting)
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.type === 'ImportDeclaration') continue
    const declared = ('declaration' in node && node.declaration) || node
    if (topLevel.has(node) || isDeclaration(declared)) {
      const first = ('decorators' in declared && declared.decorators?.[0]) || node
      const start = Math.min(first.loc!.start.line, node.loc!.start.line) - 1
      const names = namesOf(declared)
      for (const name of names.length > 0 ? names : [undefined]) {
        declarations.push({ name, span: [start, node.loc!.end.line] })
      }
    }
    for (const child of childrenOf(declared).reverse()) waiting.push(child)
  }
  return declarations
}

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === 'string'
export const childrenOf = (node: Node): Node[] => (Object.values(node) as unknown[]).flat().filter(isNode)

/** Whether a node is a function or class, or a call that is passed one, such as `useCallback(() => …)`. */
function holdsFunction(node: Node | null | undefined): boolean {
  if (node?.type === 'CallExpression') return node.arguments.some(holdsFunction)
  return /^(Arrow)?FunctionExpression$|^ClassExpression$/.test(node?.type ?? '')
}

/** Whether a node below the top level counts as a declaration. A plain variable or statement does not. */
function isDeclaration(node: Node): boolean {
  if (node.type === 'VariableDeclaration') return node.declarations.some(({ init }) => holdsFunction(init))
  if (node.type === 'ExpressionStatement') return holdsFunction(node.expression)
  return node.type === 'ObjectProperty' ? holdsFunction(node.value) : MEMBER_OR_DECLARATION.test(node.type)
}

function namesOf(node: Node | null | undefined): string[] {
  if (!node) return []
  if (node.type === 'Identifier') return [node.name]
  if (node.type === 'StringLiteral') return [node.value]
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(namesOf)
  if (node.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression') {
    return namesOf(node.expression.left)
  }
  if (node.type === 'MemberExpression') return namesOf(node.property)
  if ('key' in node) return namesOf(node.key)
  return 'id' in node ? namesOf(node.id) : []
}
