import type { Amendment } from '../../schemas/amendment.js';
import { listed } from '../text/phrases.js';
import { bullets, under } from '../text/markdown.js';

/** Such as "added AC-004; changed AC-001 and Approach". */
export function gistOf({ added, changed, removed, topics, removedFrom = [] }: Amendment): string {
  return Object.entries({
    added,
    changed: [...changed, ...topics.filter((topic) => !removedFrom.includes(topic))],
    removed: [...removed, ...removedFrom.map((topic) => `text under ${topic}`)],
  })
    .flatMap(([verb, names]) => (names.length > 0 ? [`${verb} ${listed(names)}`] : []))
    .join('; ');
}

export function amendmentLine(amendment: Amendment): string {
  const { number, date, by } = amendment;
  return bullets([`Amendment ${number}, ${date}, by ${listed(by)}: ${gistOf(amendment)}.`]);
}

export function amendmentList(amendments: Amendment[] = []): string {
  return under('## Amendments', amendments.map(amendmentLine).join('\n'));
}
