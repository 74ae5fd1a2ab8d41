import type { SpecData } from '../../schemas/spec.js';
import { linkWithin } from '../conversation/link.js';
import type { Source } from './documents/model.js';

/** A message of the thread. Without a `ts`, as for a slash command, it is the thread's root. */
export function permalinkOf({ link }: Pick<SpecData, 'link'>, ts: string | undefined): string | undefined {
  return link && ts ? linkWithin(link, ts) : link;
}

/** One for each message and author. Answers are only ever added, so a source keeps its number for good. */
export function sourcesIn(data: SpecData): Source[] {
  const { answers, facts } = data.transcript;
  const sources = new Map<string, Source>();
  for (const { id, by, ts, atMs, file } of answers) {
    const own = facts.filter(({ answer }) => answer === id).map((fact) => fact.id);
    const key = JSON.stringify([ts, by.id, file]);
    const source = sources.get(key) ?? {
      number: sources.size + 1,
      author: by.name,
      date: new Date(atMs).toISOString().slice(0, 10),
      link: permalinkOf(data, ts),
      file,
      facts: [],
    };
    source.facts.push(...own);
    sources.set(key, source);
  }
  return [...sources.values()];
}
