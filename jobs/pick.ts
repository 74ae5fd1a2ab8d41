import type { Target } from '../schemas/ranking.js';
import { TARGETS_PER_PAGE, type PICK_JOBS } from '../schemas/pick-jobs.js';
import { rankIsolated, type Discoveries } from '../src/flows/pick/targets/store.js';
import type { OpenWork } from '../src/flows/open-work.js';
import { hashOf } from '../src/text/hash.js';
import type { Processors } from './processor.js';

const brief = ({ rank, id, title, confidence }: Target) => ({ rank, id, title, confidence });

export function pickProcessors(
  discoveries: Discoveries,
  work: Pick<OpenWork, 'noteSelection'>,
): Pick<Processors, keyof typeof PICK_JOBS> {
  return {
    list_runs: ({ repo }, place) => discoveries.pendingRuns(repo, place),
    async write_selection(input, place) {
      const output = await discoveries.select(input, place);
      if (output.status !== 'changed') await work.noteSelection(place.team, input.location, output.selection);
      return output;
    },
    async rank_targets(input, place) {
      const { location, bytes, selection } = await discoveries.read(input.source, place);
      await work.noteSelection(place.team, location, selection);
      const ranking = await rankIsolated(bytes, location.path);
      const { candidates, hidden } = ranking;
      const page = Math.max(1, Math.min(input.page, Math.ceil(candidates.length / TARGETS_PER_PAGE)));
      return {
        ...ranking,
        location,
        digest: hashOf(bytes),
        candidates: candidates.map(brief),
        hidden: hidden.map(brief),
        page,
        shown: candidates.slice((page - 1) * TARGETS_PER_PAGE, page * TARGETS_PER_PAGE),
        selection,
      };
    },
  };
}
