// Opens and closes VS Code's list of completions while a link is typed.
import {
  commands,
  CompletionList,
  CompletionTriggerKind,
  type Position,
  Range,
  type TextDocument,
  type TextDocumentChangeEvent,
  window,
} from 'vscode'
import type { Middleware } from 'vscode-languageclient/node'

/** The server's latest completions. They replace the text from `start` on. */
interface Offer {
  document: TextDocument
  start: Position
  labels: string[]
  /** Set while the list is closed because what has been typed is one of them. */
  isComplete: boolean
}

const CLOSE_LIST = 'hideSuggestWidget'
const IN_LINK = /\S(spec|test|decision|norm):?\s.*\S$/i

export interface Suggestions {
  middleware: Middleware
  onChange(event: TextDocumentChangeEvent): void
}

export function createSuggestions(): Suggestions {
  let offer: Offer | undefined
  /** Where the latest edit ended. */
  let cursor: Position | undefined
  let isOurRequest = false

  /** As one command. Between two, a late list could open, and VS Code ignores a trigger while one is open. */
  function reopen(): void {
    isOurRequest = true
    const trigger = { command: 'editor.action.triggerSuggest', args: { auto: true } }
    commands.executeCommand('runCommands', { commands: [CLOSE_LIST, trigger] })
  }

  const typedUpTo = ({ document, start }: Offer, end: Position): string | undefined =>
    end.line === start.line && end.isAfter(start) ? document.getText(new Range(start, end)) : undefined

  /** While the list is open, Enter accepts an item. After a complete link, it should start a line. */
  const isOffered = (current: Offer, end: Position): boolean => current.labels.includes(typedUpTo(current, end) ?? '')

  return {
    middleware: {
      async provideCompletionItem(document, position, context, token, next) {
        const { version } = document
        const isFollowUp = isOurRequest || context.triggerKind === CompletionTriggerKind.TriggerForIncompleteCompletions
        isOurRequest = false
        const items = await next(document, position, context, token)
        if (token.isCancellationRequested) return items
        const list = Array.isArray(items) ? items : (items?.items ?? [])
        const range = list[0]?.range
        const labels = list.map(({ label }) => (typeof label === 'string' ? label : label.label))
        offer = range instanceof Range ? { document, start: range.start, labels, isComplete: false } : undefined
        if (!offer) return items
        // The typing may have been quicker than the server. Ctrl+Space on a complete link still shows the list.
        if (cursor && (isFollowUp || document.version !== version)) offer.isComplete = isOffered(offer, cursor)
        // For a list that is marked incomplete, VS Code asks again as the typing goes on, and so gets the sections after `#`.
        return offer.isComplete ? [] : new CompletionList(list, true)
      },
    },
    onChange({ document, contentChanges }) {
      const change = contentChanges.at(-1)
      if (!change || document !== window.activeTextEditor?.document) return
      const end = change.range.start.translate(0, change.text.length)
      cursor = end
      const before = document.getText(new Range(end.with({ character: 0 }), end))
      const current = offer?.document === document && offer.start.line === end.line ? offer : undefined
      // In JavaScript and TypeScript, VS Code 1.114 takes `#` for a letter, so it opens no list in a comment.
      if (change.text === '#' && (current || IN_LINK.test(before.slice(0, -1)))) {
        offer = undefined
        reopen()
      } else if (current) {
        const wasComplete = current.isComplete
        current.isComplete = isOffered(current, end)
        if (current.isComplete) commands.executeCommand(CLOSE_LIST)
        // `SPEC-1` was complete, but the link goes on to be `SPEC-12`.
        const typed = typedUpTo(current, end)
        const goesOn = typed && change.text.length === 1 && current.labels.some((label) => label.startsWith(typed))
        if (wasComplete && !current.isComplete && goesOn) reopen()
      }
    },
  }
}
