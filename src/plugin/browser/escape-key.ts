/**
 * Offers each Escape to `handle`. If that returns true, neither the app nor the browser acts on the key. Returns a way to
 * listen in a frame too: once the user has clicked in one, the page gets no keys.
 */
export function interceptEscape(handle: () => boolean): (frame: Window) => void {
  let isHandled = false
  function onKey(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.isComposing) return
    if (event.type === 'keydown' && !event.repeat) isHandled = handle()
    if (!isHandled) return
    event.preventDefault()
    event.stopImmediatePropagation()
  }
  function listenIn(target: Window): void {
    for (const type of ['keydown', 'keyup'] as const) target.addEventListener(type, onKey, { capture: true })
  }
  listenIn(window)
  return listenIn
}
