// What a dev server and the script in its page say to each other.

export interface OverlayMessage {
  /** The file, line and column, from the project's root. */
  place: string
  text: string
}

export interface OverlayState {
  /** Changes when the errors do. Empty if there are none. */
  key: string
  /** Such as "2 errors". */
  summary: string
  messages: OverlayMessage[]
}

/** Vite's overlay takes an error of its own form, with absolute paths. `root` is the part of them not to show. */
export interface ViteOverlayState extends OverlayState {
  error?: { message: string; stack: string }
  root?: string
}

export const NO_ERRORS: OverlayState = { key: '', summary: '', messages: [] }

/** Marks the plugin's own among webpack-dev-server's progress messages. */
export const PLUGIN_NAME = 'contextia'

export const VITE_EVENT = 'contextia:problems'
