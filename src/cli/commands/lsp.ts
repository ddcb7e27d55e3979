import { serveLsp } from '../../lsp/server.ts'
import { resolveRoot } from '../../workspace/files/root.ts'
import type { CommonFlags } from '../io.ts'

export function run({ root }: CommonFlags): void {
  serveLsp(root === undefined ? undefined : resolveRoot(root))
}
