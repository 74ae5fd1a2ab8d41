import type { Form, Offer, OfferPart } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { TournamentData, Vote } from '../../../../schemas/tournament-thread.js';
import { bullets, md, note, type Rich, text } from '../../../adapters/slack/markup.js';
import { counted, listed } from '../../../text/phrases.js';
import { CANCEL } from '../../../runtime/thread/define-flow.js';
import { buttons } from '../../../runtime/thread/offers.js';
import type { Action } from '../../../runtime/thread/script.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import { didYouMean, dropNearMisses } from '../../near-miss.js';
import { ballotCount, ballotForm, checkPaper, readBallot, splitList } from './ballot.js';
import { DEADLINE_EXAMPLES, DEFAULT_VOTE_MS, readDeadline, shownTime, UnclearDeadline } from './deadline.js';
import { judge, modelOffers, SCORE_WITH_MODEL } from './judging.js';
import { runVote } from './running.js';

const TOPIC = 'tournament_vote';
const OWNERS = { who: 'owner', takesText: true, anytime: true } as const;
const VOTE: Offer = { id: 'vote', label: 'Vote', style: 'primary', anytime: true, repeatable: true };
const CLOSE: Offer = {
  id: 'close',
  label: 'Close vote',
  words: ['close', 'close the vote', 'close voting'],
  who: 'owner',
};
export const CRITERIA: Offer = { id: 'criteria', label: 'Set criteria', words: ['criteria'], ...OWNERS };
const DEADLINE: Offer = { id: 'deadline', label: 'Set deadline', words: ['deadline'], ...OWNERS };
export const EXTEND: Offer = { id: 'extend', label: 'Extend', ...OWNERS };
const REOPEN: Offer = { id: 'deadline', label: 'Reopen', words: ['deadline', 'set deadline'], ...OWNERS };

/** Criteria stay here once their button has gone, so that typing them late gets a reason. */
export const VOTE_STANDING = [EXTEND, CRITERIA];

export function turnoutOf(vote: Vote, isOpen = true): Rich {
  const count = ballotCount(vote);
  const turnout = count === 0 ? 'Nobody has voted' : `${counted(count, 'person has', 'people have')} voted`;
  return isOpen ? md`${turnout} so far. The vote closes ${shownTime(vote.deadlineMs)}.` : md`${turnout}.`;
}

function voteParts(turn: Turn, vote: Vote, isOpen: boolean): OfferPart[] {
  const count = ballotCount(vote);
  return [
    text(md`*Mark each from 1 to 5* on ${listed(vote.criteria)}:\n${bullets(vote.names)}`),
    text(turnoutOf(vote, isOpen)),
    ...(isOpen ? [note('Ballots are secret. You can change yours until the vote closes.')] : []),
    buttons([VOTE, CLOSE, ...modelOffers(turn)], [...(count === 0 ? [CRITERIA] : []), DEADLINE, CANCEL]),
  ];
}

/** The message keeps its key, so a ballot that someone has open still counts. */
function refresh(turn: Turn, vote: Vote): void {
  const prompt = turn.prompt();
  if (!prompt) return;
  prompt.parts = voteParts(turn, vote, true);
  turn.update(prompt.key, { topic: TOPIC, parts: prompt.parts });
}

export function setTimer(turn: Turn, { deadlineMs }: Vote): void {
  turn.forget('timer');
  turn.run('timer', { dueAtMs: deadlineMs }, '', deadlineMs - turn.atMs);
}

export function openVote(turn: Turn, data: TournamentData, vote: Vote): void {
  data.phase = 'voting';
  data.vote = vote;
  dropNearMisses(turn);
  turn.ask(TOPIC, voteParts(turn, vote, true));
  setTimer(turn, vote);
}

export function offerReopening(turn: Turn): void {
  turn.ask('notice', [
    text('The deadline passed and nobody voted, so there is no result.'),
    note('The owner can give it more time, as in `reopen 2 days`.'),
    buttons([REOPEN, ...modelOffers(turn), CANCEL]),
  ]);
}

/** After a model's turn. A deadline that passed meanwhile would close the vote at once, so it moves. */
export function returnToVote(turn: Turn, data: TournamentData, vote: Vote): void {
  data.leaders = [];
  data.isVoteAside = false;
  if (vote.deadlineMs <= turn.atMs) vote.deadlineMs = turn.atMs + DEFAULT_VOTE_MS;
  openVote(turn, data, vote);
}

function stopVoting(turn: Turn, vote: Vote): void {
  const prompt = turn.prompt();
  if (prompt?.topic === TOPIC) prompt.parts = voteParts(turn, vote, false);
  turn.retire();
  dropNearMisses(turn);
  turn.forget('timer');
}

function close(turn: Turn, data: TournamentData, vote: Vote, outcome: string): void {
  turn.outcome = outcome;
  stopVoting(turn, vote);
  if (ballotCount(vote) > 0) return runVote(turn, data, vote);
  data.phase = 'unvoted';
  offerReopening(turn);
}

/** The deadline holds by the clock, whether or not its timer has fired. */
export function closeIfDue(turn: Turn, data: TournamentData): boolean {
  const { phase, vote } = data;
  if (phase !== 'voting' || !vote || turn.atMs < vote.deadlineMs) return false;
  turn.audit.derived('the deadline', `Close the vote, with ${counted(ballotCount(vote), 'ballot')}`);
  close(turn, data, vote, 'The vote closed at its deadline');
  return true;
}

export function explainSecrecy(turn: Turn, to: Person): void {
  didYouMean(turn, to, "Ballots are secret, so I don't count what is typed here. This opens yours:", [VOTE]);
}

function cast(turn: Turn, vote: Vote, { by, values }: Action): void {
  if (!values) return explainSecrecy(turn, by);
  const marks = readBallot(vote, values);
  if (!marks) return turn.whisper(by, "That ballot lacks a mark, so I didn't count it. Click *Vote* again.");
  const isRepeat = by.id in vote.ballots;
  vote.ballots[by.id] = marks;
  if (!isRepeat) refresh(turn, vote);
  turn.whisper(
    by,
    `${isRepeat ? 'This ballot replaces your earlier one.' : 'Your ballot is in.'} Click *Vote* again to change it.`,
  );
}

function setCriteria(
  turn: Turn,
  data: TournamentData,
  vote: Vote,
  { by, values, text: typed }: Action,
): void {
  if (ballotCount(vote) > 0) return turn.whisper(by, 'Someone has voted, so the criteria stay as they are.');
  if (!values && !typed) return turn.whisper(by, 'Name them, as in `criteria: Impact, Ease`.');
  const criteria = splitList(values?.['criteria'] ?? typed);
  checkPaper({ names: vote.names, criteria });
  // A new message, so that a ballot opened on the old criteria can't count for the new ones.
  turn.audit.confirmed(by, `Vote on: ${criteria.join(', ')}`);
  turn.outcome = `${by.name} changed the criteria`;
  const prompt = turn.prompt();
  if (prompt) prompt.parts = [];
  openVote(turn, data, { ...vote, criteria });
}

function moveDeadline(turn: Turn, data: TournamentData, vote: Vote, action: Action): void {
  const { name, by, values, text: typed } = action;
  const words =
    (values?.['deadline'] ?? typed) || (name === DEADLINE.id && data.phase === 'voting' ? '' : '1 day');
  if (!words) return turn.whisper(by, 'Say when, as in `deadline 2 hours` or `deadline Friday 17:00`.');
  const fromMs = name === EXTEND.id ? Math.max(vote.deadlineMs, turn.atMs) : turn.atMs;
  try {
    vote.deadlineMs = readDeadline(words, turn.atMs, data.request.zone, fromMs);
  } catch (error) {
    if (!(error instanceof UnclearDeadline)) throw error;
    const offers = error.readings.map((label, index): Offer => ({
      id: `${name}:${index}`,
      label,
      carries: label,
      who: 'owner',
    }));
    return didYouMean(turn, by, 'The deadline is unchanged. Which did you mean?', offers);
  }
  if (data.phase === 'unvoted') {
    turn.outcome = `${by.name} reopened the vote`;
    return openVote(turn, data, vote);
  }
  setTimer(turn, vote);
  refresh(turn, vote);
  turn.say(md`${by.name} moved the deadline to ${shownTime(vote.deadlineMs)}.`);
}

/** Throws a `Refusal`, with nothing changed, for criteria or a deadline that won't do. */
export function actOnVote(turn: Turn, data: TournamentData, vote: Vote, action: Action): void {
  const { name, by } = action;
  const isLate = closeIfDue(turn, data);
  if (isLate && name === VOTE.id)
    return turn.whisper(by, "The vote closed at its deadline, so that ballot wasn't counted.");
  if (data.phase === 'running' || data.phase === 'done')
    return turn.whisper(by, 'The vote is closed, so that changed nothing.');
  if (name === SCORE_WITH_MODEL.id) {
    stopVoting(turn, vote);
    return judge(turn, data, vote, by);
  }
  if (data.phase === 'unjudged')
    return turn.whisper(by, 'The vote is set aside. Click *Back to the vote* first.');
  if (name === DEADLINE.id || name === EXTEND.id) return moveDeadline(turn, data, vote, action);
  if (data.phase !== 'voting') return turn.whisper(by, 'The vote is closed. *Reopen* it first.');
  if (name === VOTE.id) cast(turn, vote, action);
  else if (name === CRITERIA.id) setCriteria(turn, data, vote, action);
  else if (ballotCount(vote) > 0) {
    turn.audit.confirmed(by, `Close the vote, with ${counted(ballotCount(vote), 'ballot')}`);
    close(turn, data, vote, `${by.name} closed the vote`);
  } else
    turn.whisper(
      by,
      'Nobody has voted yet, so there is nothing to count. *Cancel* ends it without a result.',
    );
}

export function voteForm(vote: Vote, zone: string, { name, argument, by }: Action): Form | undefined {
  if (name === VOTE.id) return ballotForm(vote, vote.ballots[by.id]);
  if (name === CRITERIA.id) {
    const hint =
      'One a line. They count equally, and 5 is always best, so write "Ease" rather than "Effort".';
    const initial = vote.criteria.join('\n');
    const field = { id: 'criteria', kind: 'lines', label: 'Criteria', hint, initial } as const;
    return { title: 'Set criteria', submit: 'Save', fields: [field] };
  }
  if (name !== DEADLINE.id || argument !== '') return undefined;
  const hint = `Such as ${DEADLINE_EXAMPLES}. Times are in ${zone}.`;
  return {
    title: 'Set deadline',
    submit: 'Save',
    fields: [{ id: 'deadline', kind: 'line', label: 'Deadline', hint }],
  };
}
