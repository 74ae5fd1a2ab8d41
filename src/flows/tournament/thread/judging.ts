import type { Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { TournamentData, Vote } from '../../../../schemas/tournament-thread.js';
import { note, text } from '../../../adapters/slack/markup.js';
import { counted } from '../../../text/phrases.js';
import { RETRY } from '../../../runtime/thread/jobs.js';
import { CANCEL } from '../../../runtime/thread/define-flow.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { buttons } from '../../../runtime/thread/offers.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import { ballotCount } from './ballot.js';
import { runNames } from './running.js';

export const SCORE_WITH_MODEL: Offer = {
  id: 'judge',
  label: 'Score with model',
  words: ['score with the model', 'score with a model'],
  who: 'owner',
};
export const BACK_TO_VOTE: Offer = {
  id: 'back_to_vote',
  label: 'Back to the vote',
  words: ['back to vote', 'reopen', 'reopen the vote'],
  who: 'owner',
};
const RESCORE: Offer = { ...RETRY, id: SCORE_WITH_MODEL.id };

export const modelOffers = (turn: Turn): Offer[] => (hasModel(turn) ? [SCORE_WITH_MODEL] : []);

export function ballotsKept(vote: Vote): string {
  const count = ballotCount(vote);
  if (count === 0) return 'Nobody has voted.';
  return `${counted(count, 'ballot is', 'ballots are')} kept for the vote, and not counted here.`;
}

/** The same names and criteria make the same run, so a second try asks only for the scores that are missing. */
export function judge(turn: Turn, data: TournamentData, { names, criteria }: Vote, by: Person): void {
  turn.audit.confirmed(by, `Have a model score the candidates on: ${criteria.join(', ')}`);
  data.isVoteAside = true;
  runNames(turn, data, names, { kind: 'model', criteria });
}

export function offerAnotherTry(turn: Turn, data: TournamentData, vote: Vote, problem: string): void {
  data.phase = 'unjudged';
  turn.ask('error', [text(problem), note(ballotsKept(vote)), buttons([RESCORE, BACK_TO_VOTE], [CANCEL])]);
}
