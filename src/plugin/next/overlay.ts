// Next's dev server has no channel to the page for a config to use. So the page polls a file among Next's static ones.
import { dirname, resolve } from 'node:path'
import type { BuildResult } from '../../features/build/build-result.ts'
import { digest } from '../../model/digest.ts'
import { errorCode } from '../../model/error.ts'
import { getOrCreate } from '../../model/maps.ts'
import { readBrowserFile } from '../../workspace/browser-scripts.ts'
import { readIfThere } from '../../workspace/files/disk.ts'
import { makeFolder, writeOwnFile } from '../../workspace/writing/ownership.ts'
import { NO_ERRORS } from '../overlay/protocol.ts'
import { toOverlayState } from '../overlay/state.ts'

interface NextOverlay {
  /** The module for the page to run, from the app's folder. */
  script: string
  publish: (result: BuildResult) => void
}

const STATE_FILE = 'static/contextia.json'
/** How often the two files are written again if they are gone. A guess. */
const RESTORE_MS = 500

// Next loads its config more than once.
const overlays = new Map<string, NextOverlay | undefined>()

/** Gives nothing if the script can't be written, as the page would then fail to compile. */
export const startOverlay = (folder: string, distDir: string, basePath: string): NextOverlay | undefined =>
  getOrCreate(overlays, folder, () => {
    const url = JSON.stringify(`${basePath}/_next/${STATE_FILE}`)
    const code = `${readBrowserFile('polling-overlay.js')}\ncontextiaOverlay.showFrom(${url})\n`
    // Turbopack reads nothing in `.next/`, or outside its root, where this package may lie. webpack's cache takes a file
    // in `node_modules` to be the same for as long as its name is.
    const script = `./node_modules/.cache/contextia/overlay-${digest(code).slice(0, 8)}.js`
    if (!keepFile(resolve(folder, script), code)) return undefined

    let state = JSON.stringify(NO_ERRORS)
    function save(): void {
      keepFile(resolve(folder, script), code)
      keepFile(resolve(folder, distDir, 'dev', STATE_FILE), state)
    }
    // Next cleans its folder some time after it has read the config, and a cache may be deleted at any time.
    setInterval(save, RESTORE_MS).unref()
    return {
      script,
      publish(result) {
        state = JSON.stringify(toOverlayState(result))
        save()
      },
    }
  })

/** Returns whether the file now holds the text. */
function keepFile(path: string, text: string): boolean {
  try {
    if (readIfThere(path) === text) return true
    makeFolder(dirname(path))
    writeOwnFile(path, text)
    return true
  } catch (error) {
    if (!errorCode(error)) throw error
    return false
  }
}
