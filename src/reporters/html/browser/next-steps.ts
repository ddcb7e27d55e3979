// What to do next, the most pressing first.
import { plural } from '../../../model/wording.ts'
import { hasLikelyFiles, lacksTest } from './coverage.ts'
import { anchor, type Child, h } from './dom.ts'
import { countedKinds, data } from './page-data.ts'
import { number, panel } from './widgets.ts'

const code = (text: string) => h('code', text)
const have = (count: number) => (count === 1 ? 'has' : 'have')

function mendingSteps(): (Child[] | false)[] {
  const errors = data.problems.filter(({ severity, code }) => severity === 'error' && code !== 'failing-test').length
  const failing = data.results?.targets.filter(({ outcome }) => outcome === 'failing').length ?? 0
  return [
    errors > 0 && ['Mend ', anchor('#problems&show=error', plural(errors, 'error')), '.'],
    failing > 0 && ['Mend ', anchor('#problems', `the failing tests of ${plural(failing, 'linked section')}`), '.'],
    data.toMend.length > 0 && [
      `Mend ${plural(data.toMend.length, 'document')}, listed below, in which names have gone stale. `,
      code('contextia drift'),
      ' gives the evidence.',
    ],
  ]
}

function linkingSteps(): (Child[] | false)[] {
  const { coverage, figures, prefix } = data
  if (figures.specs === 0) {
    const [create, suggest] = [code('contextia new spec --title "…"'), code('contextia suggest')]
    return [
      ['There is no spec yet. Write one with ', create, ', or let ', suggest, ' link the documents that you have.'],
    ]
  }
  const withoutCode = figures.specs - figures.implemented
  const withoutTest = coverage.filter(lacksTest).length
  const share = (count: number) => `${number(count)} of ${number(figures.specs)} ${countedKinds} ${have(count)}`
  const likely = coverage.filter(hasLikelyFiles).length
  return [
    withoutCode > 0 && [
      !data.hasLinks && 'No link is written yet, so only citations and the names in documents count. ',
      anchor('#coverage&show=no-code', `${share(withoutCode)} no code`),
      ...(likely > 0
        ? [', and ', anchor('#coverage&show=likely', `${number(likely)} of those ${have(likely)} likely files`)]
        : []),
      '. ',
      code('contextia suggest'),
      ' proposes links, and adds them with ',
      code('--write'),
      '.',
    ],
    withoutTest > 0 && [
      anchor('#coverage&show=no-test', `${share(withoutTest)} no test${data.results ? ' that ran' : ''}`),
      `. ${data.results ? 'Run those that are linked, or link' : 'Link'} one with a comment above it: `,
      code(`${prefix}test ID#section`),
      '. Any link in a test file counts, unless the test is skipped.',
    ],
    !data.results &&
      figures.tested > 0 && [
        'A link only says that a test exists. To count the tests that ran and passed, give your runner’s JUnit XML to ',
        code('contextia report --results FILE'),
        '.',
      ],
  ]
}

export function nextStepsPanel(): Child {
  const steps = [...mendingSteps(), ...linkingSteps()].flatMap((step) => (step ? h('li', ...step) : []))
  return steps.length > 0 && panel('What to do next', false, h('ol.steps', ...steps))
}
