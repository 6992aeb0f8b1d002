// A small stand-in for the Harness, for scenes that load the plugin and report what they saw.

export class WebError extends Error {
  constructor(message, code) {
    super(message)
    this.code = code
  }
}

// `shape` is the Harness version whose way of holding the selection is imitated.
export function load(plugin, config, host = {}) {
  const { shape = '0.2', search = 'deepseek-official', fetch = 'http', others = [] } = host
  const pins = { search: search ?? undefined, fetch: fetch ?? undefined }
  const [logs, disposers] = [[], []]
  const effect = (start) => disposers.unshift(start())
  const registry = () => new Map(others.map((id) => [id, { id, available: () => true }]))
  const web = { searchProviders: registry(), fetchProviders: registry() }
  const register = (providers) => (provider) => {
    if (providers.has(provider.id)) throw new WebError('registered twice', 'WEB_DUPLICATE_PROVIDER')
    providers.set(provider.id, provider)
    disposers.unshift(() => providers.delete(provider.id))
  }
  web.registerSearchProvider = register(web.searchProviders)
  web.registerFetchProvider = register(web.fetchProviders)
  const getter = (kind) => ({ get: () => pins[kind] })
  if (shape === '0.1') Object.assign(web, { searchProviderId: pins.search, fetchProviderId: pins.fetch })
  else web.config = Object.freeze({ searchProvider: getter('search'), fetchProvider: getter('fetch') })

  console.warn = (line) => logs.push(line)
  plugin.apply({ web, effect }, plugin.Config['~standard'].validate(config).value)

  const [searcher, fetcher] = [web.searchProviders.get('reliable'), web.fetchProviders.get('reliable')]
  const outcome = (call) =>
    call.catch((error) => ({ code: error.code, message: error.message, isWebError: error instanceof WebError }))
  const chosen = (kind) => (shape === '0.1' ? web[`${kind}ProviderId`] : web.config[`${kind}Provider`].get()) ?? null
  return {
    logs,
    pins,
    available: () => searcher.available(),
    selected: () => ['search', 'fetch'].map(chosen),
    search: (request, signal) => outcome(searcher.search(request, signal)),
    fetch: (url, signal) => outcome(fetcher.fetch({ url }, signal)),
    unload: () => disposers.forEach((dispose) => dispose()),
  }
}
