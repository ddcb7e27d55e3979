// Runs in the page, and drives the dev server's own overlay. Sent as ordinary errors, link problems would hold back hot
// updates, vanish with the next one, and come back however often they were dismissed.
// The overlay's class names and `close` method are those of `ErrorOverlay` in Vite 8.4.5's dist/client/client.mjs.
import type { ViteHotContext } from 'vite/types/hot.js'
import { VITE_EVENT, type ViteOverlayState } from '../overlay/protocol.ts'
import { openPanel, type View, type ViewOptions } from './elements.ts'
import { createPresenter } from './presenter.ts'

type OverlayElement = HTMLElement & { close: () => void }
type OverlayClass = new (error: ViteOverlayState['error']) => OverlayElement

/** Without `Overlay`, the errors are shown in a panel. */
export function showInVite(hot: ViteHotContext, Overlay?: OverlayClass): void {
  const presenter = createPresenter<ViteOverlayState>(
    Overlay ? (state, options) => openOverlay(Overlay, state, options) : openPanel,
    Overlay && { selector: 'vite-error-overlay', close: (element) => (element as OverlayElement).close() },
  )
  let isFirstUpdate = true

  hot.on(VITE_EVENT, (state: ViteOverlayState) => presenter.show(state))
  // At the first update, Vite reloads a page that has an overlay. No event follows an update that throws.
  hot.on('vite:beforeUpdate', () => {
    if (isFirstUpdate) presenter.hideBriefly()
    isFirstUpdate = false
  })
  hot.send(VITE_EVENT)
}

function openOverlay(
  Overlay: OverlayClass,
  { error, root = '' }: ViteOverlayState,
  { parent, onDismiss }: ViewOptions,
): View {
  const element = new Overlay(error)
  const close = element.close.bind(element)
  // Vite closes every overlay at each update and error. Only the user may close this one.
  element.close = () => undefined
  element.addEventListener('click', onDismiss)

  const parts = (selector: string) => [...element.shadowRoot!.querySelectorAll<HTMLElement>(selector)]
  // A link keeps the whole path for the editor.
  for (const link of parts('.file-link')) link.textContent = link.textContent.replace(root, '')
  for (const { style } of parts('.message, .file, .stack'))
    Object.assign(style, { whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' })
  parent.append(element)
  return { element, list: parts('.backdrop')[0], close }
}
