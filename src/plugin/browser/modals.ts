// A modal dialog covers the page whatever its z-index, and makes it deaf to clicks. Only a later modal dialog gets above it.

const LAYER_CLASS = 'contextia-layer'

const isAppDialog = (node: unknown): node is HTMLDialogElement =>
  node instanceof HTMLDialogElement && node.className !== LAYER_CLASS

const isAppModal = (node: unknown): boolean => isAppDialog(node) && node.matches(':modal')

/** Calls `onChange` when the app may have opened or closed a modal dialog. Returns a test for whether one is open. */
export function watchModals(onChange: () => void): () => boolean {
  new MutationObserver((records) => records.some(({ target }) => isAppDialog(target)) && onChange()).observe(document, {
    subtree: true,
    attributeFilter: ['open'],
  })
  // The observer can't see into a web component. A dialog there is noticed when it takes the focus.
  let focused: EventTarget | undefined
  function onFocus(event: FocusEvent): void {
    const modal = event.composedPath().find(isAppModal)
    if (!modal) return
    focused = modal
    onChange()
  }
  addEventListener('focusin', onFocus, { capture: true })
  return () => [focused, ...document.querySelectorAll('dialog')].some(isAppModal)
}

/** Opens an invisible modal dialog, to hold the overlay. */
export function openLayer(): HTMLDialogElement {
  const layer = document.createElement('dialog')
  layer.className = LAYER_CLASS
  layer.style.cssText = 'all: initial; position: fixed'
  document.body.append(layer)
  layer.showModal()
  return layer
}
