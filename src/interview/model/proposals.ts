import type { Remark } from '../../../schemas/interview.js';
import type { Proposal, Situation } from '../../../schemas/reading.js';
import { type Evidence, gradeSchema, type Spec } from '../../../schemas/spec.js';
import { type Changed, joined } from '../../specification/draft.js';
import { type Citable, isAuthor, type Operation } from '../../specification/operation.js';
import { applyOperations, type Refused } from '../../specification/operations.js';
import { statementById } from '../../specification/statements.js';
import { isQuoted, stopsShort } from '../../text/quotation.js';
import { chosenOptions } from '../plain/options.js';
import { citable, questionById } from '../record.js';
import { speakerOf } from '../speaker.js';
import { unseen } from './code/citations.js';
import { citationsFor } from './code/turn.js';
import { Pseudonyms } from './pseudonyms.js';
import { readTraces } from '../plain/reader.js';

/** Finds where a quotation is from. One that is from nowhere is put to the message itself, for the check to refuse. */
function evidenceFor(
  quote: string,
  spec: Spec,
  own: Citable,
  others: Citable[],
  isClick: boolean,
): Evidence[] {
  const borrowed = statementById(spec, quote);
  if (borrowed) return borrowed.evidence;
  const isOffered = own.offered.some((words) => isQuoted(quote, words));
  const isOwn = isQuoted(quote, own.text);
  if (isOffered && (isClick || !isOwn)) return [{ kind: 'choice', source: own.source.id, text: quote }];
  const from = isOwn ? own : (others.findLast(({ text }) => isQuoted(quote, text)) ?? own);
  return [
    {
      kind: 'quote',
      source: from.source.id,
      text: quote,
      ...(stopsShort(quote, from.text) && { isCut: true }),
    },
  ];
}

function operationOf(
  spec: Spec,
  proposal: Proposal,
  message: Citable,
  evidenceOf: (quotes: string[]) => Evidence[],
  show: (text: string) => string,
): Operation {
  if (proposal.op === 'settle')
    return { ...proposal, said: { kind: 'quote', source: message.source.id, text: message.text.trim() } };
  if (proposal.op === 'move') return { ...proposal, parent: proposal.parent || undefined };
  const { id } = proposal;
  // To cite the statement being changed would make its author a holder of the new view.
  const quotes = proposal.quotes.filter((quote) => quote !== id);
  if (proposal.op === 'remove') return { op: 'remove', id, evidence: evidenceOf(quotes) };
  const { op, section, parent, text } = proposal;
  const isValid = ({ name, value }: (typeof proposal.fields)[number]): boolean =>
    name === 'grade' ? gradeSchema.safeParse(value).success : value.trim() !== '';
  const fields = Object.fromEntries(
    proposal.fields.filter(isValid).map(({ name, value }) => [name, show(value)]),
  );
  const wording = { text: show(text.trim()), fields, evidence: evidenceOf(quotes) };
  if (op === 'tidy') {
    const { fields: old, evidence = [] } = statementById(spec, id) ?? {};
    return { op: 'reword', id, text: wording.text, fields: { ...old, ...fields }, evidence };
  }
  if (op === 'add') return { op, label: id, section, parent: parent || undefined, ...wording };
  if (op === 'dispute') return { op, id, into: section, ...wording };
  return op === 'replace'
    ? { op, id, section, ...wording }
    : { op: 'reword', id, isAgreed: op === 'reword_agreed', ...wording };
}

/** Checks and applies what the model proposes for one message, in the name of its author. */
export function applyProposals(
  situation: Situation,
  remark: Remark,
  proposals: Proposal[],
): Changed | Refused {
  const { spec, remarks, people } = situation;
  const cited = citationsFor(situation)?.falseIn(
    ...proposals.flatMap((each) =>
      'text' in each ? [each.text, ...each.fields.map(({ value }) => value)] : [],
    ),
  );
  if (cited) return { refusal: unseen(cited) };
  const names = new Pseudonyms(people);
  const said = citable(situation, remark);
  // An explanation of the bot's can be taken up like an option. So can its latest options, whichever question this is under.
  const replies = remarks.flatMap(({ id, reply }) => (reply && id < remark.id ? [reply] : []));
  const latest = situation.questions.at(-1);
  const options = latest?.id === remark.question ? [] : (latest?.options ?? []).map(({ label }) => label);
  const own = { ...said, offered: [...said.offered, ...replies, ...options] };
  const others = remarks.filter(({ id }) => id !== remark.id).map((other) => citable(situation, other));
  const question = questionById(situation, remark.question);
  // An option's number says nothing, so the option stands for it.
  const allQuotes = proposals.flatMap((each) => ('quotes' in each ? each.quotes : []));
  const spelledOut = (quote: string, _: number, quotes: string[]): string[] => {
    const labels = (question ? chosenOptions(question, quote) : []).map(({ label }) => label);
    if (labels.length === 0 || labels.some((label) => label === quote || !allQuotes.includes(label)))
      return [quote];
    return labels.some((label) => quotes.includes(label)) ? [] : labels;
  };
  const evidenceOf = (quotes: string[]): Evidence[] =>
    joined(
      ...quotes
        .flatMap(spelledOut)
        .map((quote) => evidenceFor(names.show(quote), spec, own, others, remark.clicked === true)),
    );
  const operations = proposals.map((proposal) =>
    operationOf(spec, proposal, own, evidenceOf, (text) => names.show(text)),
  );
  const speaker = speakerOf(remark.by, situation);
  const tidied = proposals.flatMap(({ op, id }) => (op === 'tidy' ? (statementById(spec, id) ?? []) : []));
  const barred = tidied.find(
    (each) => !situation.raw?.includes(each.id) && !speaker.isEditor && !isAuthor(spec, each, speaker),
  );
  if (barred) return { refusal: `someone else said ${barred.id}, so it can't be tidied` };
  // During the interview `about` only names a story. After it, a question is there to clear up its statements.
  const about = situation.editors === 'nobody' ? [] : (question?.about ?? []);
  return applyOperations(spec, [...operations, ...readTraces(spec, own)], {
    speaker,
    askedAbout: [...about, ...tidied.map(({ id }) => id)],
    messages: [...others, own],
    atMs: remark.atMs,
  });
}
