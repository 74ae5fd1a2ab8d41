import { compiled } from '../../../schemas/compiled.js';
import { effectSchema, type Effect } from '../../../schemas/effect.js';
import { eventSchema, type Event } from '../../../schemas/event.js';
import type { Message } from '../../../schemas/message.js';
import { summarySchema, type Summary } from '../../../schemas/summary.js';
import { Refusal } from '../../refusal.js';
import type { Flow, ThreadInfo, Step } from './flow.js';
import { apply, packStep } from './heavy.js';
import { copyOf } from './json-data.js';
import type { LeasedConversation, Work } from './leased.js';
import { linkTo } from './link.js';
import { loadState, type Loaded } from './load-state.js';
import { eventSetAside, stateUnreadable } from './notices.js';
import type { Runtime } from './runtime.js';
import type { Screen } from './screen.js';
import { markStalled } from './stalled.js';
import { traceOf } from './trace.js';

/** An event that was handed out this often without a commit is taken to be killing the process. */
const MAX_TRIES = 8;

class Unsteppable extends Error {
  override readonly name = 'Unsteppable';

  constructor(readonly code: string) {
    super(code);
  }
}

/** Keys of the runtime's own messages can't collide with a flow's, which end in a plain number. */
const notice = (leased: LeasedConversation, message: Message): Effect => ({
  type: 'post',
  key: `${leased.id}.r${leased.task.revision}`,
  message,
});

interface Checked {
  state: unknown;
  summary: Summary;
  effects: Effect[];
}

function flowFor(flows: Flow[], loaded: Loaded | undefined, event: Event): Flow {
  const flow = loaded?.flow ?? flows.find(({ name }) => event.type === 'start' && name === event.flow);
  if (!flow) throw new Unsteppable('no_flow');
  return flow;
}

/** A step's result as it is stored. Throws if any of it fails its schema. */
export function checked<State>(flow: Flow<State>, { state, effects }: Step<State>, before?: State): Checked {
  // State that couldn't be read back would stop the whole conversation, not just this event.
  // Parsing also puts keys in the order that the next turn will have, which then finds them unchanged.
  const parsed =
    before !== undefined && flow.parseChanged
      ? flow.parseChanged(state, before)
      : flow.schema.parse(copyOf(state));
  return {
    state: parsed,
    summary: compiled(summarySchema).parse(flow.summarize(state)),
    effects: effects.map((effect) => compiled(effectSchema).parse(effect)),
  };
}

/** Runs the flow on the first event in the inbox. Flows are pure, so one that throws is not tried again. */
export async function step(
  { flows, logger, workspace, ...runtime }: Runtime,
  leased: LeasedConversation,
  screen?: Screen,
): Promise<Work> {
  const loaded = loadState(flows, leased);
  if (loaded && 'fault' in loaded) {
    if (leased.record.reported) {
      await markStalled(runtime, leased, { type: 'state', reason: loaded.fault });
      return leased.pause();
    }
    logger.error({ conversation: leased.id, code: loaded.fault }, 'Stored state is unreadable, and is kept');
    return leased.reportUnreadable(notice(leased, stateUnreadable(leased.id)));
  }

  const info: ThreadInfo = {
    id: leased.id,
    model: runtime.model,
    postedTs: (key) => leased.posted.get(key)?.ts,
    link: (ts) => linkTo(workspace, leased.record, ts),
  };
  const { item, tries } = leased.task;
  let event: Event | undefined;
  try {
    event = compiled(eventSchema).parse(JSON.parse(item));
    if (tries > MAX_TRIES) throw new Unsteppable('too_many_tries');
    const flow = flowFor(flows, loaded, event);
    info.withheld = await screen?.beforeStep(event);
    const stepped =
      runtime.stepIsolated && flow.isHeavy?.(loaded?.state, event)
        ? await runtime.stepIsolated(packStep(flow, loaded?.state, event, info, leased.posted))
        : apply(flow, loaded?.state, event, info);
    const { state, summary, effects } = checked(flow, stepped, loaded?.state);
    runtime.metrics?.events.inc({ kind: event.type, outcome: 'applied' });
    return leased.commit(flow.name, state, summary, effects);
  } catch (error) {
    const trace = traceOf(error);
    logger.error({ conversation: leased.id, event: event?.type, ...trace }, 'Event set aside');
    runtime.metrics?.events.inc({ kind: event?.type ?? 'unreadable', outcome: 'set_aside' });
    const url = info.link(event && 'ts' in event ? event.ts : undefined);
    const message = eventSetAside(event, url, error instanceof Refusal ? error.message : undefined);
    // A thread whose start failed has been told so once, and has nothing to carry on with.
    const silent = !loaded && event !== undefined && event.type !== 'start';
    return leased.setEventAside(
      { kind: 'event', item, reason: trace.code ?? trace.error, atMs: runtime.now() },
      silent ? [] : [notice(leased, message)],
    );
  }
}
