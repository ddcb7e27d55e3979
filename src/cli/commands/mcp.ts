import { serveMcp } from '../../mcp/server.ts'
import { resolveRoot } from '../../workspace/files/root.ts'
import type { CommonFlags } from '../io.ts'

export function run({ root, user }: CommonFlags & { user: boolean }): void {
  serveMcp(resolveRoot(root), user)
}
