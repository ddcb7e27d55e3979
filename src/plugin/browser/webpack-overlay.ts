// Runs in the page, and drives webpack-dev-server's own overlay. Compilation errors would hold back hot updates.
// The events, element ID and button are those of version 5.2.7, in its client/overlay.js and client/index.js.
import { type OverlayState, PLUGIN_NAME } from '../overlay/protocol.ts'
import type { View, ViewOptions } from './elements.ts'
import { createPresenter } from './presenter.ts'

type CreateOverlay = (options: object) => { send(event: object): void }
type ClientMessage = { type?: string; data?: { pluginName?: string } } | null

const DISMISS_BUTTON = 'button[aria-label=Dismiss]'

export function showInWebpack(createOverlay: CreateOverlay, url: string): void {
  const presenter = createPresenter((state, options) => openOverlay(createOverlay, state, options), {
    selector: '#webpack-dev-server-client-overlay',
    close: (frame) => (frame as HTMLIFrameElement).contentDocument?.querySelector<HTMLElement>(DISMISS_BUTTON)?.click(),
  })

  // The dev server's client posts one of these when it connects, after each compilation, and when the plugin has news.
  addEventListener('message', ({ data: message }: MessageEvent<ClientMessage>) => {
    const isOurs = message?.type === 'webpackProgress' && message.data?.pluginName === PLUGIN_NAME
    if (!isOurs && !/^webpack(Ok|StillOk|Warnings|Errors)$/.test(message?.type ?? '')) return
    // A request that fails must not show up as the app's own runtime error.
    fetch(url, { cache: 'no-store' })
      .then(async (response) => response.ok && presenter.show((await response.json()) as OverlayState))
      .catch(() => undefined)
  })
}

let opened = 0

function openOverlay(createOverlay: CreateOverlay, state: OverlayState, { parent, onDismiss }: ViewOptions): View {
  const overlay = createOverlay({ trustedTypesPolicyName: `contextia#${++opened}` })
  const messages = state.messages.map(({ place, text }) => ({ file: place, message: text }))
  overlay.send({ type: 'BUILD_ERROR', level: 'error', messages })
  const element = document.body.lastElementChild as HTMLIFrameElement
  let content: Element | null | undefined

  // A frame that moves is loaded again, empty, so its content is carried over.
  function fill(): void {
    const body = element.contentDocument?.body
    content ??= body?.firstElementChild
    if (!body || !content) return
    body.style.overflowWrap = 'anywhere'
    if (content.parentNode !== body) body.append(content)
    content.querySelector(DISMISS_BUTTON)?.addEventListener('click', onDismiss, { capture: true })
  }
  // Chromium has loaded the frame by now, and Firefox does so later.
  fill()
  element.addEventListener('load', fill)
  if (parent !== document.body) parent.append(element)
  return {
    element,
    list: content,
    close() {
      // webpack-dev-server 5.2 throws unless the frame is a child of the body.
      if (element.parentNode !== document.body) document.body.append(element)
      overlay.send({ type: 'DISMISS' })
    },
  }
}
