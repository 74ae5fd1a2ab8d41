import type { Event } from '../../schemas/event.js';
import type { Answer } from '../../schemas/interview.js';
import { isQuoted } from '../model/guards.js';
import { md, note } from '../slack/markup.js';
import { acknowledge } from './acknowledge.js';
import type { Dialogue } from './dialogue.js';
import { withoutAddition } from './replies.js';
import { reworded } from './rewording.js';
import { isSortedAway } from './sorting.js';
import { liveAnswers, liveFacts, questionById, record } from './transcript.js';

export type MessageChange = Extract<Event, { type: 'edited' | 'deleted' }>;

/** Brings the facts of a message in line with its edit or deletion. Gives nothing if that changes no fact. */
function revise({ turn, transcript, interview }: Dialogue, change: MessageChange): Answer | undefined {
  const versions = liveAnswers(transcript).filter(({ ts }) => ts === change.ts);
  const original = versions.find(({ kind }) => kind === 'answer' || kind === 'skip');
  const question = questionById(transcript, original?.question);
  if (!original || !question) return undefined;

  const old = liveFacts(transcript).filter((fact) => versions.some(({ id }) => id === fact.answer));
  const text = change.type === 'edited' ? change.text : '';
  // Read as if the old words had never been said, or those that stay would count as known already.
  for (const version of versions) version.undone = true;
  const drafts = text ? interview.read(question, withoutAddition(text)).facts : [];
  for (const version of versions) delete version.undone;

  // What a model drew from the message stands for as long as its quotation does.
  const drawn = old.filter(({ quote }) => quote && isQuoted(quote, text));
  const quotes = drawn.flatMap(({ quote }) => quote ?? []);
  const unsorted = drafts.filter(
    (draft) => draft.topic !== question.topic || !isSortedAway(draft, quotes, text),
  );
  const { facts, retire } = reworded(old, [...unsorted, ...drawn]);
  if (facts.length + retire.length === 0) return undefined;
  const { topic, by, ts } = original;
  return record(
    transcript,
    { kind: 'edit', question: null, topic, text, by, ts, atMs: turn.atMs },
    { facts },
    retire,
  );
}

/** During the questions, a revision is acknowledged by itself. After them, what it touched is shown again. */
export function onMessageChanged(dialogue: Dialogue, change: MessageChange): void {
  const { turn, transcript, interview } = dialogue;
  const answer = revise(dialogue, change);
  if (!answer) return;
  const label = interview.topics[answer.topic]?.label ?? answer.topic;
  const added = transcript.facts.some((fact) => fact.answer === answer.id);
  const what = added ? acknowledge(interview.topics, transcript, answer) : md`I took that out of *${label}*.`;
  const lead = note(md`${answer.by.name} ${change.type} an answer. ${what}`);
  if (transcript.consulting || (transcript.ended && !dialogue.current)) dialogue.proceed([lead]);
  else turn.post('notice', [lead]);
}
