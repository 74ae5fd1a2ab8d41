import type { BuilderQuestion } from '../../../../schemas/builders.js';
import { md, mention, text } from '../../../adapters/slack/markup.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { excerpt } from '../../../text/phrases.js';
import { amendmentCount, type Context } from '../context.js';
import { offerOn, slotOf } from './asking.js';
import { questionsOf } from './state.js';

const MAX_QUOTED_CHARS = 200;

/** Shows an answer, and asks the owner whether the spec should have it. */
export function offerForSpec({ turn }: Context, question: BuilderQuestion): void {
  if (!question.answer) return;
  const { number, from } = question;
  const { by, text: words } = question.answer;
  delete question.statement;
  delete question.proposal;
  const decisions = [
    offerOn(question, 'amend', 'Add to the spec'),
    offerOn(question, 'leave', 'Leave it out'),
  ];
  turn.ask(
    'builder_answer',
    [
      text(
        md`${by.name} answered *Q${number}* for ${from.user ? mention(from.user) : from.name}: “${excerpt(words, MAX_QUOTED_CHARS)}”\n${mention(turn.thread.owner.id)}, should the spec say so too?`,
      ),
      buttons(
        decisions.map((offer) => ({ ...offer, who: 'owner' })),
        [offerOn(question, 'reopen', `Reopen Q${number}`)],
      ),
    ],
    slotOf(question),
  );
}

/** For the answers that went with a dropped amendment. */
export function offerAgain(context: Context): void {
  const written = amendmentCount(context.data);
  for (const question of questionsOf(context.data))
    if (question.proposal && question.proposal.amendment > written) offerForSpec(context, question);
}
