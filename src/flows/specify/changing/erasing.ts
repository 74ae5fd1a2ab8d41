import type { Remark } from '../../../../schemas/interview.js';
import type { Spec, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, note } from '../../../adapters/slack/markup.js';
import { piecesOf } from '../../../interview/plain/pieces.js';
import type { Saying } from '../../../runtime/thread/script.js';
import { labelOf, nounOf } from '../../../specification/sections.js';
import { partsOf } from '../../../specification/statements.js';
import { differences } from '../../../specification/taking-back.js';
import { counted, listed } from '../../../text/phrases.js';
import { asQuoted } from '../ask/answering.js';
import { referralsOf } from '../ask/referrals.js';
import { reopen } from '../builders/answering.js';
import { type Context, tell } from '../context.js';
import { dropEchoes } from './echoes.js';
import { listOrphans, takeBack } from './forgetting.js';
import { askAnew } from './revised.js';

/** A click's `ts` is that of the bot's message. */
const originOf = ({ by, ts, clicked }: Pick<Remark, 'by' | 'ts' | 'clicked'>) => ({
  user: by.id,
  ts: clicked ? undefined : ts,
});

function statedIn(data: SpecData, spec: Spec, statements: Statement[], isPast: boolean): Saying[] {
  return statements.flatMap((statement) => {
    const words = partsOf(statement);
    return statement.evidence.flatMap((quotation) => {
      const source = spec.sources.find(({ id }) => id === quotation.source);
      const remark = data.remarks.find(({ id }) => id === quotation.source);
      const said = remark ? originOf(remark) : { user: source?.by.id, ts: source?.ts };
      return [...words, quotation.text].map((each) => ({ ...said, text: each, isPast }));
    });
  });
}

/** All that people have said, and each wording that was made of it. The bot's stock wording is nobody's. */
export function sayingsIn(data: SpecData): Saying[] {
  const { spec, remarks, changes, asking, builders, importing, handedOff, questions, request } = data;
  const history = changes.flatMap(({ edits }) => edits.flatMap(({ before, after }) => [before, after]));
  const responses = asking ? [...asking.arriving, ...asking.relayed] : [];
  const answers = builders?.questions.flatMap(({ answer }) => answer ?? []) ?? [];
  const unfiled = [...(asking?.unplaced ?? []), ...(builders?.unplaced ?? []), ...(importing?.posts ?? [])];
  const stock = questions.filter(({ byModel }) => !byModel);
  const [idea] = remarks;
  const direct = (ts?: string) => responses.find((each) => each.ts === ts && each.directTs)?.directTs;
  const sayings: Saying[] = [
    ...[...remarks, ...responses, ...answers, ...unfiled].map((each) => ({
      ...originOf(each),
      text: each.text,
    })),
    ...remarks.flatMap((remark) =>
      [remark.was, remark.reply].flatMap((text) =>
        text ? [{ ...originOf(remark), text, isPast: true }] : [],
      ),
    ),
    ...remarks.map((remark) => ({ ...originOf(remark), text: '', formerPrints: remark.formerPrints })),
    ...(idea && request.prompt ? [{ ...originOf(idea), text: request.prompt, isPast: true }] : []),
    ...referralsOf(data).map(({ by, remark }) => ({ user: by.id, text: remark })),
    ...(builders?.questions ?? []).map(({ from, text }) => ({ user: from.user, text })),
    ...statedIn(data, spec, spec.statements, false),
    ...statedIn(
      data,
      spec,
      history.flatMap((each) => each ?? []),
      true,
    ),
    ...(handedOff ? statedIn(data, handedOff.edition.spec, handedOff.edition.spec.statements, true) : []),
  ];
  return [
    // An answer from a direct message is filed under the bot's quotation of it, and deleted where it was written.
    ...sayings.map((saying) => ({ ...saying, ts: direct(saying.ts) ?? saying.ts })),
    ...stock.flatMap(({ options }) => options.map(({ label }) => ({ text: label }))),
    ...stock.flatMap(({ kind, about, text }) => (kind === 'plain' && about.length === 0 ? [{ text }] : [])),
  ];
}

/** Where words that were written out may still be. */
export function copiesOf({ sessionId, handedOff, repo, pull, tickets }: SpecData): string[] {
  return [
    ...(sessionId === null ? [] : ['documents that were already saved or downloaded']),
    ...(handedOff && repo ? ["git's history where it is pushed or built on"] : []),
    ...(pull ? ['the pull request'] : []),
    ...(tickets ? ['tickets'] : []),
  ];
}

function dropUnfiled(context: Context, user: string): void {
  const { turn, data } = context;
  const { asking, builders, importing } = data;
  const isOthers = ({ by }: { by: { id: string } }): boolean => by.id !== user;
  for (const { by, directTs, ts } of asking ? [...asking.relayed, ...asking.arriving] : [])
    if (by.id === user) asQuoted(context, { type: 'deleted', atMs: turn.atMs, ts: directTs ?? ts ?? '' });
  if (asking) asking.arriving = asking.arriving.filter(isOthers);
  if (asking) asking.unplaced = asking.unplaced.filter(isOthers);
  for (const referral of referralsOf(data)) if (!isOthers(referral)) referral.remark = '';
  if (builders) builders.unplaced = builders.unplaced.filter(isOthers);
  for (const question of builders?.questions ?? [])
    if (question.answer && !isOthers(question.answer)) reopen(context, question);
  for (const post of importing?.posts ?? []) if (!isOthers(post)) post.text = '';
  if (importing) importing.briefs = importing.briefs.filter(isOthers);
}

/** As if this person had never written, clicked an option or sent a form. The thread is told without their words. */
export function eraseWords(context: Context, user: string): void {
  const { turn, data } = context;
  const earlier = data.spec;
  const theirs = data.remarks.filter(({ by, text }) => by.id === user && text !== '');
  dropUnfiled(context, user);
  for (const remark of data.remarks) if (remark.by.id === user) delete remark.formerPrints;
  for (const remark of theirs.toReversed()) {
    const pieces = piecesOf(remark.was ?? remark.text, false, data.spec).map(({ text }) => text);
    Object.assign(remark, { text: '', was: undefined, reply: undefined, state: 'dealt_with' });
    dropEchoes(data, pieces);
    takeBack(data, remark);
  }
  const name = theirs[0]?.by.name;
  if (name === undefined) return;
  const edits = differences(earlier, data.spec);
  listOrphans(data, earlier, undefined);
  data.changes.push({ kind: 'revision', by: name, edits: [] });
  turn.audit.confirmed({ name }, 'Erase my words');
  const sections = new Set(edits.flatMap(({ before, after }) => (before ?? after)?.section ?? []));
  const change =
    edits.length === 0
      ? `The ${nounOf(data.spec)} hasn't changed.`
      : `That removed or changed ${counted(edits.length, 'statement')}, under ${listed([...sections].map(labelOf))}.`;
  tell(context, note(md`I erased what ${name} said here, at their request. ${change}`));
  askAnew(context, edits);
}
