import { objectsIn } from './json.js';
import type { Message } from './model.js';
import { GROUPS, type Workspace } from './workspace.js';

const TOKEN =
  /https?:\/\/[^\s<>|]+|(?<![\w.+-])[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}|(?<![\w@#])[@#][\p{L}\d_-]{1,80}|<@[UW][A-Z\d]{1,20}>|[&<>]/giu;
const BROADCASTS = new Set(['here', 'channel', 'everyone']);

function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function decodeEntities(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

/** The address of the first link in Slack's markup. */
export const firstLinkIn = (markup: string): string | undefined => /<(https?:[^|<>]+)/.exec(markup)?.[1];

/** The slash command that typed text starts with. */
export const commandIn = (typed: string): string | undefined => /^\/[\w-]+(?=\s|$)/.exec(typed)?.[0];

function encodeUrl(token: string): string {
  const closers = token.includes('(') ? '.,;:!?\'"`' : '.,;:!?\'"`)';
  let end = token.length;
  while (closers.includes(token.charAt(end - 1))) end--;
  return `<${escape(token.slice(0, end))}>${token.slice(end)}`;
}

/**
 * What Slack makes of typed text. `<@UBEN>` stands for a pick from the mention menu. A mention of a person, a
 * channel or a group carries the name only in a command.
 */
export function encodeTyped(typed: string, workspace: Workspace, within: 'message' | 'command'): string {
  const mention = (target: string, label: string): string =>
    within === 'command' ? `<${target}|${label}>` : `<${target}>`;
  return typed.replace(TOKEN, (token) => {
    const name = token.slice(1).toLowerCase();
    if (/^https?:\/\//i.test(token)) return encodeUrl(token);
    if (token.startsWith('#')) {
      const channel = workspace.channelsByName.get(name);
      return channel ? mention(`#${channel.id}`, channel.name) : token;
    }
    if (token.startsWith('@')) {
      if (BROADCASTS.has(name)) return `<!${name}>`;
      const user = workspace.usersByName.get(name);
      if (user) return mention(`@${user.id}`, name);
      const group = GROUPS.find(({ handle }) => handle === name);
      return group ? mention(`!subteam^${group.id}`, `@${name}`) : token;
    }
    if (token.startsWith('<@')) return workspace.users.has(token.slice(2, -1)) ? token : escape(token);
    return token.length > 1 ? `<mailto:${token}|${token}>` : escape(token);
  });
}

const MARKED_BROADCAST = /<!(here|channel|everyone)[|>]/g;
const BARE_BROADCAST = /(?<![\w@])@(here|channel|everyone)\b/g;

/** The `@here`, `@channel` and `@everyone` that Slack would act on. */
export function broadcastsIn(message: Message, linkNames: boolean): Set<string> {
  const found = new Set<string>();
  const scan = (text: string, bareToo: boolean): void => {
    for (const [, name] of text.matchAll(MARKED_BROADCAST)) found.add(`@${name}`);
    if (bareToo) for (const [, name] of text.matchAll(BARE_BROADCAST)) found.add(`@${name}`);
  };
  scan(message.text, linkNames);
  for (const node of objectsIn(message.blocks)) {
    if (node.type === 'broadcast') found.add(`@${String(node.range)}`);
    if (node.type === 'mrkdwn' || node.type === 'markdown') scan(String(node.text), node.verbatim !== true);
  }
  return found;
}
