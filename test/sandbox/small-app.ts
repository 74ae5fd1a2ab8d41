import { App, LogLevel, type AppOptions } from '@slack/bolt';
import { WebClient } from '@slack/web-api';
import { onTestFinished } from 'vitest';
import { startSlack, type Slack, type SlackOptions } from '../../sandbox/index.js';

export const plain = (text: string) => ({ type: 'plain_text' as const, text });
export const section = (text: string) => ({
  type: 'section' as const,
  text: { type: 'mrkdwn' as const, text },
});
export const button = (label: string) => ({
  type: 'button' as const,
  text: plain(label),
  action_id: label,
  value: label,
});

export async function openSlack(options?: SlackOptions) {
  const slack = await startSlack(options);
  onTestFinished(() => slack.close());
  const client = new WebClient(slack.botToken, {
    slackApiUrl: slack.apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logLevel: LogLevel.ERROR,
  });
  const send = (method: string, args: object = {}, token = slack.botToken) =>
    fetch(slack.apiUrl + method, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(args),
    });
  const call = async (...request: Parameters<typeof send>) =>
    JSON.parse(await (await send(...request)).text());
  return { slack, client, send, call };
}

/** A real Bolt app with no listeners yet. */
export async function connectApp(slack: Slack, transport: string, options: AppOptions = {}) {
  const app = new App({
    token: slack.botToken,
    clientOptions: { slackApiUrl: slack.apiUrl },
    logLevel: LogLevel.ERROR,
    ...(transport === 'socket'
      ? { socketMode: true, appToken: slack.appToken }
      : { signingSecret: slack.signingSecret }),
    ...options,
  });
  if (transport === 'socket') await app.start();
  else {
    const address = (await app.start({ port: 0, host: '127.0.0.1' })).address();
    slack.deliverTo([
      `http://127.0.0.1:${typeof address === 'object' ? address?.port : address}/slack/events`,
    ]);
  }
  onTestFinished(async () => {
    await app.stop();
  });
  await slack.connected();
  return app;
}
