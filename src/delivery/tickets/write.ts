import type { JobInput, JobOutput } from '../../../schemas/job.js';
import type { Draft, TaskTicket } from '../../../schemas/tickets.js';
import type { TicketChange, Tracker } from '../../adapters/tracker/tracker.js';
import { bodyOf, DROPPED, ticketLines, taskMarkedIn, titleOf } from './body.js';
import { mergeBodyIsolated } from './merge.js';

type Request = Omit<JobInput<'write_tickets'>, 'repo' | 'destination'>;
type Outcome = JobOutput<'write_tickets'>;

/** No ticket is older than its spec, but clocks differ. */
const MARGIN_MS = 30 * 86_400_000;

/** The stored tickets, and any that an interrupted run made. Of a ticket and its copies, the oldest counts. */
async function existing(tracker: Tracker, request: Request): Promise<Map<string, TaskTicket>> {
  const { made, drafts, sent, sessionId, startedAtMs } = request;
  const tickets = new Map(made.map((ticket) => [ticket.task, ticket]));
  const missing = new Set([...drafts, ...sent].map(({ task }) => task).filter((task) => !tickets.has(task)));
  if (missing.size === 0) return tickets;
  for (const { id, ref, url, body } of await tracker.list(new Date(startedAtMs - MARGIN_MS))) {
    const task = taskMarkedIn(body, sessionId, missing);
    if (task !== undefined && missing.delete(task))
      tickets.set(task, { task, id, ref, url, state: 'current' });
  }
  return tickets;
}

/**
 * Makes the tracker match the drafts. It can stop anywhere and run again, but never beside another run for the same
 * spec. `beforeEach` throws to stop it.
 */
export async function writeTickets(
  tracker: Tracker,
  request: Request,
  beforeEach: (done: number, total: number) => Promise<void>,
): Promise<Outcome> {
  const tickets = await existing(tracker, request);
  const drafts = new Map(request.drafts.map((draft) => [draft.task, draft]));
  const outcome: Omit<Outcome, 'made'> = { updated: [], clashed: [], closed: [] };
  const lines = (draft: Draft) => ticketLines(draft, (task) => tickets.get(task));

  async function update(known: TaskTicket, draft: Draft | undefined): Promise<TaskTicket['state']> {
    const wasDropped = known.state === 'dropped';
    if (known.state === 'deleted' || (wasDropped && !draft)) return known.state;
    const versions = request.sent.filter(({ task }) => task === known.task);
    const earlier = versions.map((version) => [...(wasDropped ? [DROPPED] : []), ...lines(version)]);
    const wanted = draft ? lines(draft) : [DROPPED, ...(earlier.at(-1) ?? [])];
    const title = draft && titleOf(draft);
    const isSame = (version: Draft, index: number): boolean =>
      titleOf(version) === title && bodyOf(earlier[index] ?? []) === bodyOf(wanted);
    if (draft && versions.every(isSame)) return 'current';

    const ticket = await tracker.get(known.id);
    if (!ticket) return 'deleted';
    const { body, hasClash } = await mergeBodyIsolated(ticket.body, earlier, wanted);
    const isOurTitle = versions.some((version) => titleOf(version) === ticket.title);
    const change: TicketChange = {
      ...(body !== ticket.body && { body }),
      ...(title && title !== ticket.title && isOurTitle && { title }),
      ...(!draft && ticket.isOpen && { isOpen: false }),
      ...(wasDropped && !ticket.isOpen && { isOpen: true }),
    };
    if (Object.keys(change).length > 0) await tracker.update(known.id, change);
    if (!draft) return 'dropped';
    outcome.updated.push(known.task);
    if (hasClash) outcome.clashed.push(known.task);
    if (!ticket.isOpen && !wasDropped) outcome.closed.push(known.task);
    return 'current';
  }

  const tasks = [...new Set([...drafts.keys(), ...tickets.keys()])];
  for (const [index, task] of tasks.entries()) {
    await beforeEach(index, tasks.length);
    const [known, draft] = [tickets.get(task), drafts.get(task)];
    if (known) tickets.set(task, { ...known, state: await update(known, draft) });
    else if (draft) {
      const { id, ref, url } = await tracker.create({ title: titleOf(draft), body: bodyOf(lines(draft)) });
      tickets.set(task, { task, id, ref, url, state: 'current' });
    }
  }
  return { made: tasks.flatMap((task) => tickets.get(task) ?? []), ...outcome };
}
