import type * as Old from '../../../../schemas/format-1/transcript.js';
import { type Ask, type Question, topicSchema } from '../../../../schemas/interview.js';
import type { Spec } from '../../../../schemas/spec.js';
import { askAgain, askForReason, askForTarget, challenge } from '../../../interview/plain/agenda.js';
import { TOPICS } from '../../../interview/topics.js';
import { statementById } from '../../../specification/statements.js';
import type { History } from './history.js';
import { lineKeyOf } from './moment.js';

function statementsAbout(history: History, { about }: Old.Ask): string[] {
  const facts = about.flatMap((id) => history.old.transcript.facts.filter((fact) => fact.id === id));
  return [...new Set(facts.flatMap((fact) => history.idOf(lineKeyOf(fact)) ?? []))];
}

function kindOf({ kind, topic, text }: Old.Question): Ask['kind'] {
  if (kind !== 'follow_up') return kind;
  if (topic === 'purpose.success') return text.startsWith('What does “') ? 'measure' : 'target';
  return topic === 'design.decision' ? 'reason' : 'plain';
}

export function questionOf(history: History, old: Old.Question): Question {
  const { id, text, choices, proposal } = old;
  const topic = topicSchema.parse(old.topic);
  const stock = TOPICS[topic].ask({ name: '', stories: [], repo: history.old.repo }).options ?? [];
  const isNone = (label: string): boolean => stock.some((each) => each.none && each.label === label);
  const options = choices.map((choice) => (isNone(choice.label) ? { ...choice, none: true } : choice));
  const rewrite = old.kind === 'challenge' ? /^Testable: `(.+)`$/m.exec(text)?.[1] : undefined;
  const question = { id, topic, kind: kindOf(old), about: statementsAbout(history, old), text, rewrite };
  return proposal
    ? { ...question, options: proposal.map((label) => ({ label })), several: true, byModel: true }
    : { ...question, options };
}

/** Format 1 worded a question only when it asked it. A planned one needs no place in the queue. */
export function queued(history: History, spec: Spec, old: Old.Ask): Ask[] {
  const topic = topicSchema.parse(old.topic);
  const about = statementsAbout(history, old).flatMap((id) => statementById(spec, id) ?? []);
  const [subject] = about;
  const stories = about.filter(({ section }) => section === 'story' && topic === 'criteria');
  if (old.kind === 'again') return [askAgain({ spec, repo: history.old.repo }, topic, stories)];
  if (old.kind === 'plain' || !subject) return [];
  if (old.kind === 'challenge') return [challenge(subject)];
  if (subject.section === 'metric') return [askForTarget(subject)];
  return subject.section === 'decision' ? [askForReason(subject)] : [];
}
