import { type OldState, oldStateSchema } from '../../../../schemas/format-1/spec-thread.js';
import { type Phase, type SpecData, specDataSchema } from '../../../../schemas/spec-thread.js';
import type { Spec } from '../../../../schemas/spec.js';
import { withoutOffers } from '../../../runtime/thread/offers.js';
import { stampOf, warningsOf } from '../../../specification/gate.js';
import { statementById } from '../../../specification/statements.js';
import { differencesOf, digestOf } from '../amend/differences.js';
import { versionOf } from '../sign-off/state.js';
import { objectionKey } from './disputes.js';
import { History } from './history.js';
import { handedOffOf, phaseOf } from './phase.js';
import { queued, questionOf } from './questions.js';
import { changesOf, remarksOf } from './remarks.js';
import { confirmedOf } from './review.js';

const PAST_GATE: Phase['name'][] = ['sign_off', 'writing', 'blocked', 'done'];

function conflictOf(history: History, spec: Spec): SpecData['conflict'] {
  const objection = statementById(spec, history.idOf(objectionKey(history.old.conflicts?.shown ?? '')));
  if (!objection?.parent) return undefined;
  return { id: objection.id, stamp: stampOf(spec, [objection.parent, objection.id]) };
}

/** Format 1 closed a round as soon as the spec changed, so one that runs is for the spec as it stands. */
function upgradedSignOff({ data: { signOff } }: OldState, spec: Spec): SpecData['signOff'] {
  if (!signOff) return undefined;
  const { approvers, round, approvals, objectors } = signOff;
  const version = versionOf(spec);
  return {
    approvers,
    objectors,
    round: round && { ...round, version },
    approvals: approvals.map((approval) => ({ ...approval, version })),
  };
}

function dataOf(state: OldState): SpecData {
  const { transcript, drafting, amend, signOff } = state.data;
  const { consulting, screens, ended, warned } = transcript;
  const history = new History(state.data);
  // These come first, so that the spec knows every id that its history has used.
  const changes = changesOf(history);
  const handedOff = handedOffOf(history);
  const spec = history.specAt(history.last);
  const phase = phaseOf(state, history, spec);
  const isPastGate = PAST_GATE.includes(phase.name);
  const isReviewed = isPastGate || phase.name === 'gate';
  const hasPassed = phase.name !== 'done' && (isPastGate || signOff?.round);
  const passing = hasPassed ? spec : handedOff?.edition.spec;
  const asks = [...(consulting ? [consulting.ask] : []), ...transcript.queue];
  const data = specDataSchema.parse({
    ...state.data,
    spec,
    questions: transcript.questions.map((question) => questionOf(history, question)),
    remarks: remarksOf(history, state.thread.movedAtMs),
    changes,
    screens,
    queue: asks.flatMap((ask) => queued(history, spec, ask)),
    agenda: [],
    ended,
    warned,
    phase,
    lead: withoutOffers(consulting?.lead ?? []),
    confirmed: confirmedOf(state, history, { spec, phase, isReviewed }),
    passed: passing ? warningsOf(passing).map(({ message }) => message) : [],
    // The model has had its say on the draft.
    coldRead: drafting?.draft ? { criteria: [], findings: [] } : undefined,
    conflict: conflictOf(history, spec),
    signOff: upgradedSignOff(state, spec),
    handedOff,
  });
  if (amend?.open) {
    const isConfirmed = amend.open.confirmed !== undefined && isReviewed;
    const confirmed = isConfirmed ? digestOf(differencesOf(data)) : undefined;
    data.amendment = { confirmed, prefer: amend.open.prefer };
  }
  return data;
}

const has = <Key extends string>(value: unknown, key: Key): value is Record<Key, unknown> =>
  typeof value === 'object' && value !== null && key in value;

/** A spec's thread of format 1 in today's shape. Any other state comes back as it is. */
export function fromFormat1(stored: unknown): unknown {
  if (!has(stored, 'data') || !has(stored.data, 'transcript')) return stored;
  const state = oldStateSchema.parse(stored);
  return { thread: state.thread, data: dataOf(state) };
}
