/** Slack escapes every `<` and `>` that a person types, so each pair that is left is its own markup. */
const MARKUP = /<([^<>]+)>/g;
const USER_MENTION = /<@([A-Z0-9]+)(?:\|[^<>]*)?>/g;
const UNNAMED = /<(?:#|!subteam\^)([A-Z0-9]+)\|?>/g;
const LEADING_MENTION = /^\s*<@([A-Z0-9]+)[|>]/;
const SCHEME = /^(?:https?:\/\/|mailto:|tel:)/;

/** The ids of the people mentioned, in order, each once. */
export function mentionedIds(raw: string): string[] {
  return [...new Set([...raw.matchAll(USER_MENTION)].flatMap((match) => match[1] ?? []))];
}

/** The ids of the channels and groups that are mentioned without their names, each once. */
export function unnamedIds(raw: string): string[] {
  return [...new Set([...raw.matchAll(UNNAMED)].flatMap((match) => match[1] ?? []))];
}

export function leadingMention(raw: string): string | undefined {
  return LEADING_MENTION.exec(raw)?.[1];
}

/**
 * What the person typed, from the text as Slack delivers it. `names` holds the mentioned people, channels and groups
 * by id. The bot's own mention is dropped, with the comma or colon that follows it at the start.
 */
export function asTyped(raw: string, names: ReadonlyMap<string, string>, botUserId: string): string {
  const bot = `<@${botUserId}(?:\\|[^<>]*)?>`;
  const withoutBot = raw
    .trim()
    .replace(new RegExp(`^${bot}[,:]?`), '')
    .replace(new RegExp(` ?${bot}`, 'g'), '');
  // Splitting on a pattern with one group puts the markup at the odd places. Each piece is decoded once.
  return withoutBot
    .split(MARKUP)
    .map((piece, index) => (index % 2 === 0 ? decodeEntities(piece) : unwrap(piece, names)))
    .join('')
    .trim();
}

function unwrap(markup: string, names: ReadonlyMap<string, string>): string {
  const [target = '', ...rest] = decodeEntities(markup).split('|');
  const label = rest.join('|');
  const id = target.replace(/^!subteam\^|^./, '');
  if (target.startsWith('@')) return `@${names.get(id) ?? (label || id)}`;
  if (target.startsWith('#')) return `#${label || (names.get(id) ?? id)}`;
  if (target.startsWith('!')) return label || `@${names.get(id) ?? id}`;
  if (label === '') return target.replace(/^(?:mailto|tel):/, '');
  // Slack links a bare "example.com" by itself, and then the label is all that was typed.
  return label === target || label === target.replace(SCHEME, '') ? label : `${label} (${target})`;
}

export function decodeEntities(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}
