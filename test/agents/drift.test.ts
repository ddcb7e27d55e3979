// Each agent's model hears, before it stops, which document its edit has made wrong.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { spec } from '../support/project.ts'
import { converse, setUpShop } from './support/converse.ts'
import { DRIVERS } from './support/drivers.js'

const NOTICE = '3600 is now 7200 in src/auth/login.ts:2'

// `opencode run` exits when its session goes idle, before a plugin can add to it.
test.each(Object.keys(DRIVERS).filter((agent) => agent !== 'opencode'))(
  '%s hears once of the value that it outdated',
  (agent) => {
    const { read, edit } = DRIVERS[agent]
    function change(value) {
      const root = setUpShop(agent, spec('SPEC-AUTH', 'paths: [src/auth]', `A login's \`ttl\` is ${value} seconds.`))
      const file = join(root, 'src/auth/login.ts')
      return converse(agent, root, [read(file), edit(file, 'export const ttl = 3600', 'export const ttl = 7200')])
    }
    const [wrong, right] = [change(3600), change(7200)]
    // Claude Code 2.1 shows its model a Stop hook's reason twice. A second notice would have cost a fifth request.
    expect(wrong.map((request) => request.includes(NOTICE))).toEqual([false, false, false, true])
    expect(right.map((request) => request.includes('out of date. These lines'))).toEqual([false, false, false])
  },
)
