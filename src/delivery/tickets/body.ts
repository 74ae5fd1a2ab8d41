import type { Draft, TaskTicket } from '../../../schemas/tickets.js';
import { inert, inertMarkdown } from '../../text/inert.js';
import { code, inline, link, startOfLine } from '../../text/markdown.js';
import { testNaming } from '../verify/names.js';

/** One line of a ticket's Markdown. Its key stays the same when its words change. */
export interface Line {
  key: string;
  text: string;
}

export const DROPPED: Line = { key: 'dropped', text: '**This work is no longer in the spec.**' };

/** It is visible, because Linear keeps no HTML comments. */
const MARKER = /^`discover-bot:([a-z0-9-]+)\/([^`]+)`\s*$/gm;

const words = (text: string): string => inertMarkdown(inline(text));
const linked = (label: string, url: string | undefined): string =>
  url ? link(inert(label), url) : words(label);
const isItem = (line: Line | undefined): boolean => line?.text.startsWith('- ') ?? false;

export const titleOf = ({ title }: Draft): string => inert(title);

export const cautionsOf = ({ changed = [] }: Draft): string[] =>
  changed.map(
    (id) =>
      `${id} has changed since this task was worded. Where they differ, go by the story and criteria below.`,
  );

export function ticketLines(draft: Draft, ticketOf: (task: string) => TaskTicket | undefined): Line[] {
  const { task, objective, stories, criteria, files, after, spec } = draft;
  const section = (key: string, items: Line[]): Line[] =>
    items.length > 0 ? [{ key, text: `### ${key}` }, ...items] : [];
  const stated =
    (bullet: string) =>
    ({ id, text, by }: Draft['criteria'][number]): Line => {
      const who = by.map((sayer) => linked(sayer.name, sayer.link)).join(', ');
      return { key: id, text: `${bullet} ${words(`${id}: ${text}`)}${who && ` (${who})`}` };
    };
  const dependency = (other: string): Line => {
    const ticket = ticketOf(other);
    return {
      key: `after ${other}`,
      text: `- ${ticket ? link(ticket.ref, ticket.url) : words(`Task ${other}`)}`,
    };
  };
  const folder = spec.folder ? `, in ${words(code(`${spec.folder}/`))}` : '';
  return [
    ...cautionsOf(draft).map((text) => ({ key: text, text: `**${words(text)}**` })),
    ...(objective ? [{ key: 'objective', text: startOfLine(words(objective)) }] : []),
    ...section('Stories', stories.map(stated('-'))),
    ...section('Criteria', criteria.map(stated('- [ ]'))),
    ...criteria.slice(0, 1).map(({ id }) => ({ key: 'naming', text: words(testNaming(spec.id, id)) })),
    ...section(
      'Files',
      files.map(({ path, remark }) => ({
        key: path,
        text: `- ${words(code(path))}${remark && ` (${remark})`}`,
      })),
    ),
    ...section('Depends on', after.map(dependency)),
    { key: 'source', text: `From the spec ${linked(spec.name, spec.link)}${folder}.` },
    { key: 'marker', text: `\`discover-bot:${spec.id}/${encodeURIComponent(task)}\`` },
  ];
}

export function bodyOf(lines: Line[]): string {
  const gapBefore = (line: Line, index: number) => (isItem(line) && isItem(lines[index - 1]) ? '\n' : '\n\n');
  return lines.map((line, index) => (index > 0 ? gapBefore(line, index) : '') + line.text).join('');
}

/** Which of `tasks` a ticket was made for. The last marker counts, as the words above it are people's. */
export function taskMarkedIn(body: string, specId: string, tasks: Iterable<string>): string | undefined {
  const [, id, mark] = [...body.matchAll(MARKER)].at(-1) ?? [];
  return id === specId ? [...tasks].find((task) => encodeURIComponent(task) === mark) : undefined;
}
