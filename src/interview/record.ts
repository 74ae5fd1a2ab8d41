import type { Change, Interview, Question, Remark } from '../../schemas/interview.js';
import type { Statement } from '../../schemas/spec.js';
import type { Citable } from '../specification/operation.js';
import { emptySpec } from '../specification/statements.js';
import { excerpt } from '../text/phrases.js';
import { forwardedFrom } from '../text/forward.js';
import { chosenOptions } from './plain/options.js';
import { spoken } from './plain/pieces.js';

const MAX_ASKED_CHARS = 240;

export function newInterview(): Interview {
  const nothingYet = { questions: [], remarks: [], changes: [], screens: [], queue: [], agenda: [] };
  return { spec: emptySpec(), ...nothingYet, ended: null, warned: false };
}

export function questionById<Asked extends Question>(
  { questions }: { questions: Asked[] },
  id: string | null | undefined,
): Asked | undefined {
  return questions.find((question) => question.id === id);
}

export function remarkById(
  { remarks }: Pick<Interview, 'remarks'>,
  id: number | undefined,
): Remark | undefined {
  return remarks.find((remark) => remark.id === id);
}

export function addRemark(interview: Interview, said: Omit<Remark, 'id'>): Remark {
  const follows = { questions: interview.questions.length, numbers: { ...interview.spec.lastNumbers } };
  const remark = { ...said, follows, id: (interview.remarks.at(-1)?.id ?? 0) + 1 };
  interview.remarks.push(remark);
  return remark;
}

/** False if the remark was stored without what it follows. */
export function isOlderThan({ id }: Statement, { follows }: Remark): boolean {
  const [prefix = '', number] = id.split('-');
  return Number(number) <= (follows?.numbers[prefix] ?? 0);
}

/** The bot's questions, options, replies and own statements from before a remark, which owe nothing to it. */
export function saidBefore({ questions, remarks, spec, changes }: Interview, remark: Remark): string[] {
  const asked = remark.follows?.questions ?? questions.findIndex(({ id }) => id === remark.question) + 1;
  const statements = [
    ...spec.statements,
    ...changes.flatMap(({ edits }) => edits.flatMap(({ before }) => before ?? [])),
  ];
  return [
    ...questions.slice(0, asked).flatMap(({ text, options }) => [text, ...options.map(({ label }) => label)]),
    ...remarks.flatMap(({ id, reply }) => (reply && id < remark.id ? reply : [])),
    ...statements.flatMap((each) =>
      each.evidence.length === 0 && isOlderThan(each, remark) ? each.text : [],
    ),
  ];
}

export const unreadIn = ({ remarks }: Pick<Interview, 'remarks'>): Remark[] =>
  remarks.filter(({ state }) => state === 'unread');

/** The changes that close a question, without those whose answer was moved elsewhere. */
export function answersTo({ changes }: Interview, { id }: Question): Change[] {
  const answers: Change[] = [];
  for (const change of changes) {
    if (change.reopens === id) answers.pop();
    if (change.question === id) answers.push(change);
  }
  return answers;
}

/** Each is one turn, however many people answered it. */
export function answeredQuestions({ questions, changes }: Interview): Question[] {
  const answers = new Map<string, number>();
  for (const { question, reopens } of changes) {
    if (reopens !== undefined) answers.set(reopens, Math.max(0, (answers.get(reopens) ?? 0) - 1));
    if (question !== undefined) answers.set(question, (answers.get(question) ?? 0) + 1);
  }
  return questions.filter(({ id }) => answers.get(id));
}

/** A remark as evidence can cite it. What its author struck out, or quoted from the bot, isn't among its words. */
export function citable(interview: { questions: Question[] }, remark: Remark): Citable {
  const { id, by, atMs, ts, file } = remark;
  const question = questionById(interview, remark.question);
  const asked = question && excerpt(question.text, MAX_ASKED_CHARS);
  const forwards = forwardedFrom(remark.text);
  const { access } = by;
  // These have a guest's rights, and are no guests.
  const isKnown = !by.unverified && !by.deactivated && !by.bot;
  const picked = question ? chosenOptions(question, remark.text) : [];
  const options = picked.length > 0 ? picked : (question?.options ?? []);
  return {
    source: {
      id,
      by: { id: by.id, name: by.name, ...(access !== 'member' && isKnown && { access }) },
      atMs,
      ...(ts && { ts }),
      ...(file && { file }),
      ...(forwards.length > 0 && { forwards }),
      ...(asked && { asked }),
    },
    text: spoken(remark.text, interview.questions),
    offered: question ? [question.text, question.rewrite ?? '', ...options.map(({ label }) => label)] : [],
  };
}
