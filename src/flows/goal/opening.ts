import type { StartEvent } from '../../../schemas/event.js';
import { type GoalData, type GoalRequest, goalRequestSchema } from '../../../schemas/goal.js';
import type { Offer } from '../../../schemas/message.js';
import { md, mention, note, text } from '../../adapters/slack/markup.js';
import { CANCEL } from '../../runtime/thread/define-flow.js';
import { hasModel } from '../../runtime/thread/model.js';
import { buttons } from '../../runtime/thread/offers.js';
import type { Turn } from '../../runtime/thread/turn.js';
import { Draft } from '../../specification/draft.js';
import { isAspect } from '../../specification/sections.js';
import { isAssumption } from '../../specification/statements.js';
import { excerpt } from '../../text/phrases.js';
import { advance } from '../specify/advance.js';
import { newThreadData } from '../specify/begin.js';
import { record } from '../specify/changing/apply.js';
import { type Context, takeLead, tell } from '../specify/context.js';
import { readWithoutModel } from '../specify/model/turn.js';
import { parseGoal } from './document/index.js';
import { goalKind } from './kind.js';

const WARN_AT_ROUND = 8;
const MAX_ROUNDS = 12;

const REFINE: Offer = { id: 'refine', label: 'Refine', style: 'primary' };
const FRESH: Offer = { id: 'fresh', label: 'Start fresh', who: 'owner', words: ['fresh', 'start over'] };

export function newGoalData({ prompt, retries }: GoalRequest, atMs: number): GoalData {
  const config = {
    auto_mode: false,
    max_dialogue_turns: MAX_ROUNDS,
    dialogue_warning_at: WARN_AT_ROUND,
    retries,
  };
  const data = newThreadData({ prompt, config }, atMs);
  return { ...data, spec: { ...data.spec, kind: 'goal' }, project: null, refines: false, choosing: false };
}

/** Takes in what the file now says, except on aspects that someone has spoken to here. Its values have no evidence. */
export function takeFromFile(data: GoalData): void {
  const { statements } = data.spec;
  const spokenTo = statements.filter((each) => !isAssumption(each)).map(({ section }) => section);
  const draft = new Draft(data.spec);
  for (const each of statements)
    if (isAspect(each.section) && !spokenTo.includes(each.section)) draft.drop(each.id);
  for (const { topic, text: words, grade } of parseGoal(data.project?.existing?.text ?? '').facts)
    if (!spokenTo.includes(topic))
      draft.create({ section: topic, text: words, fields: grade === 'value' ? {} : { grade }, evidence: [] });
  data.spec = draft.result.spec;
  data.refines = true;
}

/** What was said so far is read after the file, so that it wins. */
export function startQuestions(context: Context): void {
  if (!hasModel(context.turn)) readWithoutModel(context);
  advance(context);
}

export function askRefineOrFresh(context: Context): void {
  context.turn.ask('goal_exists', [
    ...takeLead(context),
    text('This project already has a `goal.md`. Refine it, or start fresh and replace it?'),
    buttons([REFINE, FRESH], [CANCEL]),
  ]);
}

export function onScanned(context: Context, data: GoalData): void {
  const { summary = '', existing } = data.project ?? {};
  if (summary) tell(context, note(md`The project: ${summary}`));
  data.choosing = !!existing && parseGoal(existing.text).isComplete;
  if (data.choosing) return askRefineOrFresh(context);
  if (existing) {
    takeFromFile(data);
    context.turn.audit.assumed('it is only partly filled', 'Refine the existing goal.md');
    tell(context, note('There is a partly filled `goal.md`, so I start from it.'));
  }
  startQuestions(context);
}

export function begin(turn: Turn, { request: given, by, ts, repo, atMs }: StartEvent): GoalData {
  const request = goalRequestSchema.parse(given);
  const { prompt, repoIsNamed } = request;
  const data = newGoalData(request, atMs);
  const context = { turn, data, kind: goalKind(data) };
  if (prompt) record(context, { by, ts, text: prompt }, { state: 'unread' });
  turn.post('notice', [
    text(
      md`${mention(by.id)} started a hardware goal.${prompt && !ts ? md`\n> ${excerpt(prompt, 600)}` : ''}`,
    ),
    note(
      `${repo ? `Repository: ${repo}` : 'No repository'} · I ask one question at a time in this thread. Anyone can answer.`,
    ),
  ]);
  if (repo) turn.run('scan_hardware', { repo, repoIsNamed, request: prompt, atMs }, 'read the project');
  else onScanned(context, data);
  return data;
}
