import type { Position } from '../model/diagnostic.ts'

/** YAML with positions. Every scalar is text, so that `010` and `1.10` stay as they were typed. */
export type YamlNode = YamlText | YamlList | YamlMap

export interface YamlText extends Position {
  kind: 'text'
  value: string
  quoted: boolean
}

export interface YamlList extends Position {
  kind: 'list'
  items: YamlNode[]
}

export interface YamlMap extends Position {
  kind: 'map'
  fields: Field[]
}

/** The position is the key's. */
export interface Field extends Position {
  key: string
  /** The key in snake case, however it was typed. */
  name: string
  value: YamlNode
}

export const toName = (key: string): string =>
  key
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[- ]/g, '_')
    .toLowerCase()

/** Why some YAML, or a value in it, can't be used. The caller turns it into a diagnostic or a `ContextiaError`. */
export class ParseError extends Error {
  readonly at: Position
  readonly suggestion: string | undefined

  constructor(at: Position, cause: string, suggestion?: string) {
    super(cause)
    this.at = { line: at.line, column: at.column }
    this.suggestion = suggestion
  }
}

export class LimitError extends ParseError {}
