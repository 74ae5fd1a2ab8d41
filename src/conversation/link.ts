import type { Workspace } from '../slack/client.js';

/** A permalink, built here because `chat.getPermalink` would cost a call. */
export function linkTo(
  workspace: Workspace,
  { channel, thread }: { channel: string; thread?: string },
  ts = thread,
): string | undefined {
  if (thread === undefined || ts === undefined) return undefined;
  const message = `${workspace.url.replace(/\/$/, '')}/archives/${channel}/p${ts.replace('.', '')}`;
  return ts === thread ? message : `${message}?thread_ts=${thread}&cid=${channel}`;
}
