import type { Action } from '../actions.js';
import type { Outcome, Preview, Snapshot, Upload } from '../wire.js';

export const UNREACHABLE = "The sandbox isn't answering. Check that it is still running.";
const RETRY_MS = 1000;

export async function act(user: string, action: Action): Promise<Outcome> {
  try {
    const response = await fetch(`/page/act?user=${encodeURIComponent(user)}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(action),
    });
    const outcome: Outcome = await response.json();
    return outcome;
  } catch {
    return { refusal: UNREACHABLE };
  }
}

/** Follows what `user` sees (the first test user when empty) until the returned function is called. */
export function watch(
  user: string,
  onSnapshot: (snapshot: Snapshot) => void,
  onLost: () => void,
): () => void {
  let events: EventSource;
  let retry: number | undefined;
  const connect = (): void => {
    events = new EventSource(`/page/events?user=${encodeURIComponent(user)}`);
    events.addEventListener('message', (event: MessageEvent<string>) => onSnapshot(JSON.parse(event.data)));
    // A browser's own retries end for good at an error status, which a tunnel gives while the sandbox is down.
    events.addEventListener('error', () => {
      events.close();
      retry = window.setTimeout(connect, RETRY_MS);
      onLost();
    });
  };
  connect();
  return () => {
    events.close();
    clearTimeout(retry);
  };
}

export function downloadUrl(fileId: string): string {
  return `/page/files/${encodeURIComponent(fileId)}`;
}

export async function fetchPreview(fileId: string): Promise<Preview> {
  const response = await fetch(`${downloadUrl(fileId)}/preview`);
  if (!response.ok) throw new Error(`The sandbox answered ${response.status}.`);
  return response.json();
}

export async function fetchEmoji(): Promise<Map<string, string>> {
  const names: Record<string, string> = await (await fetch('/page/emoji')).json();
  return new Map(Object.entries(names));
}

export function toUpload(file: File): Promise<Upload> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => {
      const url = typeof reader.result === 'string' ? reader.result : '';
      resolve({ name: file.name, base64: url.split('base64,')[1] ?? '' });
    });
    reader.addEventListener('error', () => reject(new Error(`${file.name} could not be read.`)));
    reader.readAsDataURL(file);
  });
}
