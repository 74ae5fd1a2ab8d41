import type { SpecData } from '../../../schemas/spec-thread.js';
import { type Measure, sizeOfTexts } from '../../runtime/thread/size.js';

/** What an import has fetched counts as soon as it is there. */
const textsIn = ({ remarks, importing }: SpecData): { text: string; ts?: string }[] =>
  importing
    ? [...remarks, ...importing.posts, ...importing.briefs.flatMap(({ brief }) => brief.passages)]
    : remarks;

export const SPEC_SIZE: Measure<SpecData> = {
  kept: (data) => sizeOfTexts(textsIn(data)),
  keptOf: (data, ts) => sizeOfTexts(textsIn(data).filter((each) => each.ts === ts)).chars,
  filed: ({ spec }) => spec.statements,
  readingJobs: ['read_brief', 'read_thread'],
};
