import type { JobOutput } from '../../../../schemas/job.js';
import type { OfferPart, Part } from '../../../../schemas/message.js';
import type { Destination, Draft, TaskTicket } from '../../../../schemas/tickets.js';
import { join, link, md, note, type Rich, text } from '../../../adapters/slack/markup.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { capped, counted, excerpt } from '../../../text/phrases.js';
import { AGREE, JIRA, NOT_NOW } from './offers.js';

const MAX_SHOWN = 12;
const MAX_TITLE_CHARS = 90;

function draftLine({ task, title, criteria, after }: Draft): Rich {
  const details = [criteria.map(({ id }) => id).join(', '), after.length > 0 && `after ${after.join(', ')}`];
  return md`\`${task}\` ${excerpt([excerpt(title, MAX_TITLE_CHARS), ...details].filter(Boolean).join(' · '), 200)}`;
}

export function previewOf(drafts: Draft[], to: Destination, owner: string): OfferPart[] {
  const warning = md`*This channel is private.* The tickets quote the spec and name who said what. They can be read by ${to.readers}, so ${owner} decides.`;
  return [
    text(md`I'd create ${counted(drafts.length, 'ticket')} in ${to.name}:`),
    text(join(capped(drafts.map(draftLine), MAX_SHOWN))),
    ...(to.isChannelPrivate ? [text(warning)] : []),
    note('Each has its criteria, files and a link to this thread. Amendments will update them.'),
    buttons([to.isChannelPrivate ? { ...AGREE, who: 'owner' } : AGREE, NOT_NOW], [JIRA]),
  ];
}

export const linksTo = (tickets: TaskTicket[], max = MAX_SHOWN): Rich =>
  join(
    capped(
      tickets.map(({ url, ref }) => link(url, ref)),
      max,
    ),
    ', ',
  );

/** What differs from `before`. */
export function resultOf(
  { made, updated, clashed, closed }: JobOutput<'write_tickets'>,
  before: TaskTicket[],
  drafts: Draft[],
  where: string,
): Part[] {
  const was = new Map(before.map(({ task, state }) => [task, state]));
  const titles = new Map(drafts.map(({ task, title }) => [task, excerpt(title, MAX_TITLE_CHARS)]));
  const created = made.filter(({ task, state }) => !was.has(task) && state === 'current');
  const became = (state: TaskTicket['state']) =>
    made.filter((ticket) => ticket.state === state && was.get(ticket.task) !== state);
  const among = (tasks: string[]) => made.filter(({ task }) => tasks.includes(task) && was.has(task));
  const groups: [string, TaskTicket[]][] = [
    ['Updated', among(updated)],
    ['Closed, as the work has left the spec', became('dropped')],
    ['*To check*, as I put the new words beside a line that someone had edited', among(clashed)],
    ['*To check*, as the spec changed after closing', among(closed)],
    ['Deleted by someone, and not made again', became('deleted')],
  ];
  const lines = [
    ...(created.length > 0 ? [md`I created ${counted(created.length, 'ticket')} in ${where}:`] : []),
    ...capped(
      created.map(({ task, url, ref }) => md`${link(url, ref)} ${titles.get(task) ?? task}`),
      MAX_SHOWN,
    ),
    ...groups.flatMap(([label, tickets]) => (tickets.length > 0 ? [md`${label}: ${linksTo(tickets)}`] : [])),
  ];
  if (lines.length === 0) return [text(md`The tickets in ${where} are up to date.`)];
  return [text(join(created.length > 0 ? lines : [md`The tickets in ${where} follow the spec.`, ...lines]))];
}
