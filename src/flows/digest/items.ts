import type { Gathered, Item } from '../../../schemas/digest.js';
import type { Location, PendingRun } from '../../../schemas/ranking.js';
import type { Listing } from '../../runtime/conversation/conversations.js';
import { excerpt } from '../../text/phrases.js';
import { DAY_MS } from './calendar.js';

const MAX_ITEMS = 50;
const LINE_CHARS = 80;

/** One channel's work, and nothing of any other's. */
export interface Survey {
  open: Listing[];
  runs: PendingRun[];
  nowMs: number;
  /** Whoever asks wants all that waits. A scheduled digest doesn't nag about today's. */
  byHand: boolean;
}

export function tableOf(open: Listing[], { repo, path }: Location): Listing | undefined {
  return open.find(({ summary: { table } }) => table?.location.repo === repo && table.location.path === path);
}

/** Nothing while the thread's root is still on its way. */
function threadItem({ id, link, summary }: Listing, details: Partial<Item> = {}): Item[] {
  if (!link) return [];
  const { title, stage: need, waitingOn, sinceMs } = summary;
  return [{ key: id, title, need, waitingOn, sinceMs, leadsTo: { kind: 'thread', url: link }, ...details }];
}

function tables({ open }: Survey): Item[] {
  return open.flatMap((listing) => {
    const { table, status } = listing.summary;
    if (!table) return [];
    const need = status === 'parked' ? 'pick deferred' : 'needs a pick';
    return threadItem(listing, { need, top: table.top, waitingOn: [] });
  });
}

function unopenedRuns({ open, runs }: Survey): Item[] {
  return runs
    .filter(({ location }) => !tableOf(open, location))
    .map(({ location, company, top, atMs }) => ({
      key: `run:${location.repo}:${location.path}`,
      title: company,
      need: 'not opened yet',
      top,
      waitingOn: [],
      sinceMs: atMs,
      leadsTo: { kind: 'run', location },
    }));
}

function stalledThreads({ open, nowMs, byHand }: Survey): Item[] {
  return open
    .filter(
      ({ summary: { table, status, sinceMs } }) =>
        !table && status !== 'working' && status !== 'done' && (byHand || nowMs - sinceMs > DAY_MS),
    )
    .flatMap((listing) => threadItem(listing));
}

function referrals({ open }: Survey): Item[] {
  return open.flatMap((listing) =>
    (listing.summary.asks ?? []).flatMap(({ number, user, by, about, sinceMs }) => {
      const need = `${by} asked about ${about}`;
      return threadItem(listing, { key: `${listing.id}:ask:${number}`, need, waitingOn: [user], sinceMs });
    }),
  );
}

const shortened = ({ title, need, top, ...item }: Item): Item => ({
  ...item,
  title: excerpt(title, LINE_CHARS) || 'Untitled',
  need: excerpt(need, LINE_CHARS),
  top: top && excerpt(top, LINE_CHARS),
});

export function itemsOf(survey: Survey, snoozed: Set<string>): Pick<Gathered, 'items' | 'total' | 'snoozed'> {
  const all = [tables, unopenedRuns, stalledThreads, referrals].flatMap((source) => source(survey));
  const awake = all
    .filter(({ key }) => !snoozed.has(key))
    .sort((a, b) => a.sinceMs - b.sinceMs || a.key.localeCompare(b.key));
  return {
    items: awake.slice(0, MAX_ITEMS).map(shortened),
    total: awake.length,
    snoozed: all.length - awake.length,
  };
}
