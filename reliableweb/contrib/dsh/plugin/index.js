// Search and fetch providers for DeepSeek Harness. The work is done by one Python process.

import { KINDS, takeOver, wouldBeAmbiguous } from './selection.js'
import { Worker } from './worker.js'

const ID = 'reliable'

export const name = 'reliable-web'
export const inject = ['web']

// A Standard Schema that refuses nothing: an issue would keep the plugin from loading, where a warning will do.
export const Config = {
  '~standard': { version: 1, vendor: 'reliableweb', validate: (value) => ({ value: value ?? {} }) },
}

// Not `ctx.logger`: the stock profiles show its warnings nowhere.
const warn = (message) => console.warn(`${name}: ${message}`)

export function apply(ctx, config) {
  const { own, settings } = readConfig(config ?? {})
  let WebError
  const fail = (message, code) => Object.assign(new WebError(message, code), { code })
  const worker = new Worker(own.python, settings, warn, fail)
  ctx.effect(() => () => worker.stop())
  for (const kind of KINDS) {
    const provider = {
      id: ID,
      available: () => !wouldBeAmbiguous(ctx.web, kind, ID),
      [kind.method]: (request, signal) => worker.call(kind.method, request, signal),
    }
    ctx.web[kind.register](provider)
    WebError ??= errorClass(ctx.web, kind, provider)
    if (own.takeOver) ctx.effect(() => takeOver(ctx.web, kind, ID, own[kind.option], warn))
  }
  worker.start()
}

// The Harness keeps an error's code only if the error is of its own class. Refusing a duplicate shows that class,
// which a module outside its package tree cannot import.
function errorClass(web, kind, provider) {
  try {
    if (web[kind.registry]?.has(ID)) web[kind.register](provider)
  } catch (error) {
    if (error.code === 'WEB_DUPLICATE_PROVIDER') return error.constructor
  }
  return Error
}

const isText = (value) => typeof value === 'string'
const isIdList = (value) => Array.isArray(value) && value.every(isText)
const OPTIONS = {
  python: [undefined, isText, 'the path of a Python interpreter'],
  takeOver: [true, (value) => typeof value === 'boolean', 'true or false'],
  takeOverSearchIds: [['deepseek-official'], isIdList, 'a list of provider ids'],
  takeOverFetchIds: [['http'], isIdList, 'a list of provider ids'],
}

function readConfig(config) {
  const isMapping = typeof config === 'object' && !Array.isArray(config)
  if (!isMapping) warn('config must be a mapping. The defaults are used.')
  const settings = isMapping ? { ...config } : {}
  const own = {}
  for (const [key, [fallback, isRight, wanted]] of Object.entries(OPTIONS)) {
    const value = settings[key] ?? fallback
    delete settings[key]
    own[key] = isRight(value) ? value : fallback
    if (own[key] !== value) warn(`The setting ${key} is wrong: it must be ${wanted}. Its default is used.`)
  }
  return { own, settings }
}
