import type { Command } from 'commander';
import { useProxy } from '../src/adapters/network/proxy.js';
import { loadProxy } from '../src/app/settings/load.js';
import { proxyOf } from '../src/app/settings/proxy.js';

const WITH_DOTENV = ['start', 'serve', 'sandbox', 'check'];
/** These carry a token while they run in someone else's project, whose `.env` mustn't choose its route. */
const WITHOUT_DOTENV = ['verify', 'agents', 'mcp'];

/** Sets the proxy before any command that goes out. `doctor` sets it itself, as it goes on past a bad one. */
export function registerProxy(program: Command): void {
  program.hook('preAction', async (_, command) => {
    const name = command.name();
    const proxy = WITH_DOTENV.includes(name)
      ? await loadProxy(process.env, process.cwd())
      : WITHOUT_DOTENV.includes(name) && proxyOf(process.env);
    if (proxy) await useProxy(proxy);
  });
}
