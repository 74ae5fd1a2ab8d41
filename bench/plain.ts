/** Types each message of a file into a spec with no model, under its question, and counts what reached the spec. */
import { join } from 'node:path';
import { z } from 'zod';
import { topicSchema } from '../schemas/interview.js';
import { specFlow } from '../src/flows/specify/flow.js';
import { upTo } from '../test/spec/thread.js';
import { playFrom } from '../test/support/play.js';
import { share, sum } from './figures.js';
import { readJsonLines } from './json-lines.js';

const messageSchema = z.object({ topic: topicSchema, text: z.string(), label: z.string() });

const messages = await readJsonLines(
  messageSchema,
  process.argv[2] ?? join(import.meta.dirname, 'messages.jsonl'),
);
const states = new Map(
  [...new Set(messages.map(({ topic }) => topic))].map((topic) => [topic, upTo(topic).state]),
);

const results = messages.map(({ topic, text, label }) => {
  const thread = playFrom(specFlow, states.get(topic));
  const { sources } = thread.data.spec;
  const filed = thread
    .say('ana', text)
    .data.spec.statements.filter(({ evidence }) =>
      evidence.some(({ source }) => !sources.some(({ id }) => id === source)),
    );
  // A chosen option stands in the bot's words, and a line that introduces a list is put before each of its items.
  const typed = text.split(/\s+/);
  const reworded = filed.filter(
    (each) =>
      each.evidence[0]?.kind === 'quote' &&
      !text.includes(each.text) &&
      !each.text.split(/\s+/).every((word) => typed.includes(word)),
  );
  return {
    text,
    label,
    isFiled: filed.length > 0,
    isSilent: thread.effects.length === 0,
    statements: filed.length,
    reworded,
  };
});

const answers = results.filter(({ label }) => label === 'answer');
const others = results.filter(({ label }) => label !== 'answer');
const filedShare = (among: typeof results): string =>
  share(among.filter(({ isFiled }) => isFiled).length, among.length);
console.log(`Non-answers filed: ${filedShare(others)}`);
console.log(`Answers filed without a click: ${filedShare(answers)}`);
console.log(
  `Statements whose words differ from what was typed: ${results.flatMap(({ reworded }) => reworded).length} of ${sum(results.map(({ statements }) => statements))}`,
);
console.log(
  `Met with silence, other than chatter: ${results.filter(({ isSilent, label }) => isSilent && label !== 'chatter').length}`,
);
for (const { text, label, isFiled, isSilent } of results)
  if (isFiled !== (label === 'answer') || (isSilent && label !== 'chatter'))
    console.log(
      `  ${label}, ${isFiled ? 'filed' : isSilent ? 'silence' : 'asked about'}: ${JSON.stringify(text)}`,
    );
