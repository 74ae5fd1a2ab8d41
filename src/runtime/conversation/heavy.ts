import type { Event } from '../../../schemas/event.js';
import type { Flow, ThreadInfo, Step } from './flow.js';
import { linkWithin } from './link.js';

/** All that one step needs, as plain data that can go to a worker thread. */
export interface PackedStep {
  flow: string;
  /** Nothing before the first event. */
  state: unknown;
  event: Event;
  id: string;
  model: boolean | undefined;
  withheld: boolean | undefined;
  /** The link to the thread. */
  root: string | undefined;
  posted: Map<string, { ts: string }>;
}

export function apply(flow: Flow, state: unknown, event: Event, info: ThreadInfo): Step<unknown> {
  return state === undefined && event.type === 'start'
    ? flow.begin(event, info)
    : flow.step(state, event, info);
}

export function packStep(
  flow: Flow,
  state: unknown,
  event: Event,
  info: ThreadInfo,
  posted: PackedStep['posted'],
): PackedStep {
  const { id, model, withheld } = info;
  return { flow: flow.name, state, event, id, model, withheld, root: info.link(), posted };
}

export function stepPacked(
  flows: Flow[],
  { flow: name, state, event, root, posted, ...rest }: PackedStep,
): Step<unknown> {
  const flow = flows.find((each) => each.name === name);
  if (!flow) throw new Error(`No flow is named ${name}.`);
  const info: ThreadInfo = {
    ...rest,
    postedTs: (key) => posted.get(key)?.ts,
    link: (ts) => (root && ts ? linkWithin(root, ts) : root),
  };
  return apply(flow, state, event, info);
}
