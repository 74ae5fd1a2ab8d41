import type { Remark } from '../../../../schemas/interview.js';
import type { Evidence, Spec, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { md, note } from '../../../adapters/slack/markup.js';
import { piecesOf } from '../../../interview/plain/pieces.js';
import { saidBefore } from '../../../interview/record.js';
import type { Saying } from '../../../runtime/thread/script.js';
import { nounOf } from '../../../specification/sections.js';
import { partsOf } from '../../../specification/statements.js';
import { differences } from '../../../specification/taking-back.js';
import { asQuoted } from '../ask/answering.js';
import { referralsOf } from '../ask/referrals.js';
import { reopen } from '../builders/answering.js';
import { type Context, tell } from '../context.js';
import { dropEchoes } from './echoes.js';
import { listOrphans, takeBack } from './forgetting.js';
import { afterTakingBack, askAnew } from './revised.js';

/** A click's `ts` is that of the bot's message. */
const originOf = ({ by, ts, clicked }: Pick<Remark, 'by' | 'ts' | 'clicked'>) => ({
  user: by.id,
  ts: clicked ? undefined : ts,
});

type Origin = Pick<Saying, 'user' | 'ts' | 'earlier'>;

/** An old version of a statement still speaks for its authors, unless one of them has changed or deleted their message. */
function statedIn(
  origins: Map<number, [Remark, Origin]>,
  spec: Spec,
  statements: Statement[],
  isOld: boolean,
): Saying[] {
  const hasChanged = ({ source }: Evidence): boolean => {
    const [remark] = origins.get(source) ?? [];
    return !remark?.text || remark.formerPrints !== undefined;
  };
  return statements.flatMap((statement) => {
    const isPast = isOld && statement.evidence.some(hasChanged);
    // A record of dissent quotes two people, and is the words of neither.
    const isShared = statement.section === 'dissent';
    const words = isShared ? [] : partsOf(statement);
    const sayings = statement.evidence.flatMap((quotation): Saying[] => {
      const source = spec.sources.find(({ id }) => id === quotation.source);
      const said = origins.get(quotation.source)?.[1] ?? { user: source?.by.id, ts: source?.ts };
      return [...words, quotation.text].map((each) => ({ ...said, text: each, isPast }));
    });
    return isShared ? [...sayings, { text: statement.text, isPast: isOld }] : sayings;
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
  const origins = new Map(
    remarks.map((remark): [number, [Remark, Origin]] => [
      remark.id,
      [remark, { ...originOf(remark), earlier: () => saidBefore(data, remark) }],
    ]),
  );
  const sayings: Saying[] = [
    ...[...origins.values()].flatMap(([{ text, formerPrints, was, reply }, origin]) => [
      { ...origin, text, formerPrints },
      ...[was, reply].flatMap((old) => (old ? { ...origin, text: old, isPast: true } : [])),
    ]),
    ...[...responses, ...answers, ...unfiled].map((each) => ({
      ...originOf(each),
      text: each.text,
    })),
    ...(idea && request.prompt ? [{ ...originOf(idea), text: request.prompt, isPast: true }] : []),
    ...referralsOf(data).map(({ by, remark }) => ({ user: by.id, text: remark })),
    ...(builders?.questions ?? []).map(({ from, text }) => ({ user: from.user, text })),
    ...statedIn(origins, spec, spec.statements, false),
    ...statedIn(
      origins,
      spec,
      history.flatMap((each) => each ?? []),
      true,
    ),
    ...(handedOff ? statedIn(origins, handedOff.edition.spec, handedOff.edition.spec.statements, true) : []),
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
    ...(handedOff && repo ? ["git's history, including commits that I replaced"] : []),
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

/** As if this person had never written, clicked an option or sent a form. The thread is told without their words or their name. */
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
  turn.audit.confirmed({ name: 'request' }, "Erase one person's words");
  const change =
    afterTakingBack(context, theirs, earlier).join(' ') || `The ${nounOf(data.spec)} hasn't changed.`;
  tell(context, note(md`I erased one person's words here, on request. ${change}`));
  askAnew(context, edits);
}
