// Finds Chrome or Chromium for the browser tests. Run as a script, it installs one if there is none.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { chromium } from 'playwright-core'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome']
const PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
]

const DISABLED_FEATURES = [
  // Chromium 156 loads two pages for the address bar of each window, which is over a third of the cost of opening one.
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup',
  // Chromium reads only the last `--disable-features`, so these repeat that of Playwright 1.66 (its chromiumSwitches.ts).
  'AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable',
  'LensOverlay,MediaRouter,PaintHolding,SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning',
  'AvoidCorsURLLoaderRestartOnRedirect,TcpPortRandomizationWin,OptimizationHints,NetworkTimeServiceQuerying',
  'AimEnabled,PreconnectToSearch,msForceBrowserSignIn,msEdgeUpdateLaunchServicesPreferredVersion',
]

export function findChromium() {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)))
  return [process.env.CHROME_PATH, ...onPath, ...PLACES, chromium.executablePath()].find(
    (path) => path && existsSync(path),
  )
}

export function launchChromium() {
  const executablePath = findChromium()
  if (!executablePath)
    throw new Error('No Chrome or Chromium was found. Run "npm test", which installs one, or set CHROME_PATH.')
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', `--disable-features=${DISABLED_FEATURES.join()}`],
  })
}

function install() {
  const run = (command) =>
    spawnSync(command, { shell: true, stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
  if (process.getuid?.() === 0) run('apt-get update -qq && apt-get install -y -qq chromium')
  if (!findChromium()) run('npx playwright-core install chromium')
  if (findChromium()) return
  console.error('Chromium could not be installed. Install Chrome or Chromium, or set CHROME_PATH.')
  process.exitCode = 1
}

if (process.argv[1] === fileURLToPath(import.meta.url) && !findChromium()) install()
