import type { Person } from '../../../schemas/person.js';
import { personSchema } from '../../../schemas/person.js';
import { rewriteStrings } from '../../text/strings.js';

export interface Namer {
  /** The people whom Slack has lately failed to name. */
  unnamed(): string[];
  /** Waits out a rate limit, and tries again after a failure. Nothing if Slack still won't say. */
  insist(id: string): Promise<Person | undefined>;
}

const UNVERIFIED = '"unverified":true';

/**
 * An event is stored within Slack's three seconds, if need be with an id for a name. Its turn has time to ask again,
 * so that no document credits an id. Takes and gives the event's JSON.
 */
export async function withNames(item: string, namer: Namer): Promise<string> {
  const ids = new Set(namer.unnamed().filter((id) => item.includes(`@${id}`)));
  if (ids.size === 0 && !item.includes(UNVERIFIED)) return item;
  const unverifiedId = (value: unknown): string | undefined => {
    const { data } = personSchema.safeParse(value);
    return data?.unverified ? data.id : undefined;
  };
  JSON.parse(item, (_key, value: unknown) => {
    const id = unverifiedId(value);
    if (id) ids.add(id);
    return value;
  });
  const found = (await Promise.all([...ids].map((id) => namer.insist(id)))).flatMap((person) => person ?? []);
  const named = (id: string | undefined): Person | undefined => found.find((person) => person.id === id);
  const event: unknown = JSON.parse(item, (_key, value: unknown) => named(unverifiedId(value)) ?? value);
  rewriteStrings(event, (text, key) =>
    ['mentions', 'quoted'].includes(key)
      ? (named(text)?.name ?? text)
      : text.replace(/@(\w+)/g, (whole, id: string) => (named(id) ? `@${named(id)?.name}` : whole)),
  );
  return JSON.stringify(event);
}
