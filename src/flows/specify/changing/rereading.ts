import type { Remark } from '../../../../schemas/interview.js';
import type { Edit, Evidence, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md } from '../../../adapters/slack/markup.js';
import { readAnswer, readIdea, readInto, verbatim } from '../../../interview/plain/reader.js';
import { citable, questionById } from '../../../interview/record.js';
import type { Changed } from '../../../specification/draft.js';
import type { Operation } from '../../../specification/operation.js';
import { statementById, wordsOf } from '../../../specification/statements.js';
import { netOf } from '../../../specification/taking-back.js';
import { restsOn, reworded } from '../../../specification/withdrawal.js';
import { inventedFigures, isQuoted, quotedIn } from '../../../text/quotation.js';
import type { Context } from '../context.js';
import { aimOf, disputeOf, typedView } from '../disagreements/raising.js';
import { isIdea } from '../hearing/words.js';
import { attempt } from './apply.js';
import { dropEchoes } from './echoes.js';
import { askAboutCriteria } from './editing.js';
import { changesBy, editsBy, forget, rewrite, takeBack } from './forgetting.js';
import { numbersNamed, readInstruction, rewording } from './instructions.js';
import { pairUp } from './pairing.js';
import { followWin, keepRulings, winOf } from './rulings.js';

type Added = Extract<Operation, { op: 'add' }>;

const isAdded = (operation: Operation): operation is Added => operation.op === 'add';

const isRewording = ({ before, after }: Edit): boolean =>
  before !== undefined && after !== undefined && wordsOf(before) !== wordsOf(after);
const isObjection = ({ after }: Edit): boolean => after?.section === 'objection';
const isRemoval = ({ before, after }: Edit): boolean => !after && before?.section !== 'question';

/** Whether a message did more than add statements of its own. */
export const changedOthers = (data: SpecData, remark: Remark): boolean =>
  editsBy(data, remark).some((edit) => isRewording(edit) || isObjection(edit) || isRemoval(edit));

/** Evidence from this message that its words no longer hold. */
export function staleIn(data: SpecData, remark: Remark, chosen: string[] = []): (each: Evidence) => boolean {
  const { text, offered } = citable(data, remark);
  const isInText = quotedIn(text);
  return ({ kind, source, text: words }) =>
    source === remark.id &&
    !(kind === 'quote'
      ? words === text || isInText(words)
      : chosen.includes(words) || offered.some((each) => isQuoted(words, each)));
}

/** Records edits as part of what the message first did. */
function mergeIntoChange(data: SpecData, remark: Remark, { spec, edits }: Changed): void {
  const [change] = changesBy(data, remark);
  data.spec = spec;
  if (change) change.edits = netOf([...change.edits, ...edits]);
}

function carryOut(context: Context, remark: Remark, operations: Operation[]): void {
  const { data } = context;
  const result = attempt(context, remark, operations, changesBy(data, remark)[0]?.kind ?? 'answer');
  if (result) mergeIntoChange(data, remark, result);
  const isUsed = result && (operations.length > 0 || editsBy(data, remark).length > 0);
  remark.state = isUsed ? 'dealt_with' : 'unused';
}

/** What the plain reader makes of some words in this message's place. Nothing if they are an edit of other lines. */
function linesIn(data: SpecData, remark: Remark, text: string): Added[] | undefined {
  const message = citable(data, { ...remark, text });
  const [change] = changesBy(data, remark);
  const question = questionById(data, change?.question);
  const { section: home, parent } = editsBy(data, remark).find(({ after }) => after)?.after ?? {};
  if (text === '') return [];
  if (isIdea(data, remark)) return readIdea({ ...data.spec, statements: [] }, message);
  if (home === 'question') return [{ op: 'add', section: home, ...verbatim(message, message.text) }];
  if (question) return readAnswer(data.spec, message, { ...question, byModel: true }).filter(isAdded);
  const typed = change?.kind === 'edit' && readInstruction({ spec: data.spec, home }, message);
  if (typed) return Array.isArray(typed) && typed.every(isAdded) ? typed : undefined;
  return home ? readInto(data.spec, message, home, parent ? [parent] : []) : [];
}

/** A statement that rests on an edited line takes its new words, and keeps its id and what hangs on it. */
function followLines(context: Context, remark: Remark, olds: Added[], news: Added[]): void {
  const { data } = context;
  const restingOn = (line: Added): Statement | undefined =>
    data.spec.statements.find((each) => each.section !== 'dissent' && restsOn(each, line));
  const keyed = (lines: Added[]) =>
    lines.map((line) => ({ line, text: `${line.section}: ${wordsOf(line)}`, id: restingOn(line)?.id }));
  const [before, after] = [keyed(olds), keyed(news)];
  const { changed, added } = pairUp(
    before,
    after,
    (old, now) => old.id !== undefined && old.line.section === now.line.section,
  );
  for (const [old, now] of changed) {
    rewrite(data, reworded(old.line, now.line));
    now.id = old.id;
  }

  const quotesOf = (lines: Added[]) => lines.flatMap(({ evidence }) => evidence.map(({ text }) => text));
  const [then, current] = [new Set(quotesOf(olds)), quotesOf(news)];
  const isStale = staleIn(data, remark, current);
  // A line that is gone may still be quotable, from within a longer one.
  const isDropped = ({ source, text }: Evidence): boolean =>
    source === remark.id && then.has(text) && !current.includes(text);
  const isGone = (each: Evidence): boolean => isDropped(each) || isStale(each);
  keepRulings(data, remark, isGone);
  forget(data, isGone);

  const idOf = (label: string | undefined) => {
    const id = after.find((now) => now.line.label === label && !added.includes(now))?.id;
    return statementById(data.spec, id)?.id ?? label;
  };
  carryOut(
    context,
    remark,
    added.map(({ line }) => ({ ...line, parent: idOf(line.parent) })),
  );
  askAboutCriteria(
    context,
    changed.flatMap(([{ id }]) => id ?? []),
  );
}

/** The lines that a typed edit named by number, at the places that they had on screen then. */
function pageOf(data: SpecData, edits: Edit[], was: string): Statement[] | undefined {
  const touched = edits.flatMap(({ before }) => before ?? []);
  const named = touched.filter(({ parent }) => !touched.some(({ id }) => id === parent));
  const numbers = numbersNamed(was);
  if (numbers.length !== named.length) return undefined;
  const page: Statement[] = [];
  for (const [index, number] of numbers.entries()) {
    const line = statementById(data.spec, named[index]?.id);
    if (line) page[number - 1] = line;
  }
  return page;
}

/** For a message that changed other statements: it is taken back, and carried out as it now reads. */
function afresh(context: Context, remark: Remark, was: string): Operation[] {
  const { turn, data } = context;
  const edits = editsBy(data, remark);
  const [change] = changesBy(data, remark);
  const question = questionById(data, change?.question);
  takeBack(data, remark);
  const { spec } = data;
  const message = citable(data, remark);
  if (question) return readAnswer(spec, message, question);
  const objection = edits.find(isObjection)?.after;
  const disputed = statementById(spec, objection?.parent);
  if (objection && disputed)
    return [disputeOf(message, disputed, typedView(message.text) ?? message.text, aimOf(objection))];

  const typed =
    change?.kind === 'edit' ? readInstruction({ spec, page: pageOf(data, edits, was) }, message) : undefined;
  if (Array.isArray(typed)) return typed;
  const line = statementById(spec, edits.find(isRewording)?.before?.id);
  if (!typed && line && !readInstruction({ spec }, { ...message, text: was }))
    return [rewording(message, line, message.text)];
  turn.whisper(
    remark.by,
    md`I took back your earlier edit. ${typed?.fault ?? 'Send the new one as a reply.'}`,
  );
  return [];
}

/** False unless the message is an objection that won, whose line then takes the new words. */
function followObjection(data: SpecData, remark: Remark): boolean {
  const win = changesBy(data, remark)[0]?.question === undefined && winOf(data, remark);
  if (!win) return false;
  const message = citable(data, remark);
  const now = disputeOf(message, win.overruled, typedView(message.text) ?? message.text);
  if (now.op !== 'dispute') return false;
  followWin(data, win, now);
  const isGone = (each: Evidence): boolean =>
    each.source === remark.id && !now.evidence.some(({ text }) => text === each.text);
  keepRulings(data, remark, isGone);
  forget(data, isGone);
  remark.state = 'dealt_with';
  return true;
}

/** The plain reader's reading of an edited message. */
export function reviseWordForWord(context: Context, remark: Remark, was: string): void {
  const { data } = context;
  if (followObjection(data, remark)) return;
  const isOwnLines = !editsBy(data, remark).some((edit) => isRewording(edit) || isObjection(edit));
  const [olds, news] = isOwnLines ? [was, remark.text].map((text) => linesIn(data, remark, text)) : [];
  if (olds && news?.length) followLines(context, remark, olds, news);
  else carryOut(context, remark, afresh(context, remark, was));
}

/** The model's reading of an edited message. What it left alone rests on the new words, unless it plainly holds the old. */
export function reviseAsRead(data: SpecData, remark: Remark, read: Changed): void {
  const isStale = staleIn(data, remark);
  const { text } = citable(data, remark);
  const written = new Set(read.edits.flatMap(({ after }) => after?.id ?? []));
  const holds = (statement: Statement): boolean => {
    const rest = statement.evidence.flatMap((each) => (isStale(each) ? [] : each.text));
    const isOldWords = isQuoted(statement.text, remark.was ?? '') && !isQuoted(statement.text, text);
    return !isOldWords && inventedFigures(wordsOf(statement), [text, ...rest]).length === 0;
  };
  const standing = read.spec.statements.filter(
    (each) =>
      each.evidence.some(isStale) && each.section !== 'dissent' && (written.has(each.id) || holds(each)),
  );
  const replaced = read.edits.flatMap((edit) =>
    isRewording(edit) || isRemoval(edit) ? (edit.before?.text ?? []) : [],
  );

  const win = winOf(data, remark);

  mergeIntoChange(data, remark, read);
  rewrite(data, (statement) => {
    if (!standing.some((each) => wordsOf(each) === wordsOf(statement)) || !statement.evidence.some(isStale))
      return statement;
    const evidence = statement.evidence.filter((each) => !isStale(each));
    const isCited = evidence.some(({ source }) => source === remark.id);
    return {
      ...statement,
      evidence: isCited ? evidence : [...evidence, { kind: 'quote', source: remark.id, text }],
    };
  });
  const line = statementById(data.spec, win?.subject.id);
  if (win && line && !line.evidence.some(isStale))
    followWin(data, win, { ...line, evidence: line.evidence.filter(({ source }) => source === remark.id) });
  keepRulings(data, remark, isStale);
  forget(data, isStale);
  dropEchoes(data, replaced);
  delete remark.was;
  remark.state = editsBy(data, remark).length > 0 ? 'dealt_with' : 'unused';
}
