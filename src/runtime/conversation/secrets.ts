import type { Event } from '../../../schemas/event.js';
import { IMPORT_JOBS } from '../../../schemas/import.js';
import { redactSecrets } from '../../text/secrets/redact.js';
import { REDACTED } from '../../text/marks.js';
import { rewriteStrings } from '../../text/strings.js';

/** How an author overrules the detector. The brackets keep "this is not a secret" from doing so. */
export const VOUCHED = '(not a secret)';
const VOUCHING = / ?\(not a secret\)/gi;

/** For text that is kept until it becomes an event. */
export const unlessVouched = (text: string): string =>
  text.search(VOUCHING) >= 0 ? text : redactSecrets(text);

/** Screens one person's words in place. Nothing if they stay as they were. */
function screen(words: object): 'vouched' | 'redacted' | undefined {
  if (rewriteStrings(words, (text) => text.replace(VOUCHING, ''))) return 'vouched';
  return rewriteStrings(words, redactSecrets) ? 'redacted' : undefined;
}

/** The parts of an event that someone wrote, each with their id. A file's and an agent's have none. */
function wordsIn(event: Event): { words: object; author: string }[] {
  if (event.type === 'job_done') {
    const page = IMPORT_JOBS.read_thread.output.safeParse(event.result).data;
    if (page?.status !== 'page') return [{ words: event, author: '' }];
    event.result = page;
    return page.posts.map((post) => ({ words: post, author: post.by.id }));
  }
  return [{ words: event, author: 'by' in event ? event.by.id : '' }];
}

function hasWords(event: Event): boolean {
  if (event.type === 'job_done') return event.name === 'read_thread' || event.name === 'read_brief';
  return event.type === 'agent' || 'by' in event;
}

/** The event as it may be stored. Screening it again changes nothing. */
export function withoutSecrets<Kind extends Event>(given: Kind): Kind {
  if (given.secretsOf || !hasWords(given)) return given;
  if (given.type === 'reply' && given.text.search(VOUCHING) < 0 && redactSecrets(given.text) === given.text)
    return given;
  const event = structuredClone(given);
  const results = wordsIn(event).map(({ words, author }) => ({ author, result: screen(words) }));
  // A command that waited for a button lost its secret then, when there was no thread to say so in.
  if (event.type === 'start' && JSON.stringify(event.request ?? '').includes(REDACTED))
    return { ...event, secretsOf: [event.by.id] };
  if (results.every(({ result }) => !result)) return given;
  const authors = results.filter(({ result }) => result === 'redacted').map(({ author }) => author);
  return { ...event, secretsOf: [...new Set(authors)] };
}
