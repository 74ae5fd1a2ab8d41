import type { ReplyEvent } from '../../../schemas/event.js';
import type { Person } from '../../../schemas/person.js';
import { asForward } from '../../text/forward.js';
import type { Workspace } from './client.js';
import type { Content } from './content.js';
import type { Directory } from './directory.js';
import { asTyped, leadingMention, mentionedIds, unnamedIds } from './incoming-text.js';

interface Surroundings {
  directory: Directory;
  workspace: Workspace;
}

/** One message must not use up the workspace's look-ups. Further people keep their id as their name. */
const MAX_LOOK_UPS = 25;
const MAX_NAME_LOOK_UPS = 5;

export function people({ directory }: Surroundings, ids: string[]): Promise<Person[]> {
  return Promise.all(
    ids.map(async (id, index): Promise<Person> =>
      index < MAX_LOOK_UPS ? directory.person(id) : { id, name: id, access: 'guest', admin: false },
    ),
  );
}

/** A group's id starts with S, and a channel's never does. */
async function missingNames({ directory }: Surroundings, raw: string): Promise<[string, string][]> {
  const ids = unnamedIds(raw).slice(0, MAX_NAME_LOOK_UPS);
  const nameOf = (id: string) => (id.startsWith('S') ? directory.groupHandle(id) : directory.publicName(id));
  return Promise.all(ids.map(async (id) => [id, (await nameOf(id)) ?? id]));
}

/** What the person wrote and then what they forwarded, as plain text, and whom they themselves mention. */
export async function readWriting(
  surroundings: Surroundings,
  { own, forwards }: Content,
): Promise<Pick<ReplyEvent, 'text' | 'mentions' | 'quoted' | 'toColleague' | 'toBot'>> {
  const { botUserId } = surroundings.workspace;
  const all = [
    own,
    ...forwards.map(({ authorId, markup }) => (authorId ? `<@${authorId}>` : '') + markup),
  ].join('\n');
  const [named, others] = await Promise.all([
    people(
      surroundings,
      mentionedIds(all).filter((id) => id !== botUserId),
    ),
    missingNames(surroundings, all),
  ]);
  const names = new Map([...named.map(({ id, name }) => [id, name] as const), ...others]);
  const ownIds = new Set(mentionedIds(own));
  const quoted = named.filter(({ id }) => !ownIds.has(id)).map(({ name }) => name);
  const passedOn = forwards.map(({ authorId = '', authorName, markup }) => {
    // Slack won't look up a stranger from another organisation, but the forward names them.
    const known = names.get(authorId);
    const author = known && known !== authorId ? known : authorName;
    if (author && author !== known) quoted.push(author);
    const words = asTyped(markup, names, botUserId);
    return words && asForward(author ? `@${author}` : 'someone else', words);
  });
  const first = leadingMention(own);
  return {
    text: [asTyped(own, names, botUserId), ...passedOn].filter(Boolean).join('\n'),
    mentions: named.filter(({ id }) => ownIds.has(id)),
    ...(quoted.length > 0 && { quoted }),
    toColleague: first !== undefined && first !== botUserId,
    ...(ownIds.has(botUserId) && { toBot: true }),
  };
}
