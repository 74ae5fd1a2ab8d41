import type { ReplyEvent, StartEvent } from '../../../../schemas/event.js';
import type { Form, Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { Table } from '../../../../schemas/pick-jobs.js';
import { STANDINGS_KEPT } from '../../../../schemas/tournament-jobs.js';
import type { Summary } from '../../../../schemas/summary.js';
import {
  type TournamentData,
  tournamentDataSchema,
  type TournamentRequest,
  tournamentRequestSchema,
} from '../../../../schemas/tournament-thread.js';
import type { Flow } from '../../../runtime/conversation/flow.js';
import { Refusal } from '../../../refusal.js';
import { md, mention, note, text } from '../../../adapters/slack/markup.js';
import { counted, excerpt } from '../../../text/phrases.js';
import { RETRY } from '../../../runtime/thread/jobs.js';
import { isChatter } from '../../../runtime/thread/chatter.js';
import { CANCEL, defineFlow, type State } from '../../../runtime/thread/define-flow.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { turnAwayGuest } from '../../../runtime/thread/ownership.js';
import type { Action, JobResult, Script } from '../../../runtime/thread/script.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import { isSmallTalk } from '../../near-miss.js';
import { checkPaper } from './ballot.js';
import { DEFAULT_VOTE_MS } from './deadline.js';
import { readSource } from './entry.js';
import { BACK_TO_VOTE, offerAnotherTry } from './judging.js';
import { actOnResult, showResult } from './result.js';
import { run } from './running.js';
import { answerTalk, isTalk } from './talk.js';
import {
  actOnVote,
  closeIfDue,
  explainSecrecy,
  offerReopening,
  openVote,
  returnToVote,
  setTimer,
  VOTE_STANDING,
  voteForm,
} from './voting.js';
import { askWeights, SET_WEIGHTS, weigh, weightsForm } from './weighing.js';

const UPLOAD: Offer = { id: 'upload', label: 'Upload', words: ['upload a file'] };
const RERUN: Offer = { ...RETRY, id: 'rerun' };
const UPLOAD_FORM: Form = {
  title: 'Upload candidates',
  submit: 'Send',
  fields: [{ id: 'file', kind: 'file', label: 'A CSV, TSV or JSON file' }],
};
/** As "vote for search" or "search: 5", and not a sentence of discussion. */
const TYPED_BALLOT = /^(?:i )?vote\b|^.{0,200}(?:^|[\s:=])[1-5](?:\/5)?$/is;
const TYPED_WEIGHTS = /=|: ?[+−–-]?\d{1,9}(?:[.,]\d{1,9})?$/;

const STATUS: Record<TournamentData['phase'], [Summary['status'], string]> = {
  reading: ['working', 'reading the candidates'],
  lost: ['waiting', 'needs a file that can be read'],
  weighing: ['waiting', 'waiting for weights'],
  voting: ['waiting', 'vote open'],
  unvoted: ['parked', 'nobody voted'],
  unjudged: ['waiting', "the model couldn't score"],
  running: ['working', 'scoring'],
  done: ['done', 'finished'],
};

/** Tells one person why what they asked for can't be done. */
function refusingTo(turn: Turn, by: Person, attempt: () => void): void {
  try {
    attempt();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    turn.whisper(by, `${error.message} Nothing changed.`);
  }
}

function askForAnother(turn: Turn, data: TournamentData, problem: string, more: Offer[] = []): void {
  data.phase = 'lost';
  turn.ask('error', [
    text(problem),
    note('Reply here with another file, a slug, a path, or names with commas between them.'),
    buttons([UPLOAD, ...more], [CANCEL]),
  ]);
}

function voteOn(turn: Turn, data: TournamentData, names: string[]): void {
  const { criteria, deadlineMs: askedMs } = data.request;
  try {
    checkPaper({ names, criteria });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return askForAnother(turn, data, error.message);
  }
  const deadlineMs = askedMs !== null && askedMs > turn.atMs ? askedMs : turn.atMs + DEFAULT_VOTE_MS;
  openVote(turn, data, { names, criteria, deadlineMs, ballots: {} });
}

function open(turn: Turn, data: TournamentData, source: TournamentRequest['source']): void {
  data.request.source = source;
  data.field = null;
  data.weights = [];
  data.targets = [];
  data.phase = 'reading';
  turn.retire();
  turn.forget('read_field');
  turn.forget('rank_targets');
  if (source.kind === 'names') voteOn(turn, data, source.names);
  else turn.run('read_field', { source }, 'read the candidates');
}

function subjectOf({ source }: TournamentRequest): string {
  if (source.kind === 'names') return source.names.join(', ');
  if (source.kind === 'upload') return source.file.name;
  return source.kind === 'named' ? source.name : source.location.path;
}

function begin(turn: Turn, { request: given, by }: StartEvent): TournamentData {
  const request = tournamentRequestSchema.parse(given);
  const data: TournamentData = {
    request,
    phase: 'reading',
    field: null,
    weights: [],
    vote: null,
    isVoteAside: false,
    targets: [],
    leaders: [],
  };
  const invitation = request.source.kind === 'names' ? 'Vote in this thread.' : "It's in this thread.";
  turn.say(md`${mention(by.id)} started a tournament: *${excerpt(subjectOf(request), 150)}*\n${invitation}`);
  open(turn, data, request.source);
  return data;
}

function onField(turn: Turn, data: TournamentData, field: NonNullable<TournamentData['field']>): void {
  data.field = field;
  if (field.location)
    turn.run(
      'rank_targets',
      { source: { kind: 'located', location: field.location }, page: 1 },
      'read the targets',
    );
  else if (field.scorer === 'weighted') askWeights(turn, data, field);
  else if (field.scorer !== 'ballots') run(turn, data, { kind: 'stored', handle: field.handle, weights: [] });
  else if (field.count === field.names.length) {
    for (const line of field.notes) turn.say(line);
    voteOn(turn, data, field.names);
  } else {
    const problem = `That file has ${counted(field.count, 'name')} and no numbers. I put at most ${field.names.length} from a file to a vote. Shorten it, or add a score column.`;
    askForAnother(turn, data, problem);
  }
}

function onTargets(turn: Turn, data: TournamentData, { candidates, shown }: Table): void {
  if (!data.field) return;
  data.targets = candidates.slice(0, STANDINGS_KEPT + 1).map(({ id, title }) => ({
    id,
    title,
    rationale: shown.find((target) => target.id === id)?.rationale ?? '',
  }));
  run(turn, data, { kind: 'stored', handle: data.field.handle, weights: [] });
}

/** A file can be replaced until it gives a vote or a result. */
const takesAnother = (turn: Turn, { phase, vote }: TournamentData): boolean =>
  !vote && phase !== 'done' && !turn.isRunning('run_tournament');

function reply(turn: Turn, data: TournamentData, event: ReplyEvent): void {
  const { by, files, toColleague, text: typed } = event;
  closeIfDue(turn, data);
  if (toColleague || (files.length === 0 && isChatter(typed))) return;
  if (by.access !== 'member') {
    if (files.length > 0 || !isSmallTalk(typed))
      turnAwayGuest(
        turn,
        by,
        "Guests and people from other organisations can't vote or change a tournament.",
      );
    return;
  }
  const { phase, field } = data;
  const [file] = files;
  if (file && takesAnother(turn, data)) open(turn, data, { kind: 'upload', file });
  else if (file)
    turn.whisper(by, 'This thread has its candidates. For another file, mention me with it in the channel.');
  else if (phase === 'voting' && TYPED_BALLOT.test(typed.trim())) explainSecrecy(turn, by);
  else if (field?.scorer === 'weighted' && TYPED_WEIGHTS.test(typed) && !turn.isRunning('run_tournament'))
    refusingTo(turn, by, () => weigh(turn, data, field, { by, text: typed }));
  else if (phase === 'weighing')
    turn.whisper(by, 'I took that as discussion. To give weights, write each as `column=number`.');
  else if (phase === 'lost') {
    refusingTo(turn, by, () => {
      const source = typed.endsWith('?') ? undefined : readSource(typed, turn.thread.repo, []);
      if (source) open(turn, data, source);
      else turn.whisper(by, 'Reply with a file, a slug, a path or a list of names.');
    });
  } else answerTalk(turn, data, event);
}

function act(turn: Turn, data: TournamentData, action: Action): void {
  const { name, by, files: [file] = [] } = action;
  const { phase, vote, field } = data;
  refusingTo(turn, by, () => {
    if (name === UPLOAD.id && file) open(turn, data, { kind: 'upload', file });
    else if (name === UPLOAD.id) turn.whisper(by, 'Attach the file to a reply in this thread.');
    else if (name === SET_WEIGHTS.id && field) weigh(turn, data, field, action);
    else if (name === BACK_TO_VOTE.id && vote) returnToVote(turn, data, vote);
    else if (name === RERUN.id && field) {
      turn.retire();
      run(turn, data, { kind: 'stored', handle: field.handle, weights: data.weights });
    } else if (phase === 'done' && !VOTE_STANDING.some(({ id }) => id === name))
      actOnResult(turn, data, action);
    else if (vote) actOnVote(turn, data, vote, action);
  });
}

function jobDone(turn: Turn, data: TournamentData, result: JobResult): void {
  if (result.name === 'read_field') onField(turn, data, result.output);
  else if (result.name === 'rank_targets') onTargets(turn, data, result.output);
  else if (result.name === 'run_tournament') showResult(turn, data, result.output);
  else if (result.name === 'timer' && !closeIfDue(turn, data) && data.phase === 'voting' && data.vote)
    setTimer(turn, data.vote);
}

const script: Script<TournamentData> = {
  name: 'tournament',
  schema: tournamentDataSchema,
  begin,
  reply,
  isTalk: (_data, action, message) => action.text !== '' && isTalk(action, message),
  act,
  jobDone,
  jobFailed(turn, data, { name, error }) {
    if (data.vote && data.isVoteAside) {
      offerAnotherTry(turn, data, data.vote, error);
      return true;
    }
    // Ballots can only be run again. A file may also need mending, so both are offered.
    if (data.vote) return false;
    askForAnother(turn, data, error, name === 'run_tournament' ? [RERUN] : []);
    return true;
  },
  resume(turn, data) {
    const { phase, vote, field } = data;
    if (phase === 'voting' && vote && !closeIfDue(turn, data)) openVote(turn, data, vote);
    else if (phase === 'unvoted') offerReopening(turn);
    else if (phase === 'unjudged' && vote)
      offerAnotherTry(turn, data, vote, "The model hasn't scored every candidate.");
    else if (phase === 'weighing' && field) askWeights(turn, data, field);
    else if (phase === 'lost')
      askForAnother(
        turn,
        data,
        'I still need the candidates.',
        field && field.scorer !== 'ballots' ? [RERUN] : [],
      );
  },
  standing: ({ vote }) => (vote ? VOTE_STANDING : []),
  form({ vote, field, weights, request }, action) {
    if (action.name === UPLOAD.id) return UPLOAD_FORM;
    if (action.name === SET_WEIGHTS.id && field) return weightsForm(field, weights);
    return vote ? voteForm(vote, request.zone, action) : undefined;
  },
  summarize({ phase, request, leaders, vote }, owner) {
    const [status, stage] = STATUS[phase];
    const [first, second] = phase === 'done' ? leaders : [];
    return {
      title: `Tournament: ${excerpt(subjectOf(request), 80)}`,
      status,
      stage: second ? 'ended in a tie' : first ? `${excerpt(first, 80)} won` : stage,
      // Any member may vote, so there is nobody to name.
      ...(phase === 'voting' &&
        vote?.ballots[owner] && { stage: 'vote open, waiting on the others', waitingOn: [] }),
    };
  },
};

export const tournamentFlow: Flow<State<TournamentData>> = defineFlow(script);
