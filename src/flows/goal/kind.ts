import { dimensionSchema } from '../../../schemas/goal-jobs.js';
import type { GoalData } from '../../../schemas/goal.js';
import type { Question } from '../../../schemas/interview.js';
import type { Offer, Part } from '../../../schemas/message.js';
import type { Aspect } from '../../../schemas/spec.js';
import { join, md, note, text } from '../../adapters/slack/markup.js';
import { ASPECTS, aspectsIn } from '../../interview/goal/aspects.js';
import { answeredQuestions } from '../../interview/record.js';
import { AUDIT } from '../../runtime/thread/audit.js';
import { CANCEL } from '../../runtime/thread/define-flow.js';
import { hasModel } from '../../runtime/thread/model.js';
import { buttons } from '../../runtime/thread/offers.js';
import { disagreementsIn } from '../../specification/disagreements.js';
import { isAspect, labelOf } from '../../specification/sections.js';
import { statementsIn } from '../../specification/statements.js';
import { excerpt } from '../../text/phrases.js';
import { inventedFigures } from '../../text/quotation.js';
import { awaited, questionLabel, questionOf } from '../specify/ask/referrals.js';
import type { Context, Kind } from '../specify/context.js';
import { UNDO } from '../specify/offers.js';
import { show } from '../specify/phases.js';
import { corrections, figureOffers, hasUnfiledFigure } from './figures.js';
import { figureSources, gapsIn, isSettled, nextQuestion } from './questions.js';
import { factsOf, scoreGoal } from './score.js';
import { scoreboard } from './scoreboard.js';
import { writeGoal } from './writing.js';

const GAPS_NAMED = 3;
const MAX_RUBRIC_CHARS = 4000;

export const LOCK: Offer = { id: 'finish', label: 'Lock', words: ['lock it', 'draft now'], anytime: true };

function board(data: GoalData, round: number): Part[] {
  const score = scoreGoal(factsOf(data.spec));
  const gains = score.gaps
    .filter(({ aspect }) => ASPECTS[aspect].dimension === score.lowest)
    .slice(0, GAPS_NAMED)
    .map(({ aspect, gain }) => `${ASPECTS[aspect].need} (+${gain})`);
  const raise = gains.length > 0 ? `To raise it: ${gains.join(', ')}. ` : '';
  const going = score.isClear
    ? 'That is clear enough to lock, but I have not asked this yet.'
    : 'Going on until 20% or less.';
  return scoreboard(score, data.ended ? 'So far' : `Round ${round}`, `${raise}${data.ended ? '' : going}`);
}

const aspectOf = ({ topic }: Question): Aspect => (isAspect(topic) ? topic : 'purpose');

/** What is asked, and then what else is open in its dimension. */
function openBeside(data: GoalData, question: Question): Aspect[] {
  const asked = aspectOf(question);
  const others = aspectsIn(ASPECTS[asked].dimension).filter((aspect) => !isSettled(data, aspect));
  return [...new Set([asked, ...others])];
}

function questionForm(data: GoalData, question: Question): ReturnType<Kind['form']> {
  const aspects = openBeside(data, question);
  const fields = aspects.map((id) => ({
    id,
    label: labelOf(id),
    kind: 'line' as const,
    hint: ASPECTS[id].question,
    optional: true,
  }));
  const typed = aspects
    .slice(0, GAPS_NAMED + 1)
    .map((aspect) => `${labelOf(aspect).toLowerCase()}: …`)
    .join('; ');
  return aspects.length > 1
    ? { form: { title: 'Fill in what you know', submit: 'Save', fields }, typed }
    : undefined;
}

/** Writes the goal, unless it is still being refined, or waits for a decision or an answer. Lock writes it regardless. */
function conclude(context: Context, data: GoalData): true {
  const waits = [
    ...disagreementsIn(data.spec).map(({ statement }) => md`a decision on *${labelOf(statement.section)}*`),
    ...awaited(data).map(
      (referral) => md`${referral.to.name} on *${questionLabel(questionOf(data, referral))}*`,
    ),
  ];
  const isRefining = data.refines && answeredQuestions(data).length === 0;
  const isHeld = waits.length > 0 || isRefining || (!hasModel(context.turn) && hasUnfiledFigure(data));
  if (data.ended !== 'complete' || !isHeld) writeGoal(context, data);
  else
    show(context, { name: 'gate' }, `goal.${scoreGoal(factsOf(data.spec)).lowest}`, [
      ...figureOffers(context, data),
      ...board(data, 0),
      text(
        waits.length > 0
          ? md`I have no more questions, and am waiting for ${join(waits, ', ')}. *Lock* writes the goal now, with that left open.`
          : md`What should change? Name the field, as in \`area: …\` or \`change algorithm to …\`. *Lock* writes it.`,
      ),
      buttons([LOCK, UNDO], [AUDIT, CANCEL]),
    ]);
  return true;
}

function briefing(data: GoalData): ReturnType<Kind['briefing']> {
  const { project, spec, ended } = data;
  const about = [
    project?.summary,
    ...(project?.mentions ?? []).map(({ file, text: words }) => `${file} names ${words}.`),
    project?.rubric && `The team's rubric: ${excerpt(project.rubric.text, MAX_RUBRIC_CHARS)}`,
  ];
  const { scores, gaps } = scoreGoal(factsOf(spec));
  const open = gapsIn(data);
  const needs = dimensionSchema.options.map((dimension) => {
    const own = gaps
      .filter(({ aspect }) => open.includes(aspect) && ASPECTS[aspect].dimension === dimension)
      .map(
        ({ aspect, gain }) =>
          `${aspect} +${gain}${statementsIn(spec, aspect).length > 0 ? ' (vague so far)' : ''}`,
      );
    return `${dimension} has ${scores[dimension]}: ${own.join(', ') || 'nothing to ask'}`;
  });
  return {
    stage: ended
      ? 'The questions are over, and the team may still change values: next is "wait".'
      : 'The interview is under way.',
    needs,
    closed: [],
    project: about.filter(Boolean).join(' ') || 'None.',
  };
}

/** How a goal's interview differs from a spec's. */
export function goalKind(data: GoalData): Kind {
  return {
    finish: LOCK,
    places: ['algorithm', 'io', 'in_scope', 'out_of_scope', 'oracle'],
    edits: ['area: …', 'change this to that', 'move to out of scope'],
    isPreparing: ({ turn }) => data.choosing || turn.thread.jobs.some(({ name }) => name === 'scan_hardware'),
    after: [(context) => conclude(context, data)],
    modelLeads: false,
    plan: (_, read) => nextQuestion(data, read),
    briefing: () => briefing(data),
    maySay: (_, reply) => inventedFigures(reply, figureSources(data)).length === 0,
    corrections: (remark) => corrections(data, remark),
    above: (context, question) => [
      ...figureOffers(context, data),
      ...board(data, answeredQuestions(data).length + (question ? 1 : 0)),
    ],
    frame({ turn }, question) {
      const aspect = aspectOf(question);
      const typed = hasModel(turn) ? undefined : questionForm(data, question)?.typed;
      const how = md`I file your answer under *${labelOf(aspect)}*. For several at once, use *Fill in* or type \`${typed ?? ''}\``;
      return { topic: `goal.${ASPECTS[aspect].dimension}`, below: typed ? [note(how)] : [], menu: [AUDIT] };
    },
    form: (_, question) => questionForm(data, question),
  };
}
