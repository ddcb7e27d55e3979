// Reads the user's private `user.md`. It is only for live answers, and must reach no emitted file and no cache.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { chooseWhole } from '../bundle/select.ts'
import type { Choice } from '../bundle/types.ts'
import { LIMITS } from '../model/limits.ts'
import { parseDocument } from '../parse/artifact.ts'
import { readIfThere, statIfThere } from '../workspace/disk.ts'

const USER_ID = 'user'

export function readUserFacts(): Choice[] {
  const path = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'contextia/user.md')
  const text = (statIfThere(path)?.size ?? Infinity) <= LIMITS.artifactBytes && readIfThere(path)
  if (!text || !text.trim()) return []
  return [chooseWhole({ ...parseDocument(path, text), id: USER_ID, type: 'identity' })]
}

export const isUserFacts = ({ artifact: { id, type } }: Choice): boolean => id === USER_ID && type === 'identity'
