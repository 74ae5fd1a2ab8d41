import type { CodeFile } from '../../../../schemas/code.js';
import type { Remark } from '../../../../schemas/interview.js';
import type { JobOutput } from '../../../../schemas/job.js';
import { FILES_LINE } from '../../../../schemas/memory.js';
import type { Offer, OfferPart } from '../../../../schemas/message.js';
import type { Spec } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { join, md, note, text } from '../../../adapters/slack/markup.js';
import { lineText } from '../../../delivery/memory/hit-text.js';
import { sortMessage } from '../../../interview/plain/sorting.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { buttons } from '../../../runtime/thread/offers.js';
import type { Context, Said } from '../context.js';
import { typedView } from '../disagreements/raising.js';
import { filesText } from '../files/show.js';
import { waitingAnswer } from './pending.js';
import { HOW_TO_ERASE } from '../../../runtime/thread/erasing.js';

export const WHAT_NOW = md`Here you can ask me what the spec says, change it with \`amend:\` and the change, or type \`show files\`, \`export\` or \`audit\`. \`/discover specs\` searches the other specs. ${HOW_TO_ERASE}`;
const NO_CODE = "Without a model I don't read the code to answer questions.";
const TO_FILES = md`\`show files\` lists the files.`;
const HOW_TO_CHANGE = md`To change it, type \`amend:\` and the change.`;

export const writtenSpec = (data: SpecData): Spec => data.handedOff?.edition.spec ?? data.spec;
export const writtenFiles = (data: SpecData): CodeFile[] =>
  (data.handedOff?.edition ?? data).code?.files ?? [];

export const amendWithThis = ({ ts }: Said | Remark): Offer => ({
  id: `amend_with:${ts}`,
  label: 'Amend with this',
});

export function offerToAmend({ turn, data }: Context, said: Said | Remark, below: OfferPart[] = []): void {
  const { by } = said;
  const state = data.phase.name === 'done' ? 'The spec is handed off' : "I'm writing the spec right now";
  if (by.access !== 'member') return turn.whisper(by, `${state}, so I didn't file that.`);
  const words = text(md`${state}, so I didn't file that. ${HOW_TO_CHANGE}`);
  turn.askPrivately(
    by,
    [words, buttons([amendWithThis(said)]), ...waitingAnswer(turn, by), ...below],
    'amend_with',
  );
}

export function quoteClosest({ turn, data }: Context, question: string): void {
  const { repo } = turn.thread;
  const filesOf = repo && writtenFiles(data).length > 0 ? repo : undefined;
  turn.run('look_in_spec', { question, spec: writtenSpec(data), filesOf }, 'look in the spec');
}

/** How the plain reader takes a message under a finished spec. */
export function plainKindOf(words: string): { isQuestion: boolean; isChange: boolean } {
  const { kind } = sortMessage(words);
  return {
    isQuestion: kind === 'question',
    isChange: typedView(words) !== undefined || ['answer', 'correct', 'steer'].includes(kind),
  };
}

export function onLookedInSpec({ turn, data }: Context, lines: JobOutput<'look_in_spec'>): void {
  const noCode = turn.thread.repo && !hasModel(turn) ? [NO_CODE] : [];
  if (lines.length === 0)
    return turn.say(join(['I found nothing about that in the spec.', ...noCode, WHAT_NOW], ' '));
  const toFiles = noCode.length > 0 && writtenFiles(data).length > 0 ? [TO_FILES] : [];
  turn.post('notice', [
    text('These are the closest lines in the spec. They may not answer you:'),
    ...lines.map((line) => text(line.id === FILES_LINE.id ? filesText(writtenFiles(data)) : lineText(line))),
    note(join([...noCode, ...toFiles, HOW_TO_CHANGE], ' ')),
  ]);
}

export function showWrittenFiles({ turn, data }: Context): void {
  const { repo } = turn.thread;
  if (repo && writtenFiles(data).length > 0) turn.run('may_list_files', { repo }, 'list the files');
  else turn.say('The design lists no files.');
}

export function onMayListFiles({ turn, data }: Context, mayList: boolean): void {
  if (!mayList) return turn.say("This channel may no longer see that repository, so I can't list its files.");
  turn.post('notice', [
    text(filesText(writtenFiles(data))),
    note(md`They can change with an amendment: type \`amend\`.`),
  ]);
}
