import { type Slack, type SlackOptions, startSlack } from '../index.js';
import { servePage } from './routes.js';
import type { Hint } from './wire.js';

interface SandboxOptions extends Omit<SlackOptions, 'page'> {
  hints?: Hint[];
}

/** Starts the stand-in for Slack, with its web page at `url`. */
export async function startSandbox({ hints = [], ...options }: SandboxOptions = {}): Promise<Slack> {
  const started: Promise<Slack> = startSlack({
    ...options,
    async page(req, res) {
      await servePage({ slack: await started, hints, host: options.host }, req, res);
      return true;
    },
  });
  return started;
}
