// Which errors were dismissed in this tab. They stay away across reloads, until they change.

const NAME = 'contextia:dismissed'

let storage: Record<string, unknown> = {}
try {
  storage = sessionStorage
} catch {
  // A sandboxed frame has no storage, and remembers until it reloads.
}

/** The key of the dismissed errors, if there are any. */
export const readDismissal = (): unknown => storage[NAME]

export function dismiss(key: string): void {
  storage[NAME] = key
}

export function forgetDismissal(): void {
  delete storage[NAME]
}
