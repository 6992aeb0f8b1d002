// Which provider the Harness asks: a field of `web` in 0.1, a getter in `web.config` in 0.2.

export const KINDS = [
  ['search', 'Search'],
  ['fetch', 'Fetch'],
].map(([method, title]) => ({
  method,
  register: `register${title}Provider`,
  registry: `${method}Providers`,
  option: `takeOver${title}Ids`,
  variable: `DSH_WEB_${method.toUpperCase()}_PROVIDER`,
  field: `${method}ProviderId`,
  getter: `${method}Provider`,
}))

const hasGetter = (web, kind) => typeof web.config?.[kind.getter]?.get === 'function'
const pinned = (web, kind) => (hasGetter(web, kind) ? web.config[kind.getter].get() : web[kind.field])
const fromEnvironment = (web, kind) => web[`${kind.getter}Env`] || process.env[kind.variable] || undefined

function rivals(web, kind, id) {
  const registered = [...(web[kind.registry]?.values() ?? [])]
  return registered.filter((other) => other.id !== id && other.available()).map((other) => other.id)
}

// With no id selected, the Harness uses the only available provider, and fails if there are two.
export function wouldBeAmbiguous(web, kind, id) {
  return (pinned(web, kind) ?? fromEnvironment(web, kind)) === undefined && rivals(web, kind, id).length > 0
}

// Selects `id` in place of any of `replaceable`, and returns the function that undoes it.
export function takeOver(web, kind, id, replaceable, warn) {
  const variable = fromEnvironment(web, kind)
  const holders = (selected) => (selected === undefined ? rivals(web, kind, id) : [selected])
  const mayReplace = (selected) => holders(selected).every((holder) => holder === id || replaceable.includes(holder))
  const selected = pinned(web, kind)
  if (variable && variable !== id) {
    warn(`The ${kind.method} provider is left alone: $${kind.variable} is set to "${variable}".`)
    return () => {}
  }
  if (!mayReplace(selected)) {
    warn(`The ${kind.method} provider "${holders(selected).join(', ')}" is left alone: it is not in ${kind.option}.`)
  }
  const choose = (current) => (mayReplace(current) ? id : current)
  return hasGetter(web, kind) ? wrapGetter(web, kind, choose) : setField(web, kind, choose(selected))
}

// The Harness changes its setting in place while it runs, so the choice is made anew for each call.
function wrapGetter(web, kind, choose) {
  const original = web.config[kind.getter]
  let isActive = true
  const ours = { get: () => (isActive ? choose(original.get()) : original.get()) }
  web.config = { ...web.config, [kind.getter]: ours }
  return () => {
    isActive = false // another plugin may have wrapped ours in turn
    if (web.config[kind.getter] === ours) web.config = { ...web.config, [kind.getter]: original }
  }
}

function setField(web, kind, chosen) {
  const original = web[kind.field]
  web[kind.field] = chosen
  return () => {
    if (web[kind.field] === chosen) web[kind.field] = original
  }
}
