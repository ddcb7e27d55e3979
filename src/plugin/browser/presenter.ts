// Decides what the page shows: the errors, a badge in their place, or nothing.
import type { OverlayState } from '../overlay/protocol.ts'
import { dismiss, forgetDismissal, readDismissal } from './dismissal.ts'
import { createBadge, type View, type ViewOptions } from './elements.ts'
import { interceptEscape } from './escape-key.ts'
import { openLayer, watchModals } from './modals.ts'

/** The dev server's own overlay, which shares the window with ours. */
export interface ServerOverlay {
  selector: string
  close: (element: HTMLElement) => void
}

export interface Presenter<State> {
  show(state: State): void
  /** Takes the overlay out of the page until the current task has ended, without dismissing it. */
  hideBriefly(): void
}

/**
 * How long other errors, or none, must last to end a dismissal. Some editors save by moving the old file away first, and
 * its errors are gone for that moment. A guess.
 */
const SETTLE_MS = 1000

/** `open` adds an overlay to the page. */
export function createPresenter<State extends OverlayState>(
  open: (state: State, options: ViewOptions) => View,
  serverOverlay?: ServerOverlay,
): Presenter<State> {
  /** Nothing until the server has answered. */
  let state: State | undefined
  let lastReceived = ''
  let settling: ReturnType<typeof setTimeout> | undefined
  let view: View | undefined
  let layer: HTMLDialogElement | undefined
  let badge: HTMLElement | undefined
  let other: HTMLElement | undefined
  let scrollTop = 0
  let isHidden = false

  const observer = new MutationObserver(update)
  const hasModal = watchModals(() => view && queueMicrotask(redraw))
  // The first Escape is for the server's overlay. webpack-dev-server 5.2 stops listening once it has closed one.
  const listenInFrame = interceptEscape(() => {
    if (!view) return false
    if (other) serverOverlay?.close(other)
    else onDismiss()
    return true
  })

  const findOther = () =>
    [...(serverOverlay ? document.querySelectorAll<HTMLElement>(serverOverlay.selector) : [])].find(
      (element) => element !== view?.element,
    )

  function clear(): void {
    const closing = view
    view = undefined
    if (closing?.element.isConnected) scrollTop = closing.list?.scrollTop ?? 0
    // This gives the focus back to the app's dialog.
    layer?.close()
    closing?.close?.()
    for (const element of [closing?.element, layer, badge]) element?.remove()
    layer = badge = undefined
  }

  function redraw(): void {
    clear()
    update()
  }

  function onDismiss(): void {
    dismiss(state!.key)
    redraw()
  }

  function reopen(): void {
    forgetDismissal()
    redraw()
  }

  function update(): void {
    if (!document.body) return
    observer.observe(document.body, { childList: true })
    // An app that rewrites the body takes the overlay with it.
    if (view && !view.element.isConnected) clear()
    if (state && readDismissal() === state.key) {
      badge ??= createBadge(state, reopen)
      if (!badge.isConnected) document.body.append(badge)
    } else if (state?.key && !view && !isHidden) {
      layer = hasModal() ? openLayer() : undefined
      view = open(state, { parent: layer ?? document.body, onDismiss })
      if (view.list) view.list.scrollTop = scrollTop
    }

    const beside = view && findOther()
    if (beside !== other) placeInHalf(other, undefined)
    other = beside
    placeInHalf(other, 'top')
    placeInHalf(view?.element, other && 'bottom')
    for (const element of [other, view?.element]) {
      if (element instanceof HTMLIFrameElement && element.contentWindow) listenInFrame(element.contentWindow)
    }
  }

  function apply(next: State): void {
    clear()
    if (next.key !== state?.key) scrollTop = 0
    if (next.key !== readDismissal()) forgetDismissal()
    state = next
    update()
  }

  // The body may not be there yet, and a router may replace it.
  observer.observe(document.documentElement, { childList: true })
  return {
    show(next) {
      if (JSON.stringify(next) === lastReceived) return
      lastReceived = JSON.stringify(next)
      clearTimeout(settling)
      if ((readDismissal() ?? next.key) === next.key) apply(next)
      else settling = setTimeout(() => apply(next), SETTLE_MS)
    },
    hideBriefly() {
      isHidden = true
      clear()
      setTimeout(() => {
        isHidden = false
        update()
      })
    },
  }
}

/** Both servers' overlays fill the window. `contain` makes their fixed parts keep to the half too. */
function placeInHalf(element: HTMLElement | undefined, half: 'top' | 'bottom' | undefined): void {
  if (!element || (!half && !element.style.contain) || element.style.display === 'contents') return
  const style = { top: half === 'bottom' ? '50vh' : '0', height: half ? '50vh' : '100vh', contain: 'strict' }
  Object.assign(element.style, style, { position: 'fixed', left: '0', width: '100vw' })
}
