import type { Event } from '../../../../schemas/event.js';
import type { Remark } from '../../../../schemas/interview.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { chosenOptions } from '../../../interview/plain/options.js';
import { piecesOf, spoken } from '../../../interview/plain/pieces.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { questionById } from '../../../interview/record.js';
import { isDontKnow } from '../../../interview/typed-words.js';
import { isChatter } from '../../../runtime/thread/chatter.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { parseCommand } from '../../../text/command.js';
import { notIn, printsOf } from '../../../text/prints.js';
import { type Context, currentQuestion } from '../context.js';
import { typedView } from '../disagreements/raising.js';
import { askWhatItWas } from '../hearing/guessing.js';
import { read } from '../hearing/hear.js';
import { isIdea, withoutAddressee } from '../hearing/words.js';
import { UNFILED_NOTES } from '../offers.js';
import { dropEchoes } from './echoes.js';
import { changesBy, forget, takeBack } from './forgetting.js';
import { changedOthers, reviseWordForWord, staleIn } from './rereading.js';
import { afterRevision } from './revised.js';
import { winOf } from './rulings.js';
import { nounOf } from '../../../specification/sections.js';

export type MessageChange = Extract<Event, { type: 'edited' | 'deleted' }>;

/** A command's own word, which its remark was kept without. */
const COMMAND = /^(?:edit|amend|answer|rename(?: it)?(?: to)?)[:\s]+/i;

/** Empty if the message no longer says anything. */
function wordsAfter(data: SpecData, remark: Remark, change: MessageChange): string {
  if (change.type === 'deleted') return '';
  const question = questionById(data, remark.question);
  const isOption = question && chosenOptions(question, change.text).length > 0;
  if (!isOption && (isChatter(change.text) || isDontKnow(change.text))) return '';
  if (isIdea(data, remark))
    return parseCommand(change.text, [{ name: nounOf(data.spec), takes: 'idea' }]).argument;
  const words = withoutAddressee(change);
  const label = COMMAND.exec(words)?.[0] ?? '';
  const isCommand = !COMMAND.test(remark.text) && (!question || label.includes(':'));
  return isCommand ? words.slice(label.length) : words;
}

/** A message that nothing was done with gets another reading while its question is open. */
function reviseUnfiled(context: Context, remark: Remark, change: MessageChange): void {
  const { data } = context;
  forget(data, staleIn(data, remark));
  if (remark.state === 'unread') return;
  const isOpen = remark.question !== undefined && remark.question === currentQuestion(data)?.id;
  if (isOpen && change.type === 'edited' && !change.toColleague) read(context, remark);
  else remark.state = 'unused';
}

function reviseFiled(context: Context, remark: Remark, was: string): void {
  const { turn, data } = context;
  const [change] = changesBy(data, remark);
  if (change?.kind === 'edit' || typedView(remark.text)) return reviseWordForWord(context, remark, was);
  if (hasModel(turn)) {
    // The model follows a message's own statements. One that changed others is read as if it were new.
    if (changedOthers(data, remark) && !winOf(data, remark)) takeBack(data, remark);
    else remark.was = was;
    remark.state = 'unread';
    return;
  }
  const question = questionById(data, change?.question);
  const sorted = question && sortMessage(spoken(remark.text, data.questions), question);
  if (sorted?.isSure && sorted.kind !== 'answer' && sortMessage(was, question).kind === 'answer') {
    takeBack(data, remark);
    askWhatItWas(context, remark, sorted);
  } else reviseWordForWord(context, remark, was);
}

function notePrints(data: SpecData, remark: Remark, now: string): void {
  const wordings = [remark.text, ...piecesOf(remark.text, false, data.spec).map(({ text }) => text)];
  remark.formerPrints = [...notIn([...(remark.formerPrints ?? []), ...wordings.flatMap(printsOf)], [now])];
}

/** Brings the spec in line with a message that was edited or deleted. An attached file stays when the words above it change. */
export function revise(context: Context, change: MessageChange): void {
  const { turn, data } = context;
  const isTouched = ({ ts, clicked, file }: Remark): boolean =>
    ts === change.ts && !clicked && !(file && change.type === 'edited');
  for (const remark of data.remarks.filter(isTouched)) {
    const { spec } = data;
    const was = remark.was ?? remark.text;
    const text = wordsAfter(data, remark, change);
    if (change.type === 'deleted') delete remark.formerPrints;
    if (text === remark.text) continue;
    if (change.type === 'edited') notePrints(data, remark, text);
    remark.text = text;
    delete remark.was;
    delete remark.reply;
    turn.retire(`${UNFILED_NOTES.slot}${remark.id}:${remark.by.id}`);
    // Its statements may have been undone long ago, and a question still quote them.
    dropEchoes(
      data,
      piecesOf(was, false, data.spec).flatMap((line) => (text.includes(line.text) ? [] : line.text)),
    );
    if (spoken(text, data.questions) === '') {
      takeBack(data, remark);
      remark.state = 'dealt_with';
    } else if (changesBy(data, remark).length > 0) reviseFiled(context, remark, was);
    else {
      reviseUnfiled(context, remark, change);
      continue;
    }
    afterRevision(context, remark, spec);
  }
}
