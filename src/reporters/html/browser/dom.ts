// DOM helpers. Text enters the page only through `h`, as text nodes, so it is never parsed as HTML.

export type Child = Node | string | false | undefined

/** An element, from `tag.class.class`. */
export function h(selector: `${keyof HTMLElementTagNameMap}${'' | `.${string}`}`, ...children: Child[]): HTMLElement {
  const [name, ...classes] = selector.split('.')
  const element = document.createElement(name!)
  if (classes.length > 0) element.className = classes.join(' ')
  for (const child of children) if (child) element.append(child)
  return element
}

export function set<E extends Element>(element: E, attributes: Record<string, string>): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  return element
}

export const anchor = (href: string, ...children: Child[]): HTMLElement => set(h('a', ...children), { href })

export function button(label: string, onClick: (button: HTMLElement) => void): HTMLElement {
  const element = h('button', label)
  element.onclick = () => onClick(element)
  return element
}
