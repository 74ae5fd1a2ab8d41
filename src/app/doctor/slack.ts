import { setTimeout as sleep } from 'node:timers/promises';
import { WebAPIPlatformError } from '@slack/web-api';
import { z } from 'zod';
import type { Settings } from '../../../schemas/settings.js';
import { SlackClient } from '../../adapters/slack/client.js';
import { refuseToken, SlackFailure } from '../../adapters/slack/errors.js';
import { counted } from '../../text/phrases.js';
import { check, fail, ok, skip, warn, type Check, type Verdict } from './check.js';
import { blockSamples, type Sample } from './samples.js';

/** Slack publishes no rate for `blocks.validate`. This is how long its `Retry-After` is waited for, in all. */
const PATIENCE_MS = 120_000;
const FAULTS_SHOWN = 3;
const REINSTALL = "Paste `discover-bot manifest` into the Slack app's App Manifest, and reinstall the app.";
const SETUP = 'See docs/slack-setup.md.';

const faultsSchema = z.object({
  errors: z.array(z.object({ pointer: z.string().optional(), message: z.string() })).min(1),
});

/** `needed` has what each scope is for. `bad` names the variables that are set to something unusable. */
export async function checkSlack(
  settings: Settings['slack'],
  needed: Record<string, string>,
  bad: string[],
  optional: Record<string, string> = {},
): Promise<Check[]> {
  const { botToken, appToken, signingSecret, apiUrl } = settings;
  const unusable = (...names: string[]) => {
    const name = ['SLACK_API_URL', ...names].find((each) => bad.includes(each));
    return name === undefined ? undefined : skip(`Needs a valid ${name}.`);
  };
  if (!botToken && !appToken && !signingSecret && !bad.some((name) => name.startsWith('SLACK_')))
    return [{ name: 'slack', ...skip(`No token is set, so \`npm start\` opens the sandbox. ${SETUP}`) }];

  let accepted: { slack: SlackClient; scopes: string[] | undefined } | undefined;
  const token = await check('slack token', async () => {
    const skipped = unusable('SLACK_BOT_TOKEN');
    if (skipped) return skipped;
    if (!botToken) return fail('SLACK_BOT_TOKEN is not set.', SETUP);
    const slack = new SlackClient({ token: botToken, apiUrl });
    const auth = await slack.call((web) => web.auth.test()).catch(refuseToken('SLACK_BOT_TOKEN'));
    accepted = { slack, scopes: auth.response_metadata?.scopes };
    return ok(`@${auth.user} in ${auth.team}.`);
  });
  const noToken = skip('Needs a token that Slack accepts.');
  return [
    token,
    await check('slack scopes', () =>
      accepted ? compareScopes(accepted.scopes, needed, optional) : noToken,
    ),
    await check(
      'slack events',
      () =>
        unusable('SLACK_APP_TOKEN', ...(appToken ? [] : ['SLACK_SIGNING_SECRET'])) ??
        checkTransport(settings),
    ),
    await check('slack blocks', () => (accepted ? validateSamples(accepted.slack, blockSamples()) : noToken)),
  ];
}

function compareScopes(
  granted: string[] | undefined,
  needed: Record<string, string>,
  optional: Record<string, string>,
): Verdict {
  if (!granted)
    return warn("Slack didn't list the token's scopes.", 'Compare them with `discover-bot manifest`.');
  const missing = Object.entries(needed).filter(([scope]) => !granted.includes(scope));
  if (missing.length > 0)
    return fail(
      `The token lacks ${missing.map(([scope, use]) => `${scope} (${use})`).join(', ')}.`,
      REINSTALL,
    );
  for (const [scope, loss] of Object.entries(optional))
    if (!granted.includes(scope)) return warn(`The token lacks ${scope}, so ${loss}.`, REINSTALL);
  return ok(`All ${Object.keys({ ...needed, ...optional }).length} of the manifest.`);
}

async function checkTransport({ appToken, signingSecret, apiUrl }: Settings['slack']): Promise<Verdict> {
  if (appToken) {
    // The address is never opened, so a running service loses no events to this.
    await new SlackClient({ token: appToken, apiUrl })
      .call((web) => web.apps.connections.open())
      .catch(refuseToken('SLACK_APP_TOKEN'));
    return ok('Socket Mode. Slack accepts the app token.');
  }
  if (!signingSecret)
    return fail(
      "Slack can't reach the bot.",
      'Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode.',
    );
  return /^[\da-f]{32}$/.test(signingSecret)
    ? ok('HTTP mode. The signing secret has the right form, but only a request from Slack can prove it.')
    : warn("SLACK_SIGNING_SECRET isn't the usual 32 hex digits.", 'Copy it again from Basic Information.');
}

function faultIn(slack: SlackClient, { payload }: Sample): Promise<string | undefined> {
  return slack.call(async (web) => {
    try {
      await web.blocks.validate(payload);
      return undefined;
    } catch (error) {
      const [first] =
        (error instanceof WebAPIPlatformError && faultsSchema.safeParse(error.data).data?.errors) || [];
      if (!first) throw error;
      return first.pointer ? `${first.pointer}: ${first.message}` : first.message;
    }
  });
}

/** One at a time, as Slack asks. Nothing is posted. */
async function validateSamples(slack: SlackClient, samples: Sample[]): Promise<Verdict> {
  const faults: string[] = [];
  let checked = 0;
  let waitedMs = 0;
  let stoppedBy: string | undefined;
  for (let sample; !stoppedBy && (sample = samples[checked]);) {
    try {
      const fault = await faultIn(slack, sample);
      if (fault) faults.push(`${sample.name} (${fault})`);
      checked += 1;
    } catch (error) {
      if (!(error instanceof SlackFailure)) throw error;
      waitedMs += error.retryAfterMs;
      if (error.kind === 'rate_limited' && waitedMs <= PATIENCE_MS) await sleep(error.retryAfterMs);
      else stoppedBy = error.code;
    }
  }
  if (faults.length > 0) {
    const more = faults.length > FAULTS_SHOWN ? `; and ${faults.length - FAULTS_SHOWN} more` : '';
    return fail(
      `Slack refuses ${faults.length} of ${counted(checked, 'sample')}: ${faults.slice(0, FAULTS_SHOWN).join('; ')}${more}.`,
      'That is a fault in the bot: update it, or report this line.',
    );
  }
  return stoppedBy
    ? warn(
        `Slack checked ${checked} of ${samples.length} samples, and then stopped (${stoppedBy}).`,
        'Try again later.',
      )
    : ok(`Slack accepts all ${samples.length} sample messages, modals and Home views.`);
}
