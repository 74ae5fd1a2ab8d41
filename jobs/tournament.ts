import type { JobInput, JobOutput } from '../schemas/job.js';
import { STANDINGS_KEPT, type StoredField, type TOURNAMENT_JOBS } from '../schemas/tournament-jobs.js';
import type { Field } from '../schemas/tournament.js';
import { rankIsolated } from '../src/flows/pick/targets/store.js';
import { shortHashOf } from '../src/text/hash.js';
import { Refusal } from '../src/refusal.js';
import type { Reading } from '../src/flows/tournament/backlog.js';
import type { Processors } from './processor.js';
import { readFieldIsolated } from '../src/flows/tournament/field.js';
import { resultOfIsolated } from './tournament-result.js';
import type { FanOut } from './tournament-fan-out.js';
import { closedRowsNote } from '../src/flows/tournament/closed.js';
import { type Fields } from './tournament-fields.js';

async function fieldOf(
  fields: Fields,
  conversation: string,
  input: JobInput<'run_tournament'>,
): Promise<Field> {
  if (input.kind === 'inline') return input.field;
  const file = await fields.load(conversation, input.handle);
  const reading = await readFieldIsolated(
    file.text,
    file.name,
    input.weights.length > 0 ? input.weights : undefined,
  );
  if (reading.kind === 'field') return reading.field;
  throw new Refusal(
    `${file.name} can't be scored without ${reading.kind === 'names' ? 'a vote' : 'weights'}.`,
  );
}

async function outlineOf(
  file: StoredField,
  reading: Reading,
): Promise<Pick<JobOutput<'read_field'>, 'scorer' | 'columns' | 'notes'> & Pick<Field, 'entrants'>> {
  if (reading.kind === 'names')
    return {
      scorer: 'ballots',
      entrants: reading.entrants,
      columns: [],
      notes: closedRowsNote(reading.entrants),
    };
  if (reading.kind === 'field') return { ...reading.field, scorer: reading.field.scorer.kind, columns: [] };
  const { columns } = reading;
  // Any one sound column gives the entrants. With none, no weights could work, and the fault is told now.
  let fault: unknown;
  for (const column of columns) {
    try {
      const weighed = await readFieldIsolated(file.text, file.name, [{ column, weight: 1 }]);
      return { ...(await outlineOf(file, weighed)), columns, notes: [] };
    } catch (error) {
      fault ??= error;
    }
  }
  throw fault;
}

export function tournamentProcessors(
  fields: Fields,
  fanOut: FanOut,
): Pick<Processors, keyof typeof TOURNAMENT_JOBS> {
  return {
    async read_field({ source }, context) {
      const { file, reading } = await fields.read(source, context);
      const { entrants, notes, scorer, columns } = await outlineOf(file, reading);
      return {
        handle: await fields.keep(context.conversation, file),
        title:
          (file.location && (await rankIsolated(Buffer.from(file.text), file.name)).company) || file.name,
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
      const field = await fieldOf(fields, conversation, input);
      const run = { id, conversation, digest: shortHashOf(JSON.stringify([field.entrants, field.scorer])) };
      context.afterOutcome((succeeded) => fanOut.clear(run, { keepScores: !succeeded }));
      const scored = await fanOut.scoreAll(job, run, field);
      await context.progress(scored.length, scored.length);
      return resultOfIsolated(field, scored);
    },
  };
}
