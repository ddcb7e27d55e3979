// The entry of the worker thread in which the plugin compiles.
import { parentPort } from 'node:worker_threads'
import { serveBuilds } from './plugin/thread/build-service.ts'

if (parentPort) serveBuilds(parentPort)
