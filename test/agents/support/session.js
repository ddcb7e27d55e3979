// Runs one agent against the scripted model, and prints what the model was sent. It is started in a network namespace
// of its own, so the model is all that the agent can reach.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { DRIVERS } from './drivers.js'
import { AGENT_BIN } from './install.js'
import { startModel } from './model.js'

const TIMEOUT_MS = 240_000

const { agent, root, cwd, home, calls, prompt, result, flags } = JSON.parse(readFileSync(0, 'utf8'))
execFileSync('ip', ['link', 'set', 'lo', 'up'])
const { url, requests, finished } = await startModel(calls)
const { args, server, env, home: files = {} } = DRIVERS[agent].start(url, root, prompt, flags)
for (const [file, text] of Object.entries(files)) {
  mkdirSync(dirname(join(home, file)), { recursive: true })
  writeFileSync(join(home, file), text)
}

const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`
const start = (words, output) =>
  spawn(join(AGENT_BIN, agent), words, {
    ...{ cwd, timeout: TIMEOUT_MS, stdio: ['ignore', output, 'inherit'] },
    env: { HOME: home, PATH, PWD: cwd, TERM: 'dumb', LANG: 'C.UTF-8', SHELL: '/bin/bash', ...env },
  })

// A script that goes on after a stop needs an agent that outlives its client, as it does in a terminal.
const background = server && calls.includes(null) && start(server.args, 'pipe')
if (background) for await (const line of createInterface(background.stdout)) if (line.includes('listening')) break
const [status] = await once(start([...args, ...(background ? server.clientArgs : [])], 'inherit'), 'exit')
if (background) {
  await Promise.race([finished, once(background, 'exit')])
  background.kill()
}
writeFileSync(result, JSON.stringify(requests))
process.exit(status ?? 1)
