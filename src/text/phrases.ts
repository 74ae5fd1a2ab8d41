/** At most `maxChars` characters on one line, cut at a word where there is one. */
export function excerpt(value: string, maxChars: number): string {
  const line = value
    .slice(0, maxChars * 4)
    .replace(/\s+/g, ' ')
    .trim();
  if (line.length <= maxChars) return line;
  const chars = Array.from(line);
  if (chars.length <= maxChars) return line;
  return `${chars
    .slice(0, maxChars - 1)
    .join('')
    .replace(/[ ,;:]+\S{0,15}$/, '')}…`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** As ids and numbered folders have it: 007. */
export const threeDigits = (number: number): string => String(number).padStart(3, '0');

/** As 2025-12-31, in UTC. */
export function dayOf(atMs: number): string {
  return new Date(atMs).toISOString().slice(0, 10);
}

const TIME_UNITS = [
  { name: 'day', ms: 86_400_000 },
  { name: 'hour', ms: 3_600_000 },
  { name: 'minute', ms: 60_000 },
];

export function ago(elapsedMs: number): string {
  const unit = TIME_UNITS.find(({ ms }) => elapsedMs >= ms);
  return unit ? `${counted(Math.floor(elapsedMs / unit.ms), unit.name)} ago` : 'just now';
}

const LISTS = {
  and: new Intl.ListFormat('en-GB', { type: 'conjunction' }),
  or: new Intl.ListFormat('en-GB', { type: 'disjunction' }),
};

export function listed(items: string[], conjunction: keyof typeof LISTS = 'and'): string {
  return LISTS[conjunction].format(items);
}

/** The first `max` items, and then one that counts the rest and may say where they are. */
export function capped<Item>(items: Item[], max: number, restIn?: string): (Item | string)[] {
  if (items.length <= max) return items;
  return [...items.slice(0, max), `and ${items.length - max} more${restIn ? ` in ${restIn}` : ''}`];
}
