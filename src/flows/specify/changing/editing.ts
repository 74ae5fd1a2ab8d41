import type { Remark } from '../../../../schemas/interview.js';
import type { Section } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, text } from '../../../adapters/slack/markup.js';
import { readOver } from '../../../interview/plain/reader.js';
import { citable } from '../../../interview/record.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { buttons } from '../../../runtime/thread/offers.js';
import type { Operation } from '../../../specification/operation.js';
import { criteriaOf, statementById } from '../../../specification/statements.js';
import { counted, excerpt } from '../../../text/phrases.js';
import type { Actions, Context } from '../context.js';
import { isWritten } from '../phases.js';
import { homeOf, linesOn, sectionOnScreen } from '../review/pages.js';
import { apply } from './apply.js';
import { readInstruction, type Scope } from './instructions.js';
import { nounOf } from '../../../specification/sections.js';

const CRITERIA_SLOT = 'criteria';
const MAX_CRITERIA_QUESTIONS = 5;

export function scopeOf(data: SpecData): Scope {
  const section = sectionOnScreen(data);
  return { spec: data.spec, ...(section && { page: linesOn(data.spec, section), home: homeOf(section) }) };
}

/** Only a person knows whether a story in new words is still the one that its criteria test. */
export function askAboutCriteria({ turn, data }: Context, ids: string[]): void {
  for (const id of isWritten(data) ? [] : ids.slice(0, MAX_CRITERIA_QUESTIONS)) {
    const story = statementById(data.spec, id);
    const criteria = story ? criteriaOf(data.spec, story) : [];
    if (!story || criteria.length === 0) continue;
    const parts = [
      text(
        md`${story.id} now reads “${excerpt(story.text, 100)}”. It has ${counted(criteria.length, 'criterion', 'criteria')} from before, such as “${excerpt(criteria[0]?.text ?? '', 100)}”. Still right?`,
      ),
      buttons([
        { id: `keep_criteria:${story.id}`, label: 'Keep criteria', anytime: true },
        { id: `drop_criteria:${story.id}`, label: 'Drop criteria', anytime: true },
      ]),
    ];
    turn.ask('notice', parts, `${CRITERIA_SLOT}:${story.id}`);
  }
}

/** A member's explicit edit. */
export function edit(context: Context, remark: Remark, operations: Operation[]): void {
  const { turn } = context;
  if (operations.length === 0) {
    remark.state = 'dealt_with';
    return turn.whisper(remark.by, 'Nothing changed.');
  }
  // It answers no question, whichever was on screen.
  delete remark.question;
  if (!apply(context, remark, operations, { kind: 'edit' })) return;
  turn.outcome = `${remark.by.name} made a change`;
  const rewritten = operations.flatMap((each) =>
    each.op === 'reword' && each.evidence.some((quote) => each.text.includes(quote.text)) ? [each.id] : [],
  );
  askAboutCriteria(context, rewritten);
}

/** Files a message word for word in a section, beside what is there unless a goal's field holds one value. */
export function addTo(context: Context, remark: Remark, section: Section): void {
  const { data } = context;
  edit(context, remark, readOver(data.spec, citable(data, remark), section));
}

/** It answers an open question that names no section, so only a model can say what it means and where it goes. */
function needsReading({ spec }: SpecData, operations: Operation[]): boolean {
  const [closed, answer, ...more] = operations;
  const open = closed?.op === 'remove' ? statementById(spec, closed.id) : undefined;
  const isLoose = open?.section === 'question' && !open.fields?.awaits;
  return (
    isLoose &&
    answer !== undefined &&
    [answer, ...more].every((each) => each.op === 'add' && each.section === 'quality')
  );
}

/** Carries out a typed edit. False if it is none, or if the model may yet make sense of it. */
export function obey(context: Context, remark: Remark, withModel = hasModel(context.turn)): boolean {
  const { turn, data } = context;
  const scope = { ...scopeOf(data), ...(withModel && { home: undefined }) };
  const result = readInstruction(scope, citable(data, remark));
  if (!result || ('fault' in result && !result.isExact && withModel)) return false;
  if (withModel && Array.isArray(result) && needsReading(data, result)) {
    delete remark.question;
    return false;
  }
  if (remark.by.access !== 'member')
    turn.whisper(
      remark.by,
      md`Only members of this workspace can edit the ${nounOf(data.spec)}. To give your view, type \`disagree:\` and what it should say.`,
    );
  else if ('fault' in result) {
    // Words after a colon were meant for the spec, so they stay listed as unused.
    if (result.isExact && !remark.text.includes(':')) remark.state = 'dealt_with';
    turn.whisper(remark.by, md`${result.fault} I changed nothing.`);
  } else edit(context, remark, result);
  return true;
}

export const CRITERIA_ACTIONS: Actions = {
  keep_criteria: ({ turn }, { argument }) => turn.retire(`${CRITERIA_SLOT}:${argument}`),
  drop_criteria(context, { by, argument }) {
    const { turn, data } = context;
    turn.retire(`${CRITERIA_SLOT}:${argument}`);
    const story = statementById(data.spec, argument);
    const operations = (story ? criteriaOf(data.spec, story) : []).map(({ id }): Operation => ({
      op: 'remove',
      id,
      evidence: [],
    }));
    if (operations.length > 0) apply(context, { by }, operations, { kind: 'edit' });
    else turn.whisper(by, 'Those criteria are gone already.');
  },
};
