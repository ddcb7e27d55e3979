import { resolve } from 'node:path'
import type { FSWatcher } from 'chokidar'
import { errorCode } from '../../model/error.ts'
import { chokidar } from '../../model/libraries.ts'
import { toSet } from '../../model/maps.ts'
import { isOutside, parentOf } from '../../model/paths.ts'
import type { DiskSnapshot } from './disk-snapshot.ts'
import { fromRoot, toPosix } from '../files/disk.ts'
import { isNeverListed } from '../listing/file-list.ts'
import type { Layout } from '../listing/layout.ts'
import { createSnapshotAudit } from './snapshot-audit.ts'
import { CONFIG_ONLY, planWatches } from './watch-plan.ts'

export interface Watcher {
  /** Call after each compile. Without a layout, as when the config is broken, the watches stay as they are. */
  follow(layout: Layout | undefined): void
  /** Takes an event from another program's watcher. `isEdit` says that only a file's content has changed. */
  report(absolute: string, isEdit: boolean): void
  close(): void
}

export interface WatcherOptions {
  onChange: () => void
  warn: (message: string) => void
  /** Returns true if the caller will `report` every change below the root, which then needs no watches here. */
  isWatchedElsewhere?: (layout: Layout) => boolean
}

/** Guesses. One save is several events, microseconds apart; a branch switch is thousands, over seconds. */
const DELAY_MS = { save: 2, burst: 60, max: 1500 }
const MIN_BURST_EVENTS = 20
/** How many new folders are watched for an editor that misses them. The audit covers any others. A guess. */
const MAX_NESTED_FOLDERS = 200
const LIMIT_REACHED =
  "The system's limit on file watches is reached, so some changes go unnoticed. Leave large folders out with check.ignore_patterns."

/**
 * Keeps a snapshot up to date, and calls `onChange` when the project may have changed. It sees new files anywhere,
 * which no bundler's list of dependencies does. It does not keep the process alive.
 *
 * @decision DEC-WATCHER
 */
export function createWatcher(snapshot: DiskSnapshot, options: WatcherOptions): Watcher {
  const { root } = snapshot.files
  const { notify, cancel } = debounce(options.onChange)
  const audit = createSnapshotAudit(snapshot, notify)
  let layout: Layout | undefined
  let plan = CONFIG_ONLY
  let rootWatcher: FSWatcher | undefined
  let others = { key: '', watchers: [] as FSWatcher[] }
  /** The folders that were there when another program took the watching over. */
  let delegatedFolders: ReadonlySet<string> = new Set()
  /** See `updateNestedWatcher`. */
  let nested: { key: string; watcher?: FSWatcher } = { key: '' }
  let hasStarted = false
  let isDelegated = false
  let isAtLimit = false
  let hasWarned = false
  // What the first compile reads is kept too. It is compared with the disk once the watches are in place.
  snapshot.limitTo((folder) => !isOutside(folder))

  /** chokidar asks about each path several times, and `fromRoot` is slow enough to show in a large project's start. */
  const prefix = `${toPosix(root)}/`
  const toPath = (absolute: string) =>
    absolute.startsWith(prefix) ? absolute.slice(prefix.length) : fromRoot(root, absolute)

  function onEvent(path: string, isEdit: boolean): void {
    snapshot.forget(path)
    // An ignored file that keeps changing, such as a log, is no reason to compile.
    if (isEdit && !plan.isRead(path) && !plan.isRead(`${path}/`)) return
    audit.checkLater(path)
    notify()
  }

  function onError(error: unknown): void {
    if (isAtLimit || !/^(ENOSPC|EMFILE)$/.test(errorCode(error) ?? '')) return
    isAtLimit = true
    // It is not known which folders lack a watch, so from now on each compile looks at all of them.
    snapshot.limitTo(() => false)
    if (!hasWarned) options.warn(LIMIT_REACHED)
    hasWarned = true
  }

  function watch(folders: string[], isWatched: (path: string) => boolean, onFault = onError): FSWatcher {
    return (
      chokidar()
        .watch(
          folders.map((folder) => resolve(root, folder)),
          {
            ignored: (absolute) => !isWatched(toPath(absolute)),
            ignoreInitial: true,
            ignorePermissionErrors: true,
            followSymlinks: false,
            atomic: false,
            persistent: false,
          },
        )
        .on('all', (event, absolute) => onEvent(toPath(absolute), event === 'change'))
        // Something may have changed between the listing and now.
        .on('ready', notify)
        .on('error', onFault)
    )
  }

  const hasListedName = (path: string) => !isNeverListed(path.slice(parentOf(path).length))
  const isUnderRootWatch = (path: string) => hasListedName(path) && plan.isUnderRootWatch(parentOf(path))

  /** chokidar adds and removes the watches of folders that come and go, so this is seldom needed a second time. */
  function restartRootWatcher(): void {
    void rootWatcher?.close()
    isAtLimit = false
    rootWatcher = isDelegated ? undefined : watch([''], isUnderRootWatch).on('ready', () => audit.checkAllNow())
  }

  function watchFolders(folders: string[], onFault = onError): FSWatcher {
    const listed = new Set(folders)
    const tops = folders.filter((folder) => !listed.has(parentOf(folder)))
    return watch(tops, (path) => hasListedName(path) && (listed.has(parentOf(path)) || listed.has(`${path}/`)), onFault)
  }

  /** The file may not exist yet, so its folder is watched, but nothing else in that. */
  const watchFile = (file: string): FSWatcher =>
    watch([parentOf(file)], (path) => path === file || `${path}/` === parentOf(file))

  function updateOtherWatchers(): void {
    const { otherFolders, outerGitignores } = plan
    const key = [...otherFolders, ...outerGitignores].join('\0')
    if (key === others.key) return
    for (const watcher of others.watchers) void watcher.close()
    const watchers = [
      ...(otherFolders.length > 0 ? [watchFolders(otherFolders)] : []),
      ...outerGitignores.map(watchFile),
    ]
    others = { key, watchers }
  }

  /**
   * On Linux, VS Code's watcher (@parcel/watcher 2.5.6) reports nothing from a new folder that was made together with
   * its parent, as by `mkdir -p`. So those are watched here.
   */
  function updateNestedWatcher(): void {
    const isNew = (folder: string) => !delegatedFolders.has(folder)
    const all = isDelegated ? layout!.folders.filter((folder) => isNew(folder) && isNew(parentOf(folder))) : []
    const folders = all.slice(0, MAX_NESTED_FOLDERS)
    const key = folders.join('\0')
    if (key === nested.key) return
    void nested.watcher?.close()
    // To lack these few watches is no reason to warn.
    nested = key ? { key, watcher: watchFolders(folders, () => undefined) } : { key }
  }

  /** Whether a folder that chokidar was told to skip is no longer ignored, or the reverse after watches ran out. */
  function needsRestart(earlier: Layout): boolean {
    const listed = toSet(layout!.folders)
    if (earlier.skippedFolders.some((folder) => listed.has(folder))) return true
    return isAtLimit && earlier.folders.some((folder) => !listed.has(folder) && !plan.isUnderRootWatch(folder))
  }

  return {
    follow(next = layout) {
      audit.checkAllEventually()
      const [earlier, wasDelegated] = [layout, isDelegated]
      isDelegated = next !== undefined && options.isWatchedElsewhere?.(next) === true
      if (hasStarted && next === earlier && isDelegated === wasDelegated) return
      layout = next
      plan = layout ? planWatches(layout) : CONFIG_ONLY
      if (!earlier || isDelegated !== wasDelegated || needsRestart(earlier)) restartRootWatcher()
      if (isDelegated && !wasDelegated) delegatedFolders = toSet(layout!.folders)
      updateOtherWatchers()
      updateNestedWatcher()
      if (!isAtLimit) snapshot.limitTo(plan.isUnderRootWatch)
      hasStarted = true
    },
    report(absolute, isEdit) {
      const path = fromRoot(root, absolute)
      if (isDelegated && isUnderRootWatch(path)) onEvent(path, isEdit)
    },
    close() {
      cancel()
      audit.close()
      snapshot.limitTo(() => false)
      for (const watcher of [rootWatcher, nested.watcher, ...others.watchers]) void watcher?.close()
    },
  }
}

function debounce(run: () => void): { notify: () => void; cancel: () => void } {
  let timer: NodeJS.Timeout | undefined
  let events = 0
  let since = 0
  function flush(): void {
    events = 0
    run()
  }
  return {
    notify() {
      if (events++ === 0) since = performance.now()
      else if (performance.now() - since > DELAY_MS.max) return
      clearTimeout(timer)
      timer = setTimeout(flush, events < MIN_BURST_EVENTS ? DELAY_MS.save : DELAY_MS.burst).unref()
    },
    cancel: () => clearTimeout(timer),
  }
}
