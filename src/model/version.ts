// Both are filled in when the package is built.
declare const PACKAGE_VERSION: string | undefined
declare const SOURCE_DIGEST: string | undefined

export const VERSION: string = typeof PACKAGE_VERSION === 'string' ? PACKAGE_VERSION : 'source'

/** A digest of this tool's own source. Unlike the version, it tells apart two installs from different git commits. */
export const BUILD: string = typeof SOURCE_DIGEST === 'string' ? SOURCE_DIGEST : 'source'

export const PACKAGE = 'unplugin-contextia'
