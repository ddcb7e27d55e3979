// A model that follows a script, in the four wire formats that the agents speak.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

const LAST_WORD = 'Done.'

/** Each gives the events of one streamed turn: a tool call, or else a closing word. With `usedTokens`, which can bring on a compaction, a call that has no name is a closing word. */
const FORMATS = {
  '/messages'(call, id) {
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: LAST_WORD },
        ]
    const usage = { input_tokens: 1, output_tokens: 1 }
    return [
      { type: 'message_start', message: { id: `msg_${id}`, type: 'message', role: 'assistant', content: [], usage } },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]
  },
  '/responses'(call, id) {
    const { input, ...names } = call ?? {}
    const item = !call
      ? { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: LAST_WORD }] }
      : typeof input === 'string'
        ? { type: 'custom_tool_call', call_id: id, ...names, input }
        : { type: 'function_call', call_id: id, ...names, arguments: JSON.stringify(input) }
    return [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ]
  },
  '/chat/completions'(call, id) {
    const invocation = call?.name && { name: call.name, arguments: JSON.stringify(call.input) }
    const said = call?.name
      ? { tool_calls: [{ index: 0, id, type: 'function', function: invocation }] }
      : { content: LAST_WORD }
    const choice = {
      index: 0,
      delta: { role: 'assistant', ...said },
      finish_reason: invocation ? 'tool_calls' : 'stop',
    }
    const usage = call?.usedTokens && {
      prompt_tokens: call.usedTokens,
      completion_tokens: 1,
      total_tokens: call.usedTokens + 1,
    }
    return [{ id, object: 'chat.completion.chunk', created: 1, model: 'scripted', choices: [choice], usage }]
  },
  ':streamGenerateContent'(call) {
    const part = call?.name ? { functionCall: { name: call.name, args: call.input } } : { text: LAST_WORD }
    const usageMetadata = call?.usedTokens && { promptTokenCount: call.usedTokens }
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }]
  },
}

/** Each request that offers tools is a turn of the conversation: it is recorded, and gets the next of `calls`. `null` ends a turn. */
export async function startModel(calls) {
  const requests = []
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || '{}')
    // Gemini CLI asks for a compaction's summary without a stream.
    if (request.url.includes(':generateContent'))
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(FORMATS[':streamGenerateContent']()[0]))
    const format = Object.entries(FORMATS).find(([ending]) => request.url.split('?')[0].endsWith(ending))?.[1]
    if (!format) return response.writeHead(404).end()
    // Copilot CLI offers its tools even when it asks for a compaction's summary.
    const isTurn =
      body.tools?.length && !JSON.stringify(body.messages?.at(-1) ?? '').includes('history is being compacted')
    const call = isTurn ? calls[requests.push(body) - 1] : undefined
    if (requests.length > calls.length) server.emit('finished')
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of format(call, `call_${requests.length}`)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    }
    response.end(request.url.endsWith('/chat/completions') ? 'data: [DONE]\n\n' : '')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, requests, finished: once(server, 'finished') }
}
