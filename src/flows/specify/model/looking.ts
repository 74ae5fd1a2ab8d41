import type { JobOutput } from '../../../../schemas/job.js';
import type { CodeView, LookUp } from '../../../../schemas/looking.js';
import type { Part } from '../../../../schemas/message.js';
import type { Reading, Situation } from '../../../../schemas/reading.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { join, md, note } from '../../../adapters/slack/markup.js';
import type { Citations } from '../../../interview/model/code/citations.js';
import { citationsFor, wordsAsked } from '../../../interview/model/code/turn.js';
import { carried, TURN, withSights } from '../../../interview/model/code/view.js';
import { wordsOf } from '../../../specification/statements.js';
import { excerpt } from '../../../text/phrases.js';
import { type Context, tell } from '../context.js';
import { asCode } from '../files/show.js';

const LINES_QUOTED = 3;
const MAX_LINE_CHARS = 100;
const UNVERIFIED = "I had a reply, but it cited code that I couldn't confirm, so I've left it out.";

/** Where the model may look, as far as the thread knows. A goal, and a thread from before commits were kept, have nowhere. */
export function codeOf({ turn, data }: Context): { repo: string; commit: string } | undefined {
  const { repo } = turn.thread;
  const commit = data.repo?.commit;
  return repo && commit && data.spec.kind !== 'goal' && data.looking?.view !== null
    ? { repo, commit }
    : undefined;
}

export const wordsAbout = ({ request, spec }: SpecData): string =>
  [request.prompt, ...spec.statements.filter(({ section }) => section !== 'non_goal').map(wordsOf)].join(
    '\n',
  );

export function keepView(data: SpecData, view: CodeView | null): void {
  data.looking = { ...data.looking, view };
}

/** True while the model's turn has to wait for the code. Its first turn waits for the map. */
export function awaitsCode(context: Context, lookUps: LookUp[] = []): boolean {
  const { turn, data } = context;
  const code = codeOf(context);
  const view = data.looking?.view;
  if (!turn.isRunning('look_up')) {
    if (!code || (view && lookUps.length === 0)) return false;
    if (view) view.roundsLeft -= 1;
    turn.run('look_up', { ...code, lookUps, files: [], ...(!view && { about: wordsAbout(data) }) });
  }
  turn.working('looking at the code');
  return true;
}

/** A turn's view, with what a look-up found. The first look-up starts it. */
export function viewAfter(
  view: CodeView | null | undefined,
  { map, sights }: NonNullable<JobOutput<'look_up'>>,
): CodeView {
  return withSights(view ?? { map, notes: [], seen: [], roundsLeft: TURN.rounds }, sights, TURN.chars);
}

export function onLookedUp({ data }: Context, output: JobOutput<'look_up'>): void {
  keepView(data, output && viewAfter(data.looking?.view, output));
}

/** The turn goes on with what it has. */
export function onLookUpFailed(context: Context, error: string): void {
  const view = context.data.looking?.view;
  keepView(context.data, view ? { ...view, roundsLeft: 0 } : null);
  tell(context, note(md`I couldn't look at the code. ${error}`));
}

/** Lets go of most of what the turn saw. */
export function endLooking({ data }: Context, notes: string[] = []): void {
  if (data.looking?.view) keepView(data, carried(data.looking.view, notes));
}

/** The reading without what cites code falsely, and the lines that its reply cites, as they stand in the commit. */
export function verified(situation: Situation, given: Reading): { reading: Reading; quoted: Part[] } {
  const citations = citationsFor(situation);
  if (!citations) return { reading: given, quoted: [] };
  const reading = {
    ...given,
    reply: citations.falseIn(given.reply) ? UNVERIFIED : given.reply,
    question: citations.falseIn(...wordsAsked(given)) ? null : given.question,
  };
  return { reading, quoted: quotedCode(citations, reading.reply) };
}

export function quotedCode(citations: Citations, reply: string): Part[] {
  const lines = citations
    .citedIn(reply)
    .filter(({ text }) => text.trim() !== '')
    .slice(0, LINES_QUOTED)
    .map(({ path, line, text }) =>
      join([asCode(`${path}:${line}`), asCode(excerpt(text, MAX_LINE_CHARS))], ' '),
    );
  return lines.length > 0 ? [note(join(lines))] : [];
}
