import { readFileSync } from 'node:fs';
import { z } from 'zod';

/** A conversation's tag, or one of its marked words. The recording has `{1}`, `{2}` in their places. */
const OWN_WORD = /zq[a-z]{4}(?:x[a-z])?/gi;

/** Nobody types this, so a spec that has it was written from the model's operations. */
export const MODEL_WORDING = 'As a support agent, I want';

const objectSchema = z.record(z.string(), z.unknown());
/** Model-written: a model wrote each answer from the requests of a run with no faults. */
const recording = z
  .object({
    /** The interview's turns. Messages reach the model singly or together, so each has its own reading. */
    readings: z.record(z.string(), objectSchema),
    /** By the question before it, what is asked next. */
    turns: z.record(z.string(), objectSchema),
    /** For any other task: the first answer whose `when` are all in the request. */
    answers: z.array(z.object({ task: z.string(), when: z.array(z.string()), answer: objectSchema })),
  })
  .parse(JSON.parse(readFileSync(new URL('recording.json', import.meta.url), 'utf8')));

const turnSchema = z.object({
  asked: z.array(z.string()),
  agenda: z.array(z.string()),
  new: z.array(
    z.object({
      id: z.number(),
      under: z.string().optional(),
      text: z.string().optional(),
      chose: z.array(z.string()).optional(),
    }),
  ),
});

function readingOf(text: string): object | undefined {
  const words: string[] = [];
  const reading = recording.readings[text.replaceAll(OWN_WORD, (word) => `{${words.push(word)}}`)];
  const filled = JSON.stringify(reading)?.replaceAll(
    /\{(\d)\}/g,
    (_, at: string) => words[Number(at) - 1] ?? '',
  );
  return filled === undefined ? undefined : objectSchema.parse(JSON.parse(filled));
}

function turnOf({ asked, agenda, new: unread }: z.infer<typeof turnSchema>): object | undefined {
  const messages = unread.flatMap(({ id, text, chose = [] }) => {
    const reading = readingOf(text ?? chose.join());
    return reading ? [{ id, ...reading }] : [];
  });
  if (messages.length < unread.length) return undefined;
  const [, id, outcome, question = ''] =
    /^(\w+) \((\w+)\): (.*?)(?: 1\) .*)?$/s.exec(asked.at(-1) ?? '') ?? [];
  const isAwaited = outcome === 'open' && !unread.some(({ under }) => under === id);
  const turn = isAwaited ? { next: 'wait', question: null } : recording.turns[question];
  return turn && { messages, reply: '', agenda, ...turn };
}

/** The recorded answer to a request's data, if there is one. */
export function replay(task: string, data: string): string | undefined {
  const answer =
    task === 'read'
      ? turnOf(turnSchema.parse(JSON.parse(data)))
      : recording.answers.find(
          (each) => each.task === task && each.when.every((words) => data.includes(words)),
        )?.answer;
  return answer && JSON.stringify(answer);
}
