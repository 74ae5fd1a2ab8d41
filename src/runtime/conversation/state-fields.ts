import { inGroups } from '../../text/groups.js';
import { isObject } from './json-data.js';

/**
 * A state's JSON, cut into fields of its conversation's hash, so that a turn writes only those that it changed.
 * Where a piece was cut out stands its field's name, between two marks. Format 1 is the first field, with nothing cut out.
 */
export type StateFields = Map<string, string>;

export const STATE_FIELD = 'state';
/** JSON can't hold this character, so text with a piece missing never parses. */
const MARK = '\u001f';
const MAX_INLINE_CHARS = 512;
const MEMBERS_PER_FIELD = 8;

const entriesOf = (object: object) => Object.entries(object).filter(([, value]) => value !== undefined);
const namesIn = (text = ''): string[] => text.split(MARK).filter((_, index) => index % 2 === 1);

/**
 * The fields to write, so that `stored` holds `state`. An empty one is to be deleted. `before` is the value that
 * `stored` holds now, if that is known: what `state` shares with it isn't looked at.
 */
export function changedFields(stored: StateFields, state: unknown, before?: unknown): StateFields {
  const changed: StateFields = new Map();
  const needed = new Set<string>();

  function refer(name: string): string {
    needed.add(name);
    return MARK + name + MARK;
  }

  function cutOut(name: string, text: string): string {
    if (stored.get(name) !== text) changed.set(name, text);
    return refer(name);
  }

  /** Groups of groups, so that no field grows with the length of a list. */
  function grouped(members: string[], path: string, level: number): string {
    if (members.length <= MEMBERS_PER_FIELD) return members.join(',');
    const groups = inGroups(members, MEMBERS_PER_FIELD).map((group, index) =>
      cutOut(`${path}#${level}.${index}`, group.join(',')),
    );
    return grouped(groups, path, level + 1);
  }

  /** The text between the brackets. A group whose members are all shared is neither written out nor compared. */
  function membersOf(
    count: number,
    path: string,
    isShared: (at: number) => boolean,
    textAt: (at: number) => string,
  ): string {
    const textFrom = (start: number): string => {
      const texts: string[] = [];
      for (let at = start; at < Math.min(count, start + MEMBERS_PER_FIELD); at += 1) texts.push(textAt(at));
      return texts.join(',');
    };
    if (count <= MEMBERS_PER_FIELD) return textFrom(0);
    const groups: string[] = [];
    for (let start = 0; start < count; start += MEMBERS_PER_FIELD) {
      const name = `${path}#1.${groups.length}`;
      let isKept = stored.has(name);
      for (let at = start; isKept && at < start + MEMBERS_PER_FIELD; at += 1) isKept = isShared(at);
      groups.push(isKept ? refer(name) : cutOut(name, textFrom(start)));
    }
    return grouped(groups, path, 2);
  }

  function listText(list: unknown[], old: unknown[], path: string): string {
    const isShared = (at: number) => list[at] === old[at] && at < list.length === at < old.length;
    return `[${membersOf(list.length, path, isShared, (at) => textOf(list[at], old[at], `${path}/${at}`))}]`;
  }

  function objectText(object: object, old: object, path: string): string {
    const [now, was] = [entriesOf(object), entriesOf(old)];
    const isShared = (at: number) => now[at]?.[0] === was[at]?.[0] && now[at]?.[1] === was[at]?.[1];
    const textAt = (at: number): string => {
      const [key = '', value] = now[at] ?? [];
      const quoted = JSON.stringify(key);
      return `${quoted}:${textOf(value, Reflect.get(old, key), `${path}/${quoted}`)}`;
    };
    return `{${membersOf(now.length, path, isShared, textAt)}}`;
  }

  /** Names come from keys and positions, so a change in one member renames nothing in the others. */
  function textOf(value: unknown, old: unknown, path: string): string {
    const isCut = stored.has(path);
    if (isCut && old !== undefined && value === old) return refer(path);
    // A list or object that was long stays cut out, which saves measuring it.
    if (!isCut || typeof value !== 'object' || value === null) {
      const whole = JSON.stringify(value ?? null);
      if (whole.length <= MAX_INLINE_CHARS) return path === STATE_FIELD ? cutOut(path, whole) : whole;
      if (typeof value !== 'object' || value === null) return cutOut(path, whole);
    }
    if (Array.isArray(value)) return cutOut(path, listText(value, Array.isArray(old) ? old : [], path));
    return cutOut(path, objectText(value, isObject(old) ? old : {}, path));
  }

  function drop(name: string): void {
    if (needed.has(name)) return;
    changed.set(name, '');
    namesIn(stored.get(name)).forEach(drop);
  }

  textOf(state, before, STATE_FIELD);
  const inDoubt =
    before === undefined
      ? [...stored.keys()]
      : [...changed.keys()].flatMap((name) => namesIn(stored.get(name)));
  inDoubt.forEach(drop);
  return changed;
}

export function applyChanges(fields: StateFields, changed: StateFields): void {
  for (const [name, text] of changed) {
    if (text === '') fields.delete(name);
    else fields.set(name, text);
  }
}

export function stateFieldsIn(hash: Record<string, string>): StateFields {
  return new Map(Object.entries(hash).filter(([name]) => name.startsWith(STATE_FIELD)));
}

/** The state's JSON, as `JSON.stringify` writes it. */
export function joinState(fields: StateFields, name = STATE_FIELD): string {
  const pieces = fields.get(name)?.split(MARK);
  return pieces?.map((piece, index) => (index % 2 ? joinState(fields, piece) : piece)).join('') ?? MARK;
}
