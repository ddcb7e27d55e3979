// The badge, and a panel for pages that have no overlay to borrow. Styles are set through the DOM, which no CSP forbids.
import type { OverlayState } from '../overlay/protocol.ts'

/** An open overlay. */
export interface View {
  element: HTMLElement
  /** The part that scrolls. */
  list: Element | null | undefined
  /** Ends whatever would outlast the element, such as listeners on the window. */
  close?: () => void
}

export interface ViewOptions {
  /** The element to add the overlay to. */
  parent: HTMLElement
  /** For the overlay's own means of closing it, such as a button. */
  onDismiss: () => void
}

const ON_TOP = 'position: fixed; z-index: 2147483647; box-sizing: border-box;'
const BUTTON = `padding: 6px 12px; border: 0; border-radius: 14px; background: #b91c1c; color: #fff;
  font: 600 13px/16px system-ui, sans-serif; cursor: pointer;`
const PANEL = `${ON_TOP} inset: auto 0 0; max-height: 50vh; overflow: auto; padding: 16px; border-top: 4px solid #f55;
  background: #181818; color: #ddd; font: 14px/1.5 ui-monospace, Menlo, Consolas, monospace;`
const TEXT = 'margin: 0; font: inherit; white-space: pre-wrap; overflow-wrap: anywhere;'

function create(tag: string, style: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag)
  element.style.cssText = style
  element.append(...children)
  return element
}

/** The shadow root keeps the page's styles out. */
function isolate(tag: string, content: HTMLElement): HTMLElement {
  const host = create(tag, 'all: initial; display: contents')
  host.attachShadow({ mode: 'open' }).append(content)
  return host
}

function createButton(label: string, style: string, onClick: () => void): HTMLElement {
  const button = create('button', BUTTON + style, label)
  button.addEventListener('click', onClick)
  return button
}

export const createBadge = ({ summary }: OverlayState, onClick: () => void): HTMLElement =>
  isolate('contextia-badge', createButton(`Contextia: ${summary}`, `${ON_TOP} right: 12px; bottom: 12px`, onClick))

export function openPanel({ summary, messages }: OverlayState, { parent, onDismiss }: ViewOptions): View {
  const list = create(
    'section',
    PANEL,
    createButton('Dismiss', 'position: sticky; top: 0; float: right', onDismiss),
    create('strong', 'color: #f88', `Contextia: ${summary}`),
    ...messages.flatMap(({ place, text }) => [
      create('pre', `${TEXT} margin-top: 16px; color: #2dd9da`, place),
      create('pre', TEXT, text),
    ]),
  )
  list.setAttribute('role', 'alert')
  const element = isolate('contextia-overlay', list)
  parent.append(element)
  return { element, list }
}
