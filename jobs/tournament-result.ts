import { addUsage } from '../schemas/model.js';
import { STANDINGS_KEPT, STANDINGS_SHOWN, type TournamentResult } from '../schemas/tournament-jobs.js';
import type { Field, Scored } from '../schemas/tournament.js';
import { isolated } from '../src/adapters/process/isolated.js';
import { withMarks } from '../src/flows/tournament/analyse.js';
import { resultNotes } from '../src/flows/tournament/closed.js';
import { drawBracket } from '../src/flows/tournament/draw.js';
import {
  describeFigures,
  describeScorer,
  figuresFile,
  figuresOf,
  findings,
  standingsCsv,
} from '../src/flows/tournament/report.js';
import { finishTournament } from '../src/flows/tournament/run.js';
import { portFiles } from '../src/flows/tournament/stages.js';

export function resultOf(field: Field, scored: Scored[]): TournamentResult {
  const count = field.entrants.length;
  const outcome = finishTournament(field, scored);
  const { standings, analysis, bracket_result, winner_result } = outcome;
  const winner = standings.find(({ seed }) => seed === winner_result.seed);
  if (!winner) throw new Error('The winner is not in the standings.');
  const marked = withMarks(field, scored);
  const figures = standings.map(({ seed }) => figuresOf(marked, seed));
  const spent = scored.flatMap(({ usage }) => usage ?? []);
  return {
    scorer: field.scorer.kind,
    count,
    winner,
    standings: standings.slice(0, STANDINGS_KEPT),
    figures: figures.slice(0, STANDINGS_KEPT).map(describeFigures),
    scoredBy: describeScorer(field.scorer),
    findings: findings(outcome, field.scorer),
    bracket: drawBracket(bracket_result),
    tiedWith: analysis.tiedWith.slice(0, STANDINGS_KEPT),
    tiedCount: analysis.tiedWith.length,
    ...(spent.length > 0 && { usage: spent.reduce(addUsage) }),
    notes: resultNotes(field, outcome),
    files: [
      { name: 'standings.csv', content: standingsCsv(standings) },
      ...(count > STANDINGS_SHOWN ? figuresFile(standings, figures) : []),
      // A file in Slack has no folder.
      ...portFiles(outcome).map(({ path, content }) => ({ name: path.replace('/', '.'), content })),
    ],
  };
}

export const resultOfIsolated = isolated(import.meta.url, resultOf, {
  doing: ({ entrants }) => `Ranking ${entrants.length} candidates`,
  advice: 'Try fewer candidates or columns.',
  seconds: 120,
  isSmall: ({ entrants }) => entrants.length <= 200,
});
