// What the code map needs from a module: what it imports, and the signatures of what it exports.
import type * as Ast from '@babel/types'
import { findScripts } from './comments.ts'
import { extensionOf, syntaxOf } from './languages.ts'
import { parseScript } from './script.ts'

export interface Import {
  specifier: string
  isTypeOnly: boolean
  /** Every imported name starts with `_`. */
  isPrivate: boolean
}

export interface Module {
  imports: Import[]
  names: string[]
  signatures: string[]
}

const MAX_SIGNATURE = 160
const MAX_MEMBERS = 8
const CALLED_IMPORT = /(?<![\w$.])(?:import|require)\(\s*(['"])([^'"\n]{1,300})\1/g
const ANY_IMPORT = /\b(?:from|import)\s*(['"])([^'"\n]{1,300})\1/g

export const isModule = (file: string): boolean => /\.([cm]?[jt]sx?|vue|svelte|astro)$/i.test(file)

export function readModule(file: string, text: string): Module {
  const module: Module = { imports: [], names: [], signatures: [] }
  const syntax = syntaxOf(extensionOf(file)) ?? []
  for (const { code, extension } of syntax === 'script'
    ? [{ code: text, extension: extensionOf(file) }]
    : findScripts(text, syntax)) {
    const tree = parseScript(code, extension)
    for (const statement of tree?.program.body ?? []) readStatement(statement, code, module, tree!.program.body)
    const comments = tree?.comments ?? []
    // Dynamic imports and `require` are found by pattern. So are all imports of a file that Babel can't parse.
    for (const { 2: specifier, index } of [
      ...code.matchAll(CALLED_IMPORT),
      ...(tree ? [] : code.matchAll(ANY_IMPORT)),
    ]) {
      if (comments.some(({ start, end }) => start! <= index && index < end!)) continue
      module.imports.push({ specifier: specifier!, isTypeOnly: false, isPrivate: false })
    }
  }
  return { ...module, names: [...new Set(module.names)], signatures: [...new Set(module.signatures)] }
}

const nameOf = (node: Ast.Node | null | undefined): string =>
  node?.type === 'Identifier' ? node.name : node?.type === 'StringLiteral' ? node.value : ''

function readStatement(node: Ast.Statement, code: string, module: Module, siblings: Ast.Statement[]): void {
  if ('source' in node && node.source) {
    const taken = ('specifiers' in node && node.specifiers) || []
    const isType = (part: object) =>
      Object.entries(part).some(([key, value]) => /^(im|ex)portKind$/.test(key) && value === 'type')
    const names = taken.map((part) => nameOf('imported' in part ? part.imported : 'local' in part ? part.local : null))
    module.imports.push({
      specifier: node.source.value,
      isTypeOnly: isType(node) || (taken.length > 0 && taken.every(isType)),
      isPrivate: names.length > 0 && names.every((name) => name.startsWith('_')),
    })
    return
  }
  if (node.type !== 'ExportNamedDeclaration' && node.type !== 'ExportDefaultDeclaration') return

  const listed = 'specifiers' in node ? node.specifiers.map((part) => nameOf('local' in part ? part.local : null)) : []
  const names = new Set([...listed, nameOf(node.declaration)])
  const declared = names.size > 1 || !names.has('') ? siblings.flatMap((other) => readSignatures(other, code)) : []
  const exported = [
    ...(node.declaration ? readSignatures(node.declaration, code) : []),
    ...declared.filter(({ name }) => names.has(name)),
  ]
  for (const { name, signature } of exported) {
    const line = signature
      .replace(/\/\*[^]*?\*\/|\/\/ .*/g, '')
      .replace(/\s+/g, ' ')
      .replace(/([([]) |,? ([)\]])/g, '$1$2')
      .trim()
    if (name) module.names.push(name)
    module.signatures.push(
      line.length > MAX_SIGNATURE ? `${line.slice(0, MAX_SIGNATURE).replace(/[\ud800-\udbff]$/, '')}…` : line,
    )
  }
}

/** The name and signature of a declaration, without its body or value. */
function readSignatures(node: Ast.Node, code: string): { name: string; signature: string }[] {
  const upTo = (from: Ast.Node, to: Ast.Node | null | undefined) => code.slice(from.start!, to?.start ?? from.end!)
  if (node.type === 'VariableDeclaration') {
    return node.declarations.map(({ id, init }) => {
      const isFunction = init?.type === 'ArrowFunctionExpression' || init?.type === 'FunctionExpression'
      const value = isFunction ? ` = ${upTo(init, init.body).replace(/\s*=>[\s(]*$/, '')}` : ''
      return { name: nameOf(id), signature: `${node.kind} ${upTo(id, null)}${value}` }
    })
  }
  if (!('id' in node) || !node.type.endsWith('Declaration')) return []
  const name = nameOf(node.id)
  if (node.type === 'ClassDeclaration') {
    const methods = node.body.body.flatMap((member) =>
      member.type === 'ClassMethod' && member.kind !== 'constructor' && member.accessibility !== 'private'
        ? `${nameOf(member.key)}()`
        : [],
    )
    const members =
      methods.length > 0
        ? ` { ${methods.slice(0, MAX_MEMBERS).join(', ')}${methods.length > MAX_MEMBERS ? ', …' : ''} }`
        : ''
    return [
      { name, signature: `class ${name}${node.superClass ? ` extends ${upTo(node.superClass, null)}` : ''}${members}` },
    ]
  }
  const body = 'body' in node && !Array.isArray(node.body) ? node.body : null
  return [{ name, signature: upTo(node, body).replace(/;$/, '') }]
}
