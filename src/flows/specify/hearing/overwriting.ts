import type { Question, Remark } from '../../../../schemas/interview.js';
import type { Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md } from '../../../adapters/slack/markup.js';
import { canAnswer } from '../../../interview/plain/fit.js';
import { isUnrelated, readAnswer } from '../../../interview/plain/reader.js';
import { citable } from '../../../interview/record.js';
import { judgeCriterion } from '../../../specification/check-documents/criterion.js';
import { labelOf } from '../../../specification/sections.js';
import { sourcesOf, statementById, statementsIn, wordsOf } from '../../../specification/statements.js';
import { openingOf } from '../../../text/overflow.js';
import { excerpt } from '../../../text/phrases.js';
import { type Context, currentQuestion } from '../context.js';
import { askPrivately, offerOn, placeOffers } from './filing-offers.js';

/** What would give way to this answer. */
function displacedBy(data: SpecData, remark: Remark, question: Question): Statement | undefined {
  const message = citable(data, remark);
  return (canAnswer(question, message.text) ? readAnswer(data.spec, message, question) : [])
    .flatMap((operation) => {
      if (operation.op !== 'add') return statementById(data.spec, operation.id) ?? [];
      return operation.section === 'name' ? statementsIn(data.spec, 'name') : [];
    })
    .find(({ section }) => section !== 'question');
}

/** The bot asked for a rewording, and these words may be about something else. Its author may put a line wholly anew. */
function isNoRewording(data: SpecData, remark: Remark, question: Question): boolean {
  const old = question.kind === 'challenge' ? statementById(data.spec, question.about[0]) : undefined;
  if (!old) return false;
  const isOwn = sourcesOf(data.spec, old).every(({ by }) => by.id === remark.by.id);
  return readAnswer(data.spec, citable(data, remark), question).some(
    (each) =>
      (each.op === 'reword' || each.op === 'replace') &&
      isUnrelated(old, each) &&
      !(isOwn && judgeCriterion(openingOf(each.text)).testable),
  );
}

/** Asks before a late or unrelated answer takes the place of what stands there now. False if it wouldn't. */
export function askBeforeOverwriting(context: Context, remark: Remark, question: Question): boolean {
  const { data } = context;
  const isAskedFor = question === currentQuestion(data) && !isNoRewording(data, remark, question);
  const old = isAskedFor ? undefined : displacedBy(data, remark, question);
  if (!old) return false;
  const label = labelOf(old.section);
  askPrivately(
    context,
    remark,
    md`I haven't filed “${excerpt(remark.text, 80)}”. *${label}* already reads “${excerpt(wordsOf(old), 80)}”. Replace that, or choose where else yours goes.`,
    [offerOn(remark, `use_over:${question.id}`, `Replace ${label}`)],
    placeOffers(context, remark),
  );
  return true;
}
