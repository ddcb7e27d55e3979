const KB = 1024
const MB = 1024 * KB

export const LIMITS = {
  artifactBytes: 2 * MB,
  codeBytes: 5 * MB,
  resultsBytes: 50 * MB,
  frontmatterBytes: 64 * KB,
  frontmatterLevels: 32,
  frontmatterAliases: 100,
  globPatterns: 1000,
  projectFiles: 200_000,
}
