import type { SpecData } from '../../schemas/spec.js';
import { answerOf, liveFacts, skippedQuestions } from '../interview/transcript.js';
import { draftSpec, type Spec } from './documents/index.js';
import { TOPICS } from './topics.js';

export function nameOf({ transcript }: Pick<SpecData, 'transcript'>): string {
  return liveFacts(transcript, 'name').at(-1)?.text ?? 'Untitled';
}

/** The spec as it stands. */
export function specOf(data: SpecData, approvedBy: string | null = null): Spec {
  const { transcript } = data;
  const lastAtMs = transcript.answers.at(-1)?.atMs ?? data.startedAtMs;
  return draftSpec({
    facts: liveFacts(transcript),
    openQuestions: skippedQuestions(transcript).flatMap(({ topic }) => {
      const text = TOPICS[topic]?.open;
      return text ? [{ topic, text }] : [];
    }),
    authorOf: (fact) => answerOf(transcript, fact)?.by.name ?? '',
    repo: data.repo,
    date: new Date(lastAtMs).toISOString().slice(0, 10),
    approvedBy,
  });
}
