import type { JobInput, JobOutput } from '../schemas/job.js';
import { addUsage } from '../schemas/model.js';
import {
  STANDINGS_KEPT,
  type StoredField,
  type TOURNAMENT_JOBS,
  type TournamentResult,
} from '../schemas/tournament-jobs.js';
import type { Field, Scored } from '../schemas/tournament.js';
import { rankDiscovery } from '../src/discovery/rank.js';
import { shortHashOf } from '../src/hash.js';
import { Refusal } from '../src/refusal.js';
import { finishTournament } from '../src/tournament/run.js';
import type { Reading } from '../src/tournament/backlog.js';
import { readField } from '../src/tournament/field.js';
import { drawBracket } from '../src/tournament/draw.js';
import { describeScorer, findings, standingsCsv } from '../src/tournament/report.js';
import { portFiles } from '../src/tournament/stages.js';
import type { Processors } from './processor.js';
import type { FanOut } from './tournament-fan-out.js';
import { type Fields } from './tournament-fields.js';

async function fieldOf(
  fields: Fields,
  conversation: string,
  input: JobInput<'run_tournament'>,
): Promise<{ field: Field; file?: StoredField }> {
  if (input.kind === 'inline') return { field: input.field };
  const file = await fields.load(conversation, input.handle);
  const reading = readField(file.text, file.name, input.weights.length > 0 ? input.weights : undefined);
  if (reading.kind === 'field') return { field: reading.field, file };
  throw new Refusal(
    `${file.name} can't be scored without ${reading.kind === 'names' ? 'a vote' : 'weights'}.`,
  );
}

function outlineOf(
  file: StoredField,
  reading: Reading,
): Pick<JobOutput<'read_field'>, 'scorer' | 'columns' | 'notes'> & Pick<Field, 'entrants'> {
  if (reading.kind === 'names')
    return { scorer: 'ballots', entrants: reading.entrants, columns: [], notes: [] };
  if (reading.kind === 'field') return { ...reading.field, scorer: reading.field.scorer.kind, columns: [] };
  const { columns } = reading;
  // Any one sound column gives the entrants. With none, no weights could work, and the fault is told now.
  let fault: unknown;
  for (const column of columns) {
    try {
      return {
        ...outlineOf(file, readField(file.text, file.name, [{ column, weight: 1 }])),
        columns,
        notes: [],
      };
    } catch (error) {
      fault ??= error;
    }
  }
  throw fault;
}

function discoveryOf(file: StoredField | undefined, targetId: string): TournamentResult['discovery'] {
  if (!file?.location) return null;
  const target = rankDiscovery(file.text, file.name).candidates.find(({ id }) => id === targetId);
  return { location: file.location, targetId, rationale: target?.rationale ?? '' };
}

function resultOf(field: Field, scored: Scored[], file: StoredField | undefined): TournamentResult {
  const count = field.entrants.length;
  const outcome = finishTournament(field, scored);
  const { standings, analysis, bracket_result, winner_result } = outcome;
  const winner = standings.find(({ seed }) => seed === winner_result.seed);
  if (!winner) throw new Error('The winner is not in the standings.');
  const spent = scored.flatMap(({ usage }) => usage ?? []);
  return {
    scorer: field.scorer.kind,
    count,
    winner,
    standings: standings.slice(0, STANDINGS_KEPT),
    scoredBy: describeScorer(field.scorer),
    findings: findings(outcome, field.scorer),
    bracket: drawBracket(bracket_result),
    tiedWith: analysis.tiedWith.slice(0, STANDINGS_KEPT),
    tiedCount: analysis.tiedWith.length,
    ...(spent.length > 0 && { usage: spent.reduce(addUsage) }),
    notes: field.notes,
    discovery: discoveryOf(file, winner.candidate),
    files: [
      { name: 'standings.csv', content: standingsCsv(standings) },
      // A file in Slack has no folder.
      ...portFiles(outcome).map(({ path, content }) => ({ name: path.replace('/', '.'), content })),
    ],
  };
}

export function tournamentProcessors(
  fields: Fields,
  fanOut: FanOut,
): Pick<Processors, keyof typeof TOURNAMENT_JOBS> {
  return {
    async read_field({ source }, context) {
      const { file, reading } = await fields.read(source, context);
      const { entrants, notes, scorer, columns } = outlineOf(file, reading);
      return {
        handle: await fields.keep(context.conversation, file),
        title: (file.location && rankDiscovery(file.text, file.name).company) || file.name,
        scorer,
        count: entrants.length,
        names: entrants.slice(0, STANDINGS_KEPT).map(({ name }) => name),
        columns,
        notes,
        location: file.location,
      };
    },

    async run_tournament(input, context) {
      const { id, conversation, job } = context;
      const { field, file } = await fieldOf(fields, conversation, input);
      const run = { id, conversation, digest: shortHashOf(JSON.stringify([field.entrants, field.scorer])) };
      context.afterOutcome((succeeded) => fanOut.clear(run, { keepScores: !succeeded }));
      const scored = await fanOut.scoreAll(job, run, field);
      await context.progress(scored.length, scored.length);
      return resultOf(field, scored, file);
    },
  };
}
