import type { JobInput, JobOutput } from '../../../../schemas/job.js';
import type { Form } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { join, md, mention } from '../../../adapters/slack/markup.js';
import { listed } from '../../../text/phrases.js';
import { WHY_UNFIT } from '../../../runtime/thread/ownership.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import { isWritten } from '../phases.js';
import { isAmong, namesOf, signOffOf } from './state.js';

const MAX_APPROVERS = 10;
const HOW = 'Type `approvers @name @name` with real mentions, or `approvers none`.';

export function approversForm({ signOff }: SpecData): Form {
  const initial = signOff?.approvers.map(({ id }) => id).join(',');
  const hint = 'Each of them must approve the documents before the handoff. Leave it empty for no sign-off.';
  return {
    title: 'Approvers',
    submit: 'Save',
    fields: [{ id: 'approvers', label: 'Approvers', kind: 'people', optional: true, initial, hint }],
  };
}

export function explainApprovers(turn: Turn, { signOff }: SpecData, to: Person): void {
  const named = listed(namesOf(signOff?.approvers ?? []));
  turn.whisper(to, `${named ? `Approvers: ${named}.` : 'There are no approvers.'} ${HOW}`);
}

/** The list takes the place of the last one, once Slack has vouched for everyone on it. */
export function nameApprovers(turn: Turn, data: SpecData, by: Person, people: Person[]): void {
  if (people.length > MAX_APPROVERS)
    return turn.whisper(by, `Name at most ${MAX_APPROVERS} approvers. Nothing changed.`);
  signOffOf(data);
  turn.forget('check_approvers');
  if (people.length === 0) setApprovers(turn, data, by, []);
  else turn.run('check_approvers', { by, people }, 'check the approvers');
}

/** False if anyone was refused. Then the list stays as it was. */
export function onChecked(
  turn: Turn,
  data: SpecData,
  { by }: JobInput<'check_approvers'>,
  { accepted, refused }: JobOutput<'check_approvers'>,
): boolean {
  if (refused.length === 0) setApprovers(turn, data, by, accepted);
  else {
    const reasons = listed(refused.map(({ name, why }) => `${name} ${WHY_UNFIT[why]}`));
    turn.whisper(by, md`${reasons}, so they can't approve. The approvers haven't changed.`);
  }
  return refused.length === 0;
}

function setApprovers(turn: Turn, data: SpecData, by: Person, people: Person[]): void {
  const state = signOffOf(data);
  const added = people.filter((person) => !isAmong(state.approvers, person));
  const removed = state.approvers.filter((person) => !isAmong(people, person));
  if (added.length + removed.length === 0) return explainApprovers(turn, data, by);
  state.approvers = people;
  state.approvals = state.approvals.filter((approval) => isAmong(people, approval.by));

  const names = listed(namesOf(people));
  const without = removed.length > 0 ? ` (removed: ${listed(namesOf(removed))})` : '';
  turn.audit.confirmed(by, `Approvers: ${names || 'none'}${without}`);
  const mentions = (some: Person[]) =>
    join(
      some.map(({ id }) => mention(id)),
      ', ',
    );
  const changes = [
    ...(added.length > 0 ? [md`named ${mentions(added)}`] : []),
    ...(removed.length > 0 ? [md`removed ${mentions(removed)}`] : []),
  ];
  const role = added.length + removed.length > 1 ? 'approvers' : 'an approver';
  const what = isWritten(data) ? 'An amendment' : 'The handoff';
  const needs = names ? `approval from ${names}` : 'no approval';
  turn.say(md`${by.name} ${join(changes, ' and ')} as ${role}. ${what} now needs ${needs}.`);
}
