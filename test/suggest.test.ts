import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import iconv from 'iconv-lite'
import { describe, expect, test } from 'vitest'
import {
  config,
  contextia,
  decision,
  git,
  makeProject,
  makeRepository,
  readFile,
  readFiles,
  spec,
  writeFiles,
} from './support/project.ts'

const DOCS = {
  'docs/billing.md':
    '# Billing\n\n## Refunds\n\nA refund goes back to the card that paid the invoice, through `refundInvoice`.\n\n## Tax\n\nTax is rounded half up.\n',
  'docs/shipping.md': '# Shipping\n\n## Parcels\n\nA parcel weighs under thirty kilos.\n',
}
const CODE = 'refundInvoice(card, paid)\n'
const LINK = '@spec docs/billing.md#refunds'
const CONFIG = '.contextia/config.yaml'
const BEST = ['--min-score', '0.2', '--limit', '1']

const suggest = (root, ...args) => JSON.parse(contextia(root, ['suggest', '--json', ...args]).stdout)
const pairsOf = ({ suggestions }) => suggestions.map(({ file, target }) => `${file} ${target}`)
const firstFor = (root, file) => suggest(root, file).suggestions[0]

describe('proposing', () => {
  test('proposes nothing for a file that only re-exports', () => {
    const root = makeProject({
      ...DOCS,
      'src/index.ts': "export * from './card'\nexport {\n  refundInvoice,\n} from './refund'\n",
    })
    expect(suggest(root).suggestions).toEqual([])
  })

  test('gives a section, a score and reasons, without git, and changes nothing', () => {
    const files = { ...DOCS, 'src/a.ts': CODE, 'src/colour.ts': 'export const purple = 1\n' }
    const root = makeProject(files)
    const { suggestions } = suggest(root)
    expect(suggestions).toEqual([
      {
        file: 'src/a.ts',
        target: 'docs/billing.md#refunds',
        score: expect.toSatisfy((score) => score > 0.9 && score <= 1),
        reasons: ['the section names refundInvoice', 'shared terms: refunds, invoice, card, paid'],
      },
    ])
    expect(contextia(root, ['suggest']).stdout).toMatch(
      /^File src\/a\.ts\n {2}0\.\d+ {2}docs\/billing\.md#refunds\n[^]*--write adds the 1 link with a score of 0\.9 or more/,
    )
    expect(readFiles(root)).toEqual(files)
  })

  test('a file that implements two documents scores high with both', () => {
    const root = makeProject({
      'docs/refunds.md': '# Refunds\n\nA refund goes back to the card that paid the invoice.\n',
      'docs/parcels.md': '# Parcels\n\nThe courier weighs each parcel and prints its label.\n',
      'docs/tax.md': '# Tax\n\nTax is rounded half up.\n',
      'src/refunds-and-parcels.ts': 'refund(card, paid, invoice)\ncourier.weigh(parcel).print(label)\n',
    })
    const likely = suggest(root, '--min-score', '0.7').suggestions
    expect(likely.map(({ target }) => target).sort()).toEqual(['docs/parcels.md', 'docs/refunds.md'])
  })

  test('a generated page is not linked, however well it matches', () => {
    const page = `<!-- AUTO-GENERATED -->\n\n${DOCS['docs/billing.md']}`
    const root = makeProject({ ...DOCS, 'docs/billing.md': page, 'src/a.ts': CODE })
    expect(suggest(root, '--write').suggestions).toEqual([])
  })

  test('a word in common is not enough to be written', () => {
    const root = makeProject({ ...DOCS, 'src/poker.ts': 'shuffleDeck(dealer, players, chips, blinds).draw(card)\n' })
    expect(firstFor(root, 'src/poker.ts').score).toBeLessThan(0.15)
    expect(suggest(root, '--write')).toEqual({ suggestions: [], skipped: [] })
  })

  test('a guide to testing is not proposed for a test of something else', () => {
    const guide = '# Testing\n\n## Runner\n\nCall `runner.invoke`, and assert on `exitCode`.\n'
    const code = 'assert(runner.invoke().exitCode)\n'
    const root = makeProject({
      ...DOCS,
      'docs/testing.md': guide,
      'tests/test_tax.py': code,
      'tests/test_testing.py': code,
    })
    expect(pairsOf(suggest(root)).filter((pair) => pair.includes('docs/testing.md'))).toEqual([
      'tests/test_testing.py docs/testing.md#runner',
    ])
  })

  test('a reason names an identifier without the text around it', () => {
    const root = makeProject({
      'docs/a.md': '# 返金\n\n## 方法\n\n返金にはrefundInvoiceを使用すること\n',
      'a.ts': CODE,
    })
    expect(firstFor(root, 'a.ts').reasons).toContain('the section names refundInvoice')
  })

  test('a licence header does not change the score', () => {
    const header = `// Copyright 2024 Acme\n${'// Licensed without warranty, express or implied.\n//\n'.repeat(40)}`
    const root = makeProject({ ...DOCS, 'a/x.ts': CODE, 'b/x.ts': header + CODE })
    expect(firstFor(root, 'b/x.ts').score).toBe(firstFor(root, 'a/x.ts').score)
  })

  test('leaves out linked files, settings, changelogs and what already governs a file', () => {
    const root = makeProject({
      'CHANGELOG.md': DOCS['docs/billing.md'],
      ...spec('SPEC-1', 'paths: [lib/]', DOCS['docs/billing.md']),
      ...{ 'lib/a.ts': CODE, 'src/a.ts': CODE, 'src/b.ts': `// @spec SPEC-1\n${CODE}`, 'src/c.yaml': CODE },
    })
    expect(pairsOf(suggest(root))).toEqual(['src/a.ts SPEC-1#refunds'])
    expect(pairsOf(suggest(root, 'src/c.yaml'))).toEqual(['src/c.yaml SPEC-1#refunds'])
  })

  describe('between documents that match alike', () => {
    const text = '## Retries\n\nRetry twice, then back off.\n'
    const TWINS = { 'docs/one.md': text, 'docs/two.md': text, 'src/x.ts': 'retry(twice).backOff()\n' }

    test.each([
      ['the section names this file', { 'docs/two.md': `${text}See \`src/x.ts\`.\n` }],
      ['linked by 1 file in this folder', { 'src/y.ts': '// @spec docs/two.md\n' }],
    ])('%s', (reason, files) => {
      expect(firstFor(makeProject({ ...TWINS, ...files }), 'src/x.ts')).toMatchObject({
        target: 'docs/two.md#retries',
        reasons: expect.arrayContaining([reason]),
      })
    })

    test('changed together', () => {
      const root = makeProject(TWINS)
      git(root, 'init')
      for (const files of [{}, { 'docs/two.md': `${text}\n`, 'src/x.ts': `${TWINS['src/x.ts']}\n` }]) {
        git(writeFiles(root, files), 'add', '.')
        git(root, 'commit', '-m', 'Change')
      }
      expect(firstFor(root, 'src/x.ts')).toMatchObject({
        target: 'docs/two.md#retries',
        reasons: expect.arrayContaining(['changed together in 1 commit']),
      })
    })

    test('each scores about as it would alone, and --limit keeps the first', () => {
      const root = makeProject(TWINS)
      const [first, second] = suggest(root).suggestions
      const alone = firstFor(makeProject({ ...TWINS, 'docs/two.md': DOCS['docs/shipping.md'] }), 'src/x.ts')
      expect(second.score).toBe(first.score)
      expect(Math.abs(first.score - alone.score)).toBeLessThan(0.2)
      expect(suggest(root, '--limit', '1').suggestions).toHaveLength(1)
    })
  })

  test.each([
    [['gone.ts'], 'gone.ts'],
    [['--min-score', '2'], 'from 0 to 1'],
    [['--limit', '0'], 'at least 1'],
    [['--write', 'stone'], 'comments, config'],
  ])('refuses %j', (args, message) => {
    const { status, stderr } = contextia(makeProject(DOCS), ['suggest', ...args])
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)])
  })

  test('says so where there are no documents', () => {
    const { status, stdout } = contextia(makeProject({ 'a.ts': CODE }), ['suggest'])
    expect([status, stdout]).toEqual([0, 'Nothing to suggest.\n'])
  })
})

describe('--write comments', () => {
  /** Each file as it should end. The line that holds `LINK` is the one that is added, with any `¶` as a blank line. */
  const PLACES = {
    'plain.ts': `// LINK\n`,
    'declaration.ts': `// LINK\n¶export function a() {}\n`,
    'shebang.js': `#!/usr/bin/env node\n'use strict'\n// LINK\n`,
    'client.tsx': `'use client'\n\n// LINK\n`,
    'licence.java': `/*\n * Copyright 2024 Acme\n */\n\n// LINK\npackage a;\n`,
    'spdx.rs': `// SPDX-License-Identifier: MIT\n// All of it.\n\n// LINK\n`,
    'inner-doc.rs': `//! The crate.\n// LINK\n`,
    'pragma.ts': `// @ts-nocheck\n/// <reference types="a" />\n// LINK\n`,
    'overview.ts': `// What this file does.\n\n// LINK\n¶/** Pays back. */\nexport function a() {}\n`,
    'docblock.js': `/**\n * @group slow\n */\n// LINK\nimport 'a'\n`,
    'coding.py': `#!/usr/bin/python\n# -*- coding: utf-8 -*-\n"""A."""\n# LINK\n`,
    'frozen.rb': `# frozen_string_literal: true\n\n# LINK\n`,
    'build.go': `//go:build linux\n\n// Package a.\npackage a\n\n// LINK\n¶`,
    'doc.go': `// SPDX-License-Identifier: MIT\n// Package a.\npackage a\n\n// LINK\n¶`,
    'bare.go': `// LINK\n¶package a\n`,
    'old.c': `/* LINK */\n#include <a.h>\n`,
    'licensed-next-line.ts': `// Copyright Acme\n\n// LINK\n// eslint-disable-next-line\n`,
    '_complete.zsh': `#compdef a\n# LINK\n`,
    'tag.php': `<?php\ndeclare(strict_types=1);\n// LINK\n`,
    'run.sh': `#!/bin/sh\n# LINK\n`,
    'charset.css': `@charset "utf-8";\n/* LINK */\n`,
    'view.vue': `<!-- LINK -->\n<template></template>\n`,
    'page.astro': `---\n// LINK\n---\n`,
  }

  test("puts each in its language's syntax, below what must come first, and a second run adds nothing", () => {
    const filesWith = (change) =>
      Object.fromEntries(Object.entries(PLACES).map(([file, text]) => [`src/${file}`, change(text) + CODE]))
    const root = makeProject({ ...DOCS, ...filesWith((text) => text.replace(/.*LINK.*\n¶?/, '')) })
    const expected = { ...DOCS, ...filesWith((text) => text.replace('LINK', LINK).replace('¶', '\n')) }

    expect(suggest(root, '--write', ...BEST).skipped).toEqual([])
    expect(readFiles(root)).toEqual(expected)
    expect(suggest(root, '--write', ...BEST).suggestions).toEqual([])
    expect(JSON.parse(contextia(root, ['check', '--json']).stdout).diagnostics).toEqual([])
  })

  test.each([
    ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
    ['a byte order mark', (text) => Buffer.from(`\uFEFF${text}`)],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['Windows-1252', (text) => iconv.encode(text, 'windows-1252')],
    ['a missing last line break', (text) => Buffer.from(text.trimEnd())],
  ])('keeps %s', (_, save) => {
    const code = `${CODE}say('Déjà payé, à bientôt')\n`
    const root = makeProject({ ...DOCS, 'a.ts': save(code) })
    suggest(root, '--write', ...BEST)
    expect(readFileSync(join(root, 'a.ts'))).toEqual(save(`// ${LINK}\n${code}`))
  })

  test("uses the target's tag, and encodes a name with a space", () => {
    const root = makeProject({
      ...decision('DEC-1', '', DOCS['docs/billing.md']),
      'docs/our post.md': DOCS['docs/shipping.md'],
      ...{ 'a/a.ts': CODE, 'b/b.ts': 'parcel.weighs(kilos)\n' },
    })
    suggest(root, '--write', ...BEST)
    expect(readFile(root, 'a/a.ts')).toBe(`// @decision DEC-1#refunds\n${CODE}`)
    expect(readFile(root, 'b/b.ts')).toContain('// @spec docs/our%20post.md#parcels\n')
    expect(contextia(root, ['context', 'b/b.ts']).stdout).toContain('thirty kilos')
  })

  test('puts the link in the config wherever a comment is not known to be safe, and says why', () => {
    const REASONS = {
      'not known to be safe': {
        'a.hs': '',
        'own.lua': '',
        Dockerfile: '# syntax=docker/dockerfile:1\n',
        'db/1.sql': '--liquibase formatted sql\n\n',
        'page.html': '---json\n{}\n---\n',
      },
      'plain code': {
        'app_de.ts': '<?xml version="1.0"?>\n',
        'view.php': '<p>',
        'site.scss': '---\n---\n',
        'template.py': '{% if a %}\n',
        'words.js': 'Some words (',
        'cells.py': '# Databricks notebook source\n\n',
      },
      'opening comment': {
        'a.test.js': '/**\n * @group slow\n */\n',
        'jsdoc.js': '/** Pays back.\n * @license MIT */\n',
        'apart.ts': '/** Pays back. */\n\n',
        'next-line.ts': '// eslint-disable-next-line\n',
        'job.sh': '#!/bin/sh\n#SBATCH --time=1\n',
        'strict.js': "'use strict'\n/** Pays back. */\n",
      },
      'its own lines': { 'tests/a.sh': '', 'usage.sh': 'tail -n +4 "$0"\n' },
      migration: { 'db/migrate/1_a.rb': '', 'V1__refund.java': '' },
      generated: {
        'a.ts': '// Made by a tool: do not edit by hand\n\n',
        'api_pb2.py': '',
        'routes.gen.ts': '',
        'marked/client.ts': '',
      },
      vendored: { 'vendor/a.js': '', 'theirs.js': '' },
    }
    const rows = Object.entries(REASONS).flatMap(([reason, files]) =>
      Object.entries(files).map(([file, start]) => ({ file, reason, text: start + CODE })),
    )
    const alone = Object.fromEntries(rows.map(({ file, text }) => [file, text]))
    const root = makeRepository({
      ...{ ...DOCS, ...alone, 'marked/ours.ts': CODE },
      ...config("annotations:\n  comment_syntax: { lua: '--', Dockerfile: '#' }"),
      '.gitattributes': 'marked/** linguist-generated=true\nours.ts -linguist-generated\ntheirs.js linguist-vendored\n',
    })
    const args = [...Object.keys(alone), 'marked/ours.ts', ...BEST]
    expect(contextia(root, ['suggest', ...args, '--dry-run']).stdout).toMatch(
      /No comment in a\.ts, so its link goes in the config: It is generated\.[^]*Would add 1 link to 1 file\.\nWould add \d+ links for \d+ files to \.contextia/,
    )
    const { skipped, suggestions } = suggest(root, ...args, '--write')
    expect(Object.fromEntries(skipped.map(({ file, reason }) => [file, reason]))).toEqual(
      Object.fromEntries(rows.map(({ file, reason }) => [file, expect.stringContaining(reason)])),
    )
    expect(suggestions).toHaveLength(rows.length + 1)
    expect(readFiles(root)).toMatchObject({ ...alone, 'marked/ours.ts': `// ${LINK}\n${CODE}` })
    expect(suggest(root, ...args, '--write').suggestions).toEqual([])
    expect(contextia(root, ['context', 'Dockerfile']).stdout).toContain('A refund goes back')
  })

  test('a link that only a new link beside it makes sure is added in the same run', () => {
    const unsure = `${CODE}audit(clerk, stamp, ledger)\n`
    const root = makeProject({ ...DOCS, 'alone/b.ts': unsure, 'src/a.ts': CODE, 'src/b.ts': unsure })
    expect(suggest(root, '--write').suggestions.map(({ file }) => file)).toEqual(['src/a.ts', 'src/b.ts'])
    expect(suggest(root, '--write').suggestions).toEqual([])
  })

  test.each([[['--dry-run']], [['--write', 'config', '--dry-run']]])('%j changes nothing', (args) => {
    const files = { ...DOCS, 'a.ts': CODE }
    const root = makeProject(files)
    expect(contextia(root, ['suggest', ...args]).stdout).toContain('Would add 1 link')
    expect(readFiles(root)).toEqual(files)
  })
})

describe('--write config', () => {
  test('folds the folders whose files all agree, in any language, and a second run adds nothing', () => {
    const code = { 'pay/a.hs': CODE, 'pay/deep/b.ts': CODE, 'mix/[id].ts': CODE, 'mix/b.ts': 'purple()\n' }
    const root = makeProject({ ...DOCS, ...code })
    suggest(root, '--write', 'config', ...BEST)
    expect(readFiles(root)).toEqual({
      ...DOCS,
      ...code,
      [CONFIG]: 'links:\n  - { paths: ["mix/[id].ts", pay/], specs: [docs/billing.md#refunds] }\n',
    })
    expect(suggest(root, '--write', 'config', ...BEST).suggestions).toEqual([])
    expect(contextia(root, ['context', 'pay/a.hs']).stdout).toContain('A refund goes back')
  })

  const ENTRY = '{ paths: [a.ts], specs: [docs/billing.md#refunds] }'
  const OLD = '{ paths: [old.ts], specs: [docs/shipping.md] }'
  test.each([
    ['# Ours.\r\nout_dir: out # here', `# Ours.\r\nout_dir: out # here\r\nlinks:\r\n  - ${ENTRY}\r\n`],
    [`links:\n- ${OLD} # old\n\nout_dir: out\n`, `links:\n- ${OLD} # old\n- ${ENTRY}\n\nout_dir: out\n`],
    [`links: [${OLD}]\n`, `links: [${OLD}, ${ENTRY}]\n`],
    ['{}\n', `{ links: [${ENTRY}] }\n`],
  ])('keeps what is there: %j', (before, after) => {
    const root = makeProject({ ...DOCS, [CONFIG]: before, 'a.ts': CODE, 'old.ts': 'old()\n' })
    suggest(root, '--write', 'config', ...BEST)
    expect(readFile(root, CONFIG)).toBe(after)
  })
})
