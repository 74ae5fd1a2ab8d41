import { READABLE_FORMATS } from '../../../schemas/stored.js';
import type { Flow } from './flow.js';
import type { LeasedConversation } from './leased.js';
import { joinState } from './state-fields.js';

export interface Loaded {
  flow: Flow;
  state: unknown;
}

/** The state, or the name of what is wrong with it. Nothing before the first event. */
export function loadState(
  flows: Flow[],
  { record, state, parsed }: Pick<LeasedConversation, 'record' | 'state'> & { parsed?: unknown },
): Loaded | { fault: string } | undefined {
  if (!READABLE_FORMATS.includes(record.version)) return { fault: 'unknown_format' };
  if (record.flow === undefined) return undefined;
  const flow = flows.find(({ name }) => name === record.flow);
  if (!flow) return { fault: 'unknown_flow' };
  try {
    return { flow, state: parsed ?? flow.schema.parse(JSON.parse(joinState(state))) };
  } catch {
    return { fault: 'invalid_state' };
  }
}
