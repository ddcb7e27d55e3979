import { withContextia } from './plugin/next/next.ts'

// A `next.config.ts` is compiled to CommonJS, where a named import is a property of this.
const commonJs = Object.assign(withContextia, { withContextia })
export { commonJs as 'module.exports', withContextia as default, withContextia }
