import type { Ask } from '../../../schemas/interview.js';
import type { Part } from '../../../schemas/message.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { bullets, md, text } from '../../adapters/slack/markup.js';
import { askAgain, askForReason, askForTarget, challenge } from '../../interview/plain/agenda.js';
import { answersTo } from '../../interview/record.js';
import { topicOf } from '../../interview/topics.js';
import { CANCEL } from '../../runtime/thread/define-flow.js';
import { buttons } from '../../runtime/thread/offers.js';
import { agreed } from '../../specification/disagreements.js';
import { failuresOf, type Finding, warningsOf } from '../../specification/gate.js';

import { statementById } from '../../specification/statements.js';
import { capped, counted } from '../../text/phrases.js';
import { type Context, tell } from './context.js';
import { looseEnds } from './loose-ends.js';
import { ADDRESS, DROP, PARK, PROCEED } from './offers.js';
import { show } from './phases.js';
import { ask } from './questions/show.js';
import { isOutForApproval, signOff } from './sign-off/sign-off.js';
import { isFix } from '../../specification/fix.js';

const MAX_LISTED = 10;

/** A finding of the cold read goes once its question is answered, even if the answer was that all is well. */
export function warningsFor(data: SpecData): Finding[] {
  const answered = data.questions.filter((question) =>
    answersTo(data, question).some(({ kind }) => kind === 'answer'),
  );
  const inSpec = warningsOf(data.spec, data.coldRead).filter(
    ({ question }) => !answered.some((each) => each.text === question),
  );
  return [...inSpec, ...looseEnds(data)];
}

/** The question whose answer would clear a finding. Some have a message of their own instead. */
export function repairOf(data: SpecData, { code, ids, question }: Finding): Ask[] {
  const subject = statementById(data.spec, ids.at(-1));
  switch (code) {
    case 'no_metric':
      return [subject ? askForTarget(subject) : askAgain(data, 'purpose.success')];
    case 'no_non_goal':
      return [askAgain(data, 'scope.out')];
    case 'no_expected':
      return [askAgain(data, 'fix.expected')];
    case 'no_steps':
      return [askAgain(data, 'fix.steps')];
    case 'no_story':
      return [askAgain(data, 'users.stories')];
    case 'story_without_criteria':
      return subject ? [askAgain(data, 'criteria', [subject])] : [];
    case 'untestable_criterion':
      return subject ? [challenge(subject)] : [];
    case 'decision_without_reason':
      return [subject ? askForReason(subject) : askAgain(data, 'design.decision')];
    case 'cold_read': {
      const topic = (subject && topicOf(subject.section)) ?? 'constraints.quality';
      return question
        ? [{ topic, kind: 'plain', about: ids, text: question, options: [], byModel: true }]
        : [];
    }
    case 'not_agreed':
    case 'misfiled':
    case 'unused':
      return [];
  }
}

/** A team isn't blamed for a question that it was never asked. */
function findingText({ questions }: SpecData, { code, ids, message }: Finding): string {
  const isUnasked =
    code === 'decision_without_reason' &&
    ids.length === 0 &&
    !questions.some(({ topic }) => topic === 'design.decision');
  return isUnasked ? `${message} I haven't asked about that yet.` : message;
}

const findingList = (data: SpecData, findings: Finding[]): Part =>
  text(
    bullets(
      capped(
        findings.map((finding) => findingText(data, finding)),
        MAX_LISTED,
      ),
    ),
  );

function askForWhatLacks(context: Context, failures: Finding[]): void {
  const { turn, data } = context;
  const lacks = failures.map(({ message }) => message).join(', and ');
  turn.audit.note('WARNING', `The spec needs ${lacks}. Answer that, or park the draft.`);
  const how = data.handedOff
    ? 'Answer below, or drop the amendment.'
    : md`If you can't say yet, *Park* it and keep the draft.`;
  tell(context, text(md`I can't hand this off yet: the spec needs ${lacks}. ${how}`));
  const [first, ...rest] = failures.flatMap((failure) => repairOf(data, failure));
  data.queue = rest;
  if (first) ask(context, first);
}

function showWarnings(context: Context, warnings: Finding[], canProceed: boolean): void {
  show(context, { name: 'gate' }, 'gate_warning', [
    text(`The last check has ${counted(warnings.length, 'warning')}:`),
    findingList(context.data, warnings),
    text(
      canProceed
        ? 'Address them now, or proceed as it is?'
        : `I can't hand this off before that is decided: the spec needs ${isFix(context.data.spec) ? 'to say what should happen instead' : 'a success metric and a non-goal'}.`,
    ),
    buttons(canProceed ? [ADDRESS, PROCEED] : [ADDRESS], context.data.handedOff ? [DROP] : [PARK, CANCEL]),
  ]);
}

/** The last check. Auto mode goes on past any warning but a disagreement. */
export function passGate(context: Context): true {
  const { turn, data } = context;
  const failures = failuresOf(data.spec);
  const warnings = warningsFor(data);
  // Talk under a sign-off changes no document, so it doesn't call the spec back from its approvers.
  const isOut = isOutForApproval(context);
  const fresh = warnings.filter(
    ({ code, message }) => !data.passed.includes(message) && !(isOut && code === 'unused'),
  );
  const isAuto = data.request.config.auto_mode && !fresh.some(({ code }) => code === 'not_agreed');
  const isDisputed = failuresOf(agreed(data.spec)).length > 0;
  if (failures.length > 0) askForWhatLacks(context, failures);
  else if (isDisputed || (fresh.length > 0 && !isAuto))
    showWarnings(context, isDisputed ? warnings : fresh, !isDisputed);
  else {
    const passed = fresh.map(({ message }) => message);
    if (isAuto && data.phase.name !== 'sign_off')
      for (const each of ['the review', ...passed])
        turn.audit.assumed('auto mode is on', `Go on past ${each}`);
    if (fresh.length > 0)
      tell(context, text('Auto mode goes on past these warnings:'), findingList(data, fresh));
    data.passed.push(...passed);
    signOff(context);
  }
  return true;
}
