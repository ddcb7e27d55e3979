// Writes a project's report, and reads it in a browser.
import { cpSync } from 'node:fs'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { launchChromium } from './chromium.js'
import { contextia, makeProject, REPO, writeFiles } from './project.ts'

export const REPORT = 'contextia-report.html'

export function copyPlayground(changes = {}) {
  const root = makeProject()
  cpSync(join(REPO, 'playground'), root, {
    recursive: true,
    filter: (path) => !/^(dist|node_modules|junit\.xml)$/.test(basename(path)),
  })
  return writeFiles(root, changes)
}

/**
 * Starts a browser for the tests around it, and gives the function that opens a report there. Every test also asserts
 * that its page asked for nothing, logged nothing and opened no dialog.
 */
export function useReports() {
  let browser
  beforeAll(async () => {
    browser = await launchChromium()
  })
  afterAll(() => browser?.close())

  return async function open(root, hash = '', { viewport = { width: 1360, height: 900 }, env = {}, flags = [] } = {}) {
    expect(contextia(root, ['report', ...flags], { env }).output).toBe(`Wrote ${REPORT}\n`)
    const url = pathToFileURL(join(root, REPORT)).href
    const page = await browser.newPage({ viewport })
    const surprises = []
    page.on('request', (request) => request.url().split('#')[0] === url || surprises.push(request.url()))
    for (const event of ['console', 'pageerror', 'dialog'])
      page.on(event, (what) => surprises.push(`${event} ${what.text?.() ?? what}`))
    onTestFinished(async () => {
      await page.close()
      expect(surprises).toEqual([])
    })
    await page.goto(url + hash)
    await page.locator('h1').waitFor()
    return page
  }
}

export const panel = (page, name) => page.getByRole('region', { name, exact: true })
export const lines = async (locator) => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim())
export const expectLines = (locator) => expect.poll(() => lines(locator))
export const arrive = (page, title) => expectLines(page.locator('h1')).toEqual([title])

export async function visit(page, query, title) {
  await page.getByRole('searchbox').fill(query)
  await page.keyboard.press('Enter')
  await arrive(page, title)
}

export async function goTo(page, hash, title) {
  await page.evaluate((to) => (location.hash = to), hash)
  await arrive(page, title)
}
