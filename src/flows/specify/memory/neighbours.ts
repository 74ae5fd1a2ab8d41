import type { JobOutput } from '../../../../schemas/job.js';
import type { Hit } from '../../../../schemas/memory.js';
import type { Part } from '../../../../schemas/message.js';
import { join, link, md, note, text } from '../../../adapters/slack/markup.js';
import { hitTexts } from '../../../delivery/memory/hit-text.js';
import { isRuledOut } from '../../../delivery/memory/neighbours.js';
import { statementsIn } from '../../../specification/statements.js';
import { type Context, tell } from '../context.js';

/** Once, as soon as the idea is known. Nothing waits for it. */
export function seekNeighbours({ turn, data }: Context): void {
  if (data.soughtNeighbours || data.spec.kind || data.phase.name === 'opening' || data.handedOff) return;
  const stated = statementsIn(data.spec, 'name', 'summary', 'goal', 'problem', 'story');
  const idea = data.request.prompt || stated.map((statement) => statement.text).join('\n');
  if (!idea || data.questions.length > 1) return;
  data.soughtNeighbours = true;
  const { owner, repo } = turn.thread;
  turn.run('neighbours', { idea, owner: owner.id, repo, commit: data.repo?.commit });
}

function neighbourParts(hits: Hit[]): Part[] {
  const names = new Map(
    hits.flatMap(({ spec }) => (spec.channel && spec.link ? [[spec.link, spec.name]] : [])),
  );
  const threads = [...names].map(([url, name]) => link(url, name));
  const offer = md`To amend one instead, type \`amend:\` and the change in its thread (${join(threads, ', ')}), and \`cancel\` here.`;
  const under = (heading: string, some: Hit[]): Part[] =>
    some.length > 0 ? [text(join([heading, ...hitTexts(some)]))] : [];
  return [
    ...under('This is close to an earlier spec, which has this non-goal:', hits.filter(isRuledOut)),
    ...under(
      'This is close to what is already written:',
      hits.filter((hit) => !isRuledOut(hit)),
    ),
    ...(threads.length > 0 ? [note(offer)] : []),
  ];
}

export function onNeighbours(context: Context, { forAll, forOwner }: JobOutput<'neighbours'>): void {
  const { turn, data } = context;
  if (data.handedOff) return;
  tell(context, ...neighbourParts(forAll));
  const privately = note('Not everyone here may be able to read these specs, so only you see this.');
  if (forOwner.length > 0) turn.whisperParts(turn.thread.owner, [...neighbourParts(forOwner), privately]);
}
