import type { JobInput, JobOutput } from '../../../schemas/job.js';
import type { Offer } from '../../../schemas/message.js';
import type { Person } from '../../../schemas/person.js';
import type { Task } from '../../../schemas/plan.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { toJson } from '../../adapters/files/write.js';
import { join, md, mention, note, type Rich, text } from '../../adapters/slack/markup.js';
import { capped, counted, excerpt, listed } from '../../text/phrases.js';
import { takeResult } from '../../runtime/thread/model.js';
import { buttons } from '../../runtime/thread/offers.js';
import type { Action } from '../../runtime/thread/script.js';
import { keepTasks, tallyOf, tasksOf } from './builders/state.js';
import { type Actions, type Context, titleOf } from './context.js';
import { unconfirmedPages } from './review/pages.js';
import { pushFailure } from './push.js';
import { noteBranches, type StatusEntry, statusOf } from './status/state.js';
import { reopeningOf } from './writing.js';

const MAX_FILES_SHOWN = 2;
const MAX_TASKS_SHOWN = 12;
const SLOT = 'plan';

export const PLAN: Offer = {
  id: 'plan',
  label: 'Plan tasks',
  style: 'primary',
  words: ['plan'],
  anytime: true,
};
const BUILT_IN: Offer = { id: 'plan:built_in', label: 'Use built-in planner', who: 'owner', anytime: true };

function planOffers({ planners }: SpecData): Offer[] {
  return planners.length > 0 ? [PLAN, BUILT_IN] : [PLAN];
}

export const planStatus: StatusEntry = ({ turn, data }) => {
  if (data.status?.isPlanned) return { line: md`*Tasks:* ${tallyOf(data) ?? 'planned'}` };
  const offers = planOffers(data);
  const line = turn.isRunning('plan') ? md`*Tasks:* being planned` : undefined;
  return { line, next: offers.slice(0, 1), more: offers.slice(1) };
};

export function startPlan(context: Context, by: Person, builtIn: boolean): void {
  const { turn, data } = context;
  if (data.sessionId === null) return;
  data.planAskedBy = by;
  turn.run(
    'plan',
    {
      repo: turn.thread.repo,
      sessionId: data.sessionId,
      by: by.id,
      builtIn,
      spec: data.handedOff?.edition.spec,
      reopening: reopeningOf(context),
    },
    'plan the tasks',
  );
}

/** The job checks the allow-list, because only it knows the configuration of the day. */
function onPlanTasks(context: Context, { by, argument }: Action): void {
  const { turn } = context;
  if (turn.isRunning('plan')) turn.whisper(by, "I'm already planning the tasks.");
  else startPlan(context, by, argument === 'built_in');
}

/** Only when people on the allow-list confirmed every page, so that one of them has read all that the planner will. */
export function autoStartPlanner(context: Context): void {
  const { turn, data } = context;
  const confirmed = data.confirmed.filter(({ person }) => person && data.planners.includes(person.id));
  const by = confirmed.at(-1)?.person;
  if (!by || unconfirmedPages({ ...data, confirmed }).length > 0) return;
  turn.say(md`I'm starting this repository's planner, because ${by.name} confirmed the review.`);
  startPlan(context, by, false);
}

function taskLine({ id, title, depends_on, agent, code_files = [] }: Task): Rich {
  // With its folder, as several files may have one name.
  const names = code_files.map(({ path }) => path.split('/').slice(-2).join('/'));
  const details = [
    ...(depends_on.length > 0 ? [`after ${depends_on.join(', ')}`] : []),
    ...(agent ? [agent] : []),
    ...(names.length > 0 ? [capped(names, MAX_FILES_SHOWN).join(', ')] : []),
  ];
  return md`\`${id}\` ${excerpt([excerpt(title, 90), ...details].join(' · '), 200)}`;
}

export function onPlan({ turn, data }: Context, { by }: JobInput<'plan'>, output: JobOutput<'plan'>): void {
  if (output.status === 'not_allowed') {
    const allowed = join(output.allow.map(mention), ', ');
    if (data.planAskedBy?.id === by)
      turn.whisper(
        data.planAskedBy,
        md`Only ${allowed} can start this repository's planner, so nothing ran.`,
      );
    return;
  }
  const { plan, git, handoffJson, asked } = output;
  const { value: isByModel, notice = [] } = asked ? takeResult(turn, asked) : {};
  const { tasks } = plan;
  keepTasks(data, toJson(plan));
  const criteria = new Set(tasks.flatMap((task) => task.acceptance_criteria.map(({ id }) => id)));
  const coverage =
    criteria.size > 0
      ? `, covering ${['its one criterion', 'both criteria'][criteria.size - 1] ?? `all ${criteria.size} criteria`}`
      : '';
  if (data.planAskedBy) turn.audit.confirmed(data.planAskedBy, 'Plan the tasks');
  turn.audit.derived('User Stories', `${counted(tasks.length, 'task')}${coverage}`);
  for (const { id, agent } of tasks) if (agent) turn.audit.note('DELEGATE', `Task ${id} suits ${agent}.`);
  turn.retire(SLOT);
  noteBranches(data, git);
  statusOf(data).isPlanned = true;
  turn.upload([
    { name: 'tasks.json', content: toJson(plan) },
    { name: 'handoff.json', content: handoffJson },
  ]);
  turn.post('plan_done', [
    text(md`*${titleOf(data)}* is planned: ${counted(tasks.length, 'task')}${coverage}.`),
    text(join(capped(tasks.map(taskLine), MAX_TASKS_SHOWN, 'tasks.json'))),
    note(
      join([
        ...(isByModel ? ['A model split the spec into these tasks. The criteria are in your words.'] : []),
        ...(asked && !isByModel ? ['The built-in planner made this plan.'] : []),
        ...(git ? [md`Committed on \`${git.branch}\`${git.pushed ? ', and pushed' : ''}.`] : []),
        ...pushFailure('plan', git),
        md`\`discover-bot adopt handoff.json\`, with the new file above, sets up the plan in your clone too.`,
      ]),
    ),
    ...notice,
  ]);
}

export function onPlanFailed({ turn, data }: Context, error: string): void {
  turn.ask(
    'error',
    [
      text(md`I couldn't plan the tasks. ${error}`),
      note('The spec is still there.'),
      buttons(planOffers(data)),
    ],
    SLOT,
  );
}

/** Typing *Plan tasks* again gets an answer, and no second plan. */
export const plannedOffers = ({ phase, status }: SpecData): Offer[] =>
  phase.name === 'done' && status?.isPlanned ? [{ ...PLAN, id: 'planned' }] : [];

function onPlanned({ turn, data }: Context, { by }: Action): void {
  const added = (tasksOf(data) ?? []).slice(data.builders?.tasks?.length).map(({ id }) => id);
  const since = added.length > 0 ? ` Added since: ${listed(added)}.` : '';
  turn.whisper(
    by,
    `The tasks are already planned. What an amendment adds reaches tickets and coding agents as work of its own.${since}`,
  );
}

export const PLAN_ACTIONS: Actions = { plan: onPlanTasks, planned: onPlanned };
