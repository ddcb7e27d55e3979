import { expect, test } from 'vitest'
import { defaultConfig } from '../../model/config.ts'
import { parseConfig } from './config.ts'

test.each([
  ['paths:\n  source: "src\\new"', { sourcePaths: ['src/new'] }],
  ['version: 1\nmcp: { a: b }\ncontext:', {}],
  ['---\nContext:\n  maxTokens: 8,000', { maxTokens: 8000 }],
  ['{\n  "out_dir": "out",\n  "agents": ["Claude"]\n}', { outDir: 'out', agents: ['claude'] }],
  ['check:\n  rules: { broken-link: warn }', { rules: { 'broken-ref': 'warning' } }],
  ['annotations:\n  comment_syntax: { elixir: "#" }', { commentSyntax: { ex: '#', exs: '#' } }],
  ['sources:\n- preset: adr\n  path: .\\docs\\adr\\', { sources: [{ preset: 'adr', path: 'docs/adr' }] }],
])('reads %j', (text, settings) => {
  expect(parseConfig(text)).toEqual({ config: { ...defaultConfig(), ...settings }, diagnostics: [] })
})

test.each([
  ['context:\n  max_tokens: 12.000', /:2:15: .*whole number/],
  ['agents: [claud]', /:1:10: .*Did you mean claude/],
  ['annotations:\n  comment_syntax:\n    lua: " "', /:3:5: .*no comment marker/],
  ['sources:\n- preset: adr\n  path:', /:2:3: A source needs/],
  ['sources: [{ preset: adr, path: ../a }]', /outside the project/],
])('refuses %j', (text, message) => expect(() => parseConfig(text)).toThrow(message))

test('a misplaced key is told where it belongs', () => {
  expect(parseConfig('max_tokens: 500').diagnostics).toMatchObject([{ suggestion: 'Did you mean context.max_tokens?' }])
})
