import { isDeepStrictEqual } from 'node:util';
import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import type { Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { type Draft, type Tickets, ticketsSchema } from '../../../../schemas/tickets.js';
import { md, note, text } from '../../../adapters/slack/markup.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { counted } from '../../../text/phrases.js';
import type { Actions, Context } from '../context.js';
import { startPlan } from '../planning.js';
import type { StatusEntry } from '../status/state.js';
import { reopeningOf } from '../writing.js';
import { linksTo, previewOf, resultOf } from './messages.js';
import { JIRA, RETRY, TICKETS, UPDATE } from './offers.js';

type Purpose = JobInput<'draft_tickets'>['purpose'];

const SLOT = 'tickets';
const MAX_STATUS_LINKS = 6;

const ticketsOf = (data: SpecData): Tickets => (data.tickets ??= ticketsSchema.parse({}));
const handedOffVersion = ({ handedOff }: SpecData): number | undefined => handedOff?.edition.spec.version;
const isBusy = ({ turn }: Context): boolean =>
  turn.isRunning('draft_tickets') || turn.isRunning('write_tickets');

function closePrompt({ turn, data }: Context): void {
  turn.retire(SLOT);
  delete ticketsOf(data).preview;
}

function startDrafting(context: Context, purpose: Purpose, by?: Person): void {
  const { turn, data } = context;
  const { handedOff, sessionId } = data;
  if (!handedOff || sessionId === null) return;
  const { edition, traceability } = handedOff;
  if (purpose !== 'csv') {
    closePrompt(context);
    ticketsOf(data).version = edition.spec.version;
  }
  const input = { repo: turn.thread.repo, sessionId, spec: edition.spec, traceability, purpose, by };
  turn.run('draft_tickets', { ...input, reopening: reopeningOf(context) }, 'prepare the tickets');
}

function onAsked(context: Context, purpose: Purpose, by: Person): void {
  const { turn, data } = context;
  if (data.phase.name !== 'done')
    turn.whisper(by, md`I can do that once the ${data.handedOff ? 'amendment' : 'spec'} is handed off.`);
  else if (isBusy(context) || data.tickets?.afterPlan)
    turn.whisper(by, "I'm already working on the tickets.");
  else if (purpose === 'preview' && data.tickets?.preview)
    turn.whisper(by, md`The preview is above. *Create them* makes the tickets, and *Not now* closes it.`);
  else startDrafting(context, purpose, by);
}

function writeTickets({ turn, data }: Context, drafts: Draft[]): void {
  const tickets = ticketsOf(data);
  const { destination, made, sent } = tickets;
  const { repo } = turn.thread;
  const { sessionId, startedAtMs } = data;
  if (!destination || repo === null || sessionId === null) return;
  // From here on a ticket may hold these words, whatever becomes of the job.
  tickets.sent = [...sent.filter((old) => !drafts.some((draft) => isDeepStrictEqual(draft, old))), ...drafts];
  const input = {
    repo,
    sessionId,
    startedAtMs,
    destination: destination.id,
    drafts,
    made,
    sent: tickets.sent,
  };
  turn.run('write_tickets', input, made.length > 0 ? 'update the tickets' : 'create the tickets');
}

function attachCsv({ turn }: Context, csv: string, count: number, isAskedFor: boolean): void {
  turn.upload([{ name: 'jira.csv', content: csv }]);
  turn.post('tickets_csv_done', [
    text(
      md`${isAskedFor ? '' : 'No tracker is set here, so I made a file. '}\`jira.csv\`, above, has ${counted(count, 'ticket')} for Jira's CSV importer.`,
    ),
    note(md`Import it once: Jira would create them again, and amendments don't reach them there.`),
  ]);
}

export function onDrafted(
  context: Context,
  { purpose, by, spec }: JobInput<'draft_tickets'>,
  output: JobOutput<'draft_tickets'>,
): void {
  const { turn, data } = context;
  const tickets = ticketsOf(data);
  if (spec.version !== handedOffVersion(data)) return startDrafting(context, purpose, by);
  if (output.status === 'unplanned') {
    if (!by || purpose === 'update')
      return onTicketsFailed(context, "The spec's branch has no plan any more, so I left them as they are.");
    tickets.afterPlan = purpose;
    turn.say("Tickets follow the tasks, so I'll plan those first.");
    if (!turn.isRunning('plan')) startPlan(context, by, false);
    return;
  }
  if (output.status === 'file') {
    if (purpose !== 'update') return attachCsv(context, output.csv, output.count, purpose === 'csv');
    return onTicketsFailed(context, 'The repository has no tracker any more.');
  }
  const { drafts, destination } = output;
  const agreed = tickets.destination;
  if (
    agreed?.id === destination.id &&
    (!destination.isChannelPrivate || isDeepStrictEqual(agreed, destination))
  )
    return writeTickets(context, drafts);
  tickets.preview = { drafts, destination };
  turn.ask('tickets_preview', previewOf(drafts, destination, turn.thread.owner.name), SLOT);
}

/** When a plan has ended, in any way. */
export function afterPlan(context: Context, isPlanned: boolean): void {
  const { data } = context;
  const purpose = data.tickets?.afterPlan;
  delete data.tickets?.afterPlan;
  if (purpose && isPlanned) startDrafting(context, purpose);
}

export function onTicketsWritten(
  { turn, data }: Context,
  { drafts, sent }: JobInput<'write_tickets'>,
  output: JobOutput<'write_tickets'>,
): void {
  const tickets = ticketsOf(data);
  const where = tickets.destination?.name ?? 'the tracker';
  turn.post('tickets_done', resultOf(output, tickets.made, drafts, where));
  turn.audit.derived('User Stories', `${counted(drafts.length, 'ticket')} in ${where}`);
  tickets.made = output.made;
  // The last wording of each, which a dropped ticket keeps.
  tickets.sent = [...new Map(sent.map((draft) => [draft.task, draft])).values()];
  tickets.hasFailed = false;
}

/** The shared Retry would send the same words again, even after an amendment. */
export function onTicketsFailed({ turn, data }: Context, error: string): void {
  const tickets = ticketsOf(data);
  tickets.hasFailed = true;
  const verb = tickets.made.length > 0 ? 'update' : 'create';
  const parts = [text(md`I couldn't ${verb} the tickets. ${error}`), note('Retry makes no ticket twice.')];
  turn.ask('error', [...parts, buttons([RETRY], [JIRA])], SLOT);
}

/** Tickets follow each amendment that is handed off. A preview lapses when one is opened. */
export function settleTickets(context: Context): void {
  const { tickets, phase } = context.data;
  if (!tickets) return;
  if (phase.name !== 'done') closePrompt(context);
  else if (tickets.destination && tickets.version !== handedOffVersion(context.data) && !isBusy(context))
    startDrafting(context, 'update');
}

/** Before the handoff, "tickets" alone may well be an answer. */
export function ticketOffers({ phase, handedOff }: SpecData): Offer[] {
  if (phase.name === 'done') return [TICKETS, JIRA];
  return handedOff ? [{ ...TICKETS, words: [] }, JIRA] : [];
}

export const ticketStatus: StatusEntry = ({ data: { tickets, status } }) => {
  if (!tickets?.destination) return status?.isPlanned ? { next: [TICKETS] } : { more: [TICKETS] };
  const current = tickets.made.filter(({ state }) => state === 'current');
  const links = current.length > 0 ? linksTo(current, MAX_STATUS_LINKS) : 'not all made yet';
  const line = md`*Tickets:* ${links}${tickets.hasFailed && current.length > 0 ? ', behind the spec' : ''}`;
  return tickets.hasFailed ? { line, next: [UPDATE], more: [JIRA] } : { line, more: [UPDATE, JIRA] };
};

export const TICKET_ACTIONS: Actions = {
  tickets: (context, { by }) => onAsked(context, 'preview', by),
  tickets_csv: (context, { by }) => onAsked(context, 'csv', by),
  tickets_not_now: closePrompt,
  tickets_agree(context, { by }) {
    const { turn, data } = context;
    const tickets = ticketsOf(data);
    const { preview } = tickets;
    closePrompt(context);
    if (!preview) return;
    const { drafts, destination } = preview;
    if (tickets.destination?.id !== destination.id) Object.assign(tickets, { made: [], sent: [] });
    tickets.destination = destination;
    turn.audit.confirmed(by, `Create tickets in ${destination.name}`);
    writeTickets(context, drafts);
  },
};
