const PREFIX = 'discover-sandbox-draft:';

/** What was typed under this key, in this tab, and not sent. It outlasts a reload. */
export function readDraft<Draft>(key: string): Draft | undefined {
  return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? 'null') ?? undefined;
}

export function saveDraft(key: string, draft: unknown): void {
  sessionStorage.setItem(PREFIX + key, JSON.stringify(draft));
}
