// The commit that a branch is compared with.
import { ContextiaError } from '../../model/error.ts'
import { didYouMean } from '../../model/wording.ts'
import { tryGit, runGit } from './run.ts'

/**
 * The refs to try as the default branch. A CI checkout has no `origin/HEAD` and no local branches, but GitHub Actions
 * and GitLab CI name a pull request's target branch in the environment.
 */
function listDefaultBranches(): string[] {
  const target = process.env.GITHUB_BASE_REF || process.env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME
  return [...(target ? [`origin/${target}`] : []), 'origin/HEAD', 'main', 'master', 'origin/main', 'origin/master']
}

export const FETCH_HISTORY =
  "This is a shallow clone. Run: git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'. In GitHub Actions, check out with fetch-depth: 0."

const findCommit = (root: string, ref: string): string | undefined =>
  ref.startsWith('-') ? undefined : tryGit(root, 'rev-parse', '--verify', '--quiet', `${ref}^{commit}`)

export interface Base {
  /** The ref that was given, or the default branch, or a remote's newer copy of either. */
  ref: string
  commit: string
}

const isAncestor = (root: string, older: string, newer: string): boolean =>
  older !== newer && tryGit(root, 'merge-base', '--is-ancestor', older, newer) === ''

/**
 * The merge base of HEAD and `ref`. A local branch that has not been pulled is behind its remote copy, and would make
 * other people's commits look like this branch's. So a remote copy is used if its merge base is later.
 */
function findMergeBase(root: string, ref: string): Base | undefined {
  const commit = ref.startsWith('-') ? undefined : tryGit(root, 'merge-base', `${ref}^{commit}`, 'HEAD')
  if (!commit || /^(origin\/|HEAD|[\da-f]{40})/.test(ref)) return commit ? { ref, commit } : undefined
  const copies = tryGit(
    root,
    'for-each-ref',
    '--format=%(refname:short)',
    `--contains=${commit}`,
    `refs/remotes/*/${ref}`,
  )
  return (copies ? copies.split('\n') : []).reduce<Base>(
    (base, copy) => {
      const later = tryGit(root, 'merge-base', copy, 'HEAD')
      return later && isAncestor(root, base.commit, later) ? { ref: copy, commit: later } : base
    },
    { ref, commit },
  )
}

function findDefaultBase(root: string): Base | undefined {
  for (const ref of listDefaultBranches()) {
    const base = findMergeBase(root, ref)
    if (!base) continue
    // In a fork, `origin` is the user's own copy and is often behind, so `upstream` is used if its merge base is later.
    const name = ref === 'origin/HEAD' ? tryGit(root, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD') : undefined
    const upstream = name && findMergeBase(root, name.replace('origin/', 'upstream/'))
    return upstream && isAncestor(root, base.commit, upstream.commit) ? upstream : base
  }
  return undefined
}

/** The commit at which the checked-out branch left `ref`, or the default branch. Throws if there is none. */
export function requireBase(root: string, ref: string | undefined): Base {
  const base = ref === undefined ? findDefaultBase(root) : findMergeBase(root, ref)
  if (base) return base
  const isShallow = runGit(root, ['rev-parse', '--is-shallow-repository']).toString().trim() === 'true'
  const fail = (cause: string, advice: string): never => {
    throw new ContextiaError(`${cause} ${isShallow ? FETCH_HISTORY : advice}`)
  }
  if (!findCommit(root, 'HEAD')) fail('This branch has no commit yet.', 'Make the first one.')
  if (ref === undefined) {
    const advice = 'Name the branch that this one started from.'
    return fail('No default branch, such as main, has a commit in common with HEAD.', advice)
  }
  if (!findCommit(root, ref)) {
    const unknown = `git knows no branch, tag or commit "${ref}".`
    if (findCommit(root, `origin/${ref}`)) throw new ContextiaError(`${unknown} ${didYouMean(`origin/${ref}`)}`)
    return fail(unknown, 'Check its name with "git branch --all", or fetch it.')
  }
  return fail(`"${ref}" and HEAD have no commit in common.`, 'Name another.')
}

/**
 * Like `requireBase`, but with no `ref` and no default branch it returns HEAD, or undefined before the first commit.
 */
export function findBase(root: string, ref: string | undefined): string | undefined {
  runGit(root, ['rev-parse', '--show-toplevel'])
  return ref === undefined ? (findDefaultBase(root)?.commit ?? findCommit(root, 'HEAD')) : requireBase(root, ref).commit
}
