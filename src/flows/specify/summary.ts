import type { Phase, SpecData } from '../../../schemas/spec-thread.js';
import type { Summary } from '../../../schemas/summary.js';
import { answeredQuestions } from '../../interview/record.js';
import { topicLabel } from '../../interview/topics.js';
import type { Script } from '../../runtime/thread/script.js';
import { disagreementsIn } from '../../specification/disagreements.js';
import { versionLabel } from '../../specification/documents/sign-off.js';
import { counted } from '../../text/phrases.js';
import { asksOf } from './ask/referrals.js';
import { builderAsks } from './builders/state.js';
import { amendmentCount, currentQuestion, titleOf } from './context.js';
import { isWritten } from './phases.js';
import { pendingOf } from './sign-off/state.js';

const DECISION = { status: 'waiting', stage: 'a decision from the owner' } as const;
const STANDING: Record<Phase['name'], Pick<Summary, 'status' | 'stage'>> = {
  opening: { status: 'working', stage: 'reading the repository' },
  asking: { status: 'waiting', stage: 'a question' },
  warning: DECISION,
  reading: { status: 'working', stage: 'reading the last answer' },
  checking: { status: 'working', stage: 'checking the draft' },
  review: { status: 'waiting', stage: 'review' },
  amending: DECISION,
  gate: DECISION,
  sign_off: DECISION,
  parked: { status: 'parked', stage: 'parked' },
  writing: { status: 'working', stage: 'writing the spec' },
  saving: { status: 'working', stage: 'writing goal.md' },
  blocked: DECISION,
  done: { status: 'done', stage: 'spec ready' },
};

function stageOf(data: SpecData): string {
  const { phase, importing, amendment, handedOff } = data;
  const question = currentQuestion(data);
  if (amendment && handedOff) return `amendment ${amendmentCount(data) + 1}`;
  if (importing && phase.name === 'opening') return 'reading what is there';
  return question
    ? `question ${answeredQuestions(data).length + 1}, on ${topicLabel(question.topic).toLowerCase()}`
    : STANDING[phase.name].stage;
}

export const summarize: Script<SpecData>['summarize'] = (data) => {
  const { phase, signOff } = data;
  const open = isWritten(data) ? 0 : disagreementsIn(data.spec).length;
  const stage = `${stageOf(data)}${open > 0 ? `, with ${counted(open, 'disagreement')} to decide` : ''}`;
  const summary = {
    title: titleOf(data),
    asks: [...(asksOf(data) ?? []), ...builderAsks(data)],
    isOpenToAgents: data.builders?.isOpenToAgents,
    status: STANDING[phase.name].status,
    stage,
  };
  if (phase.name !== 'sign_off' || phase.awaits !== 'approvals' || !signOff?.round) return summary;
  const { round, approvals, approvers } = signOff;
  return {
    ...summary,
    stage: `sign-off of version ${versionLabel(round.version)}, ${approvals.length} of ${approvers.length} approved`,
    waitingOn: pendingOf(signOff).map(({ id }) => id),
  };
};
