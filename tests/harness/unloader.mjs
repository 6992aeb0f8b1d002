// Unloads the plugin from the running Harness on SIGUSR2, and prints the selection before and after.

export const name = 'unloader'
export const inject = ['web']

export function apply(ctx) {
  const show = () => console.error('selected:', ctx.web.config.searchProvider.get(), ctx.web.config.fetchProvider.get())
  process.once('SIGUSR2', async () => {
    show()
    const plugin = [...ctx.registry.values()].find((runtime) => runtime.name === 'reliable-web')
    for (const fiber of [...plugin.fibers]) await fiber.dispose()
    show()
  })
  console.error(`unloader: ${process.pid}`)
}
