import { createHash } from 'node:crypto'
import { gzipSync } from 'node:zlib'
import { readBrowserFile } from '../../workspace/browser-scripts.ts'
import type { Project } from '../../workspace/project.ts'
import { collectPageData, type ReportOptions } from './collect.ts'

/** How every report starts, so that an earlier report can be told from a file of the user's. */
export const REPORT_MARK = '<!doctype html>\n<!-- Written by `contextia report`.'

const allow = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`

/** The project's data is embedded as gzipped base64, so that none of it is ever parsed as markup. */
export function renderReport(project: Project, options?: ReportOptions): string {
  const data = gzipSync(JSON.stringify(collectPageData(project, options)), { level: 4 }).toString('base64')
  const [script, css] = [readBrowserFile('report.js'), readBrowserFile('report.css')]
  const policy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(css)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ]
  return `${REPORT_MARK} contextia-ignore-file -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Contextia report</title>
<style>${css}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
<script id="data" type="text/plain">${data}</script>
<script type="module">${script}</script>
</body>
</html>
`
}
