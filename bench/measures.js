import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import {
  bareNode,
  build,
  check,
  cold,
  drift,
  failingCheck,
  floor,
  hook,
  hookOnUngoverned,
  latCheck,
  query,
  queryAfterEdit,
  repomix,
  restored,
  suggest,
  viteBuild,
  warm,
} from './commands.js'
import { EDITS, startDevServer } from './dev-server.js'
import { KEYSTROKES, startLanguageServer, timeLanguageServerStart } from './language-server.js'
import { startMcpServer } from './mcp-server.js'
import { SHAPES } from './workload/shapes.js'

const SPECS = '.contextia/system/specs'
const MAX_BYTES = 600 * 2 ** 20
const HEAP = { nodeFlags: ['--max-old-space-size=768'] }

const named = (label, command) => ({ ...command, label })

const compareVite = (state, { main }, compare) =>
  compare(state(viteBuild, main(), { plugin: true }), state(viteBuild, main(), { plugin: false }))

/** Each yields its rows. A target is `atMost` (times the baseline), `atMostMs` or `timesAsFast` (as the baseline). */
export const MEASURES = {
  async *'check-cold'({ main, lat }, compare) {
    yield { ...(await compare(cold(check, main()), latCheck(lat()))), timesAsFast: 4 }
  },

  async *'check-warm'({ main }, compare) {
    yield { ...(await compare(warm(check, main()), floor(main()))), atMost: 3 }
  },

  async *'build-cold'({ main }, compare) {
    yield { ...(await compare(cold(build, main()), repomix(main()))), timesAsFast: 1.2 }
  },

  async *'build-warm'({ main }, compare) {
    yield { ...(await compare(warm(build, main()), repomix(main()))), timesAsFast: 3.5 }
  },

  async *'vite-cold'(projects, compare) {
    yield { ...(await compareVite(cold, projects, compare)), atMost: 1.7 }
  },

  async *'vite-restored'(projects, compare) {
    yield { ...(await compareVite(restored, projects, compare)), atMost: 1.35 }
  },

  async *'vite-warm'(projects, compare) {
    yield { ...(await compareVite(warm, projects, compare)), atMost: 1.2 }
  },

  async *dev({ main, served }, compare) {
    const baseline = cold(build, main())
    const server = await startDevServer(served())
    const rows = []
    let ended
    try {
      for (const edit of EDITS) {
        rows.push(await compare({ label: `dev server, ${edit.label}`, run: () => server.save(edit) }, baseline))
      }
    } finally {
      ended = await server.stop()
    }
    for (const row of rows) yield { ...row, subject: { ...row.subject, memory: ended.memory }, atMost: 0.1 }
  },

  async *lsp({ main, served }, compare) {
    const baseline = cold(build, main())
    await cold(build, served()).run()
    const server = await startLanguageServer(served())
    try {
      for (const keystroke of KEYSTROKES) {
        const subject = { label: `language server, ${keystroke.label}`, run: () => server.type(keystroke) }
        yield { ...(await compare(subject, baseline)), atMost: 0.1 }
      }
    } finally {
      await server.stop()
    }
  },

  async *'lsp-large'({ large }, compare) {
    // The baseline clears the output, in which the keystrokes look up their files.
    await cold(build, large()).run()
    const keystrokes = KEYSTROKES.map((keystroke) => {
      const file = keystroke.findFile(large())
      return { ...keystroke, findFile: () => file }
    })
    const baseline = cold(check, large())
    for (const watchesFiles of [false, true]) {
      const label = `large project, language server with ${watchesFiles ? "the editor's" : 'its own'} watcher`
      const start = { label: `${label}, warm start`, run: () => timeLanguageServerStart(large(), { watchesFiles }) }
      yield await compare(start, baseline)
      const server = await startLanguageServer(large(), { watchesFiles })
      try {
        await server.watching
        for (const subject of [
          ...keystrokes.map((keystroke) => ({ label: keystroke.label, run: () => server.type(keystroke) })),
          { label: 'a `mkdir`', run: () => server.makeFolder({ withFile: false }) },
          { label: 'a new folder with a file', run: () => server.makeFolder({ withFile: true }) },
        ]) {
          yield { ...(await compare(named(`${label}, ${subject.label}`, subject), baseline)), atMost: 0.1 }
        }
      } finally {
        await server.stop()
      }
    }
  },

  async *'lsp-memory'({ served }) {
    await cold(build, served()).run()
    const server = await startLanguageServer(served())
    try {
      const heaps = []
      for (let edits = 1; edits <= 1000; edits++) {
        await server.type(KEYSTROKES[edits % KEYSTROKES.length])
        if (edits % 500 === 0)
          heaps.push({ label: `language server, heap after ${edits} edits`, bytes: await server.measureHeap() })
      }
      const [baseline, subject] = heaps
      yield { subject, baseline, ratio: subject.bytes / baseline.bytes, atMost: 1.05 }
    } finally {
      await server.stop()
    }
  },

  async *hook({ main }, compare) {
    await cold(build, main()).run()
    yield { ...(await compare(hook(main()), bareNode(main()))), atMost: 4 }
  },

  async *query({ main }, compare) {
    for (const isNew of [false, true]) {
      yield { ...(await compare(warm(query, main(), { isNew }), warm(check, main()))), atMost: 2 }
    }
  },

  async *'query-edit'({ served }, compare) {
    const { root } = served()
    const specs = readdirSync(join(root, SPECS)).map((name) => `${SPECS}/${name}`)
    const again = query(served(), { isNew: false })
    yield { ...(await compare(queryAfterEdit(served(), specs), again)), atMost: 1.5 }
  },

  async *'query-large'({ large }, compare) {
    const onLarge = (command) => named(`large workload, ${command.label}`, command)
    const again = query(large(), { isNew: false })
    const coldQuery = named('cold `contextia context --query`', cold(query, large(), { isNew: false }))
    const first = await compare(onLarge(cold(hookOnUngoverned, large(), { mustFinish: false })), coldQuery)
    yield { ...first, atMost: 0.2 }
    const memory = { label: `large workload, peak memory of a ${coldQuery.label}`, bytes: first.baseline.memory }
    yield {
      subject: memory,
      baseline: { label: 'the limit', bytes: MAX_BYTES },
      ratio: memory.bytes / MAX_BYTES,
      atMost: 1,
    }
    yield { ...(await compare(onLarge(hookOnUngoverned(large(), { mustFinish: true })), again)), atMostMs: 2000 }
    yield { ...(await compare(onLarge(queryAfterEdit(large(), large().documents)), again)), atMost: 1.5 }
  },

  async *'query-server'({ main }, compare) {
    const server = await startMcpServer(main())
    try {
      yield { ...(await compare({ label: 'MCP server, a query', run: server.ask }, check(main()))), atMostMs: 100 }
    } finally {
      await server.stop()
    }
  },

  async *suggest({ main }, compare) {
    yield { ...(await compare(cold(suggest, main()), cold(build, main()))), atMost: 3 }
  },

  async *'suggest-scale'({ main, tenfold }, compare) {
    const large = named('ten times the workload, cold `contextia suggest`', cold(suggest, tenfold()))
    yield { ...(await compare(large, named('the workload', cold(suggest, main())))), atMost: 10 }
  },

  async *drift({ branch }, compare) {
    yield { ...(await compare(warm(drift, branch(), { since: 'main' }), warm(check, branch()))), atMost: 3 }
    yield { ...(await compare(warm(drift, branch()), warm(check, branch()))), atMost: 2 }
  },

  async *'drift-scale'({ branch, tenfoldBranch }, compare) {
    for (const [state, options] of [[cold], [warm], [warm, { since: 'main' }]]) {
      const large = state(drift, tenfoldBranch(), options)
      const small = named('the workload', state(drift, branch(), options))
      yield { ...(await compare(named(`ten times the workload, ${large.label}`, large), small)), atMost: 10 }
    }
  },

  async *scale({ main, tenfold }, compare) {
    const large = named('ten times the workload, cold build in a 768 MB heap', cold(build, tenfold(), HEAP))
    const { subject, baseline, ratio } = await compare(large, named('the workload', cold(build, main(), HEAP)))
    yield { subject, baseline, ratio, atMost: 10 }
    yield {
      subject: { label: 'ten times the workload, output', bytes: subject.bytes },
      baseline: { label: baseline.label, bytes: baseline.bytes },
      ratio: subject.bytes / baseline.bytes,
      atMost: 10,
    }
  },

  // Four times the input: a ratio above 4 is a cost that grows faster than its input.
  async *shapes({ shaped }, compare) {
    for (const shape of SHAPES) {
      const [full, quarter] = [1, 0.25].map((size) =>
        shape.deadLinks
          ? cold(failingCheck, shaped(shape, size), { deadLinks: shape.deadLinks * size })
          : cold(build, shaped(shape, size)),
      )
      yield { ...(await compare(named(shape.label, full), named('a quarter of it', quarter))), atMost: 4 }
    }
  },

  async *peers({ main, lat }, compare) {
    for (const peer of [latCheck(lat()), repomix(main()), cold(viteBuild, main(), { plugin: false })]) {
      yield await compare(peer, floor(main()))
    }
  },
}
