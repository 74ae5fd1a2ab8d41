import type { JobInput } from '../../../schemas/job.js';
import type { Offer } from '../../../schemas/message.js';
import type { PickRequest } from '../../../schemas/pick-request.js';
import type { SpecRequest } from '../../../schemas/spec-request.js';
import type { TournamentResult } from '../../../schemas/tournament-jobs.js';
import type { TournamentData } from '../../../schemas/tournament-thread.js';
import { type Outcome, outcomeSchema, type Scorer } from '../../../schemas/tournament.js';
import { bullets, counted, excerpt, join, listed, md, note, text } from '../../slack/markup.js';
import { AUDIT } from '../../thread/audit.js';
import { buttons } from '../../thread/offers.js';
import type { Action } from '../../thread/script.js';
import type { Turn } from '../../thread/turn.js';
import { drawBracket } from '../draw.js';
import { describeScorer, findings, formatPoints } from '../report.js';
import { STAGES } from '../stages.js';
import { SET_WEIGHTS } from './weighing.js';

const STANDINGS_SHOWN = 10;
const TIED_NAMED = 4;
const PICK: Offer = { id: 'pick', label: 'Pick', style: 'primary' };
const CHANGE_WEIGHTS: Offer = {
  id: SET_WEIGHTS.id,
  label: 'Change weights',
  words: ['weights', 'set weights'],
  takesText: true,
};

/** The job shortens the bracket and the tie. Its port files have them whole. */
function outcomeOf({ files, standings, analysis }: TournamentResult): Outcome {
  const ports = Object.values(STAGES).map(({ name, output }): [string, unknown] => [
    output.name,
    JSON.parse(files.find((file) => file.name.startsWith(`${name}.`))?.content ?? 'null'),
  ]);
  const outcome = outcomeSchema.parse({ ...Object.fromEntries(ports), standings, analysis });
  const { winner } = outcome.bracket_result;
  const tied = outcome.candidate_scores.candidates.filter(
    ({ seed, score }) => score === winner.score && seed !== winner.seed,
  );
  return { ...outcome, analysis: { ...analysis, tiedWith: tied.map(({ candidate }) => candidate) } };
}

/** Enough of the scorer to put it in words. A file's own stays with the job. */
function scorerOf(
  kind: Scorer['kind'],
  input: JobInput<'run_tournament'>,
  { candidate_scores }: Outcome,
): Scorer {
  if (input.kind === 'inline') return input.field.scorer;
  if (kind === 'weighted')
    return {
      kind,
      columns: input.weights.map(({ column, weight }) => ({ name: column, weight, min: 0, max: 1 })),
    };
  if (kind === 'discovery')
    return { kind, by: candidate_scores.provenance[0]?.includes('confidence') ? 'confidence' : 'score' };
  return { kind: kind === 'rice' ? kind : 'given' };
}

function specOffers(leaders: string[]): Offer[] {
  if (leaders.length === 1) return [{ id: 'start_spec:0', label: 'Start spec', words: ['start a spec'] }];
  const labels = leaders.map((name) => `Start spec: ${excerpt(name, 50)}`);
  return leaders.map((name, index) => ({
    id: `start_spec:${index}`,
    label:
      new Set(labels).size === labels.length
        ? (labels[index] ?? '')
        : `Start spec ${index + 1}: ${excerpt(name, 50)}`,
    words: [`start spec ${name}`, `start spec: ${name}`, `start spec for ${name}`],
  }));
}

export function showResult(
  turn: Turn,
  data: TournamentData,
  result: TournamentResult,
  input: JobInput<'run_tournament'>,
): void {
  const { winner, count, tiedCount, discovery } = result;
  const outcome = outcomeOf(result);
  const scorer = scorerOf(result.scorer, input, outcome);
  const leaders = [winner.candidate, ...result.analysis.tiedWith];
  data.phase = 'done';
  data.leaders = leaders;

  const titled = (name: string): string => {
    const title = data.targets.find(({ id }) => id === name)?.title;
    return title && title !== name ? `${excerpt(title, 80)} (${excerpt(name, 40)})` : excerpt(name, 100);
  };
  const points = formatPoints(winner.score);
  const tied = tiedCount < TIED_NAMED ? listed(leaders.map(titled)) : counted(tiedCount + 1, 'candidate');
  const standings = result.standings
    .slice(0, STANDINGS_SHOWN)
    .map(({ rank, candidate, score }) => md`${rank}. ${titled(candidate)} · *${formatPoints(score)}*`);
  const unoffered = tiedCount + 1 - leaders.length;
  const offers = [
    ...(discovery ? [PICK] : []),
    ...specOffers(leaders),
    ...(scorer.kind === 'weighted' ? [CHANGE_WEIGHTS] : []),
  ];
  const verdict = tiedCount > 0 ? `A tie between ${tied}` : `${titled(winner.candidate)} wins`;
  turn.audit.note('INSIGHT', `${verdict}, at ${points}, by ${describeScorer(scorer)}. Nothing is picked.`);
  for (const line of result.notes) turn.audit.note('THOUGHT', line);
  turn.ask('tournament_done', [
    text(
      tiedCount > 0
        ? md`*A tie* between ${tied}, at ${points}.`
        : md`*${titled(winner.candidate)}* wins with ${points}.`,
    ),
    note(`${counted(count, 'candidate')}, by ${describeScorer(scorer)}.`),
    text(bullets([...findings(outcome, scorer), ...result.notes])),
    ...(count > 1 ? [{ kind: 'code' as const, text: drawBracket(outcome.bracket_result) }] : []),
    text(md`*${count > STANDINGS_SHOWN ? `Top ${STANDINGS_SHOWN}` : 'Standings'}*\n${join(standings)}`),
    note(
      `This is a recommendation, and nothing is picked. The full standings are in standings.csv${unoffered > 0 ? `, with the ${counted(unoffered, 'tied candidate')} that I have no button for` : ''}.`,
    ),
    buttons(offers, [AUDIT]),
  ]);
  turn.upload(result.files);
}

export function actOnResult(turn: Turn, data: TournamentData, { name, argument, by }: Action): void {
  const { specConfig } = data.request;
  const location = data.field?.location;
  const leader = data.leaders[Number(argument)];
  if (name === PICK.id && location) {
    const request: PickRequest = { source: { kind: 'located', location }, specConfig };
    turn.start('pick', request, by);
    turn.withdraw(PICK.id);
    turn.say(md`${by.name} opened the table to pick from, in a new thread in this channel.`);
  } else if (name === 'start_spec' && leader !== undefined) {
    const target = data.targets.find(({ id }) => id === leader);
    const request: SpecRequest = {
      prompt: target?.title || leader,
      problem: target?.rationale || undefined,
      config: specConfig,
    };
    turn.start('spec', request, by);
    turn.withdraw(`${name}:${argument}`);
    turn.say(
      md`${by.name} started a spec for *${excerpt(request.prompt, 100)}*, in a new thread in this channel.`,
    );
  }
}
