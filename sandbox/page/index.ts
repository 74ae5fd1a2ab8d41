import { serveForgeApi } from '../forge/api.js';
import { Forge } from '../forge/forge.js';
import { type Slack, type SlackOptions, startSlack } from '../index.js';
import type { Journal } from '../saved/journal.js';
import { keep } from '../saved/keep.js';
import { servePage } from './routes.js';
import { WhatIf } from './what-if.js';
import type { Hint } from './wire.js';

interface SandboxOptions extends Omit<SlackOptions, 'page'> {
  hints?: Hint[];
  /** Where to go on from, and to save to. Without it, nothing is written. */
  journal?: Journal;
  /** The pages wait for this, so that a tab left open doesn't act before the bot is back. */
  ready?: Promise<unknown>;
}

export type Sandbox = Slack & { forge: Forge };

/** Starts the stand-ins for Slack and for a forge, with their web pages at `url` and `forge.url`. */
export async function startSandbox(wanted: SandboxOptions = {}): Promise<Sandbox> {
  const { hints = [], journal, ready, ...options } = wanted;
  let forge!: Forge;
  let whatIf!: WhatIf;
  const page: SlackOptions['page'] = async (req, res) => {
    if (await serveForgeApi(forge, req, res)) return true;
    await ready;
    await servePage({ slack, forge, whatIf, hints, host: options.host }, req, res);
    return true;
  };
  const slack = await startSlack({ ...options, page }, (world) => {
    forge = new Forge(`${world.workspace.url}/forge`);
    whatIf = new WhatIf(world);
    if (journal) keep(world, forge, journal);
  });
  return Object.assign(slack, { forge });
}
