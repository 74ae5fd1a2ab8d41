import { describe, expect, it, onTestFinished } from 'vitest';
import type { Task } from '../../schemas/plan.js';
import { specFlow } from '../../src/flows/specify/flow.js';
import { STATUS_ENTRIES } from '../../src/flows/specify/status/entries.js';
import { playFrom } from '../support/play.js';
import { IDEA, startSpec, type Thread, upTo } from './thread.js';

const task: Task = {
  id: '001',
  title: 'Export',
  objective: 'Export the orders',
  task_type: 'add_method',
  acceptance_criteria: [],
  status: 'pending',
  depends_on: [],
  traces_to: { user_stories: [], acceptance_criteria: [], adr_decisions: [] },
};
const withStatus = (thread: Thread) => thread.posts().filter(({ text }) => text.includes('*Spec:*'));

describe("a finished thread's status", () => {
  it('is edited in place, and moves to the newest result without the step that is done', () => {
    const thread = upTo('spec_done');
    expect(thread.buttons.slice(0, 2)).toEqual(['Plan tasks', 'Amend']);
    thread.click('ana', 'Plan tasks');
    expect(withStatus(thread)).toMatchObject([
      { topic: 'spec_done', text: expect.stringContaining('being planned') },
    ]);
    thread.finish('plan', { status: 'done', plan: { tasks: [task] }, git: null, handoffJson: '{}' });
    expect(withStatus(thread)).toMatchObject([{ topic: 'plan_done' }]);
    expect(thread.buttons).toContain('Amend');
    expect(thread.buttons).not.toContain('Plan tasks');
    expect(thread.posts('spec_done')[0]?.buttons).toEqual([]);
  });

  it('follows an amendment', () => {
    const thread = upTo('spec_done').say('ben', 'amend: change 10 MB to 20 MB');
    expect(withStatus(thread)[0]?.text).toContain('An amendment is open');
    thread.say('ana', 'confirm');
    expect(withStatus(thread)).toMatchObject([
      { topic: 'amend_done', text: expect.stringContaining('with 1 amendment') },
    ]);
  });

  it('comes down when asked for, and a click on its old place still counts', () => {
    const thread = upTo('spec_done');
    const { key } = thread.last;
    thread.say('ben', 'status').say('ben', 'status');
    expect(thread.posts('spec_status')).toEqual(withStatus(thread));
    expect(withStatus(thread)).toHaveLength(1);
    const click = {
      type: 'click',
      key,
      button: 'plan',
      by: thread.person('ben'),
      atMs: thread.atMs,
    } as const;
    const info = { id: 'c', link: () => undefined, postedTs: () => undefined };
    expect(specFlow.step(thread.state, click, info).effects).toContainEqual(
      expect.objectContaining({ name: 'plan' }),
    );
  });

  it("follows the bot's next message once it is buried, and never people's talk", () => {
    const thread = upTo('spec_done', {}, startSpec(IDEA, { repo: 'shop' }).fail('scan', 'No.')).say(
      'ana',
      'retry push',
    );
    for (let count = 0; count < 5; count += 1) thread.say('ben', '// lunch?');
    expect(thread.posts('spec_status')).toEqual([]);
    thread.finish('push', { branch: 'create/export' });
    expect(withStatus(thread)).toEqual(thread.posts().slice(-1));
  });

  it('keeps offers that the menu has no room for, to be typed or listed', () => {
    const more = ['a', 'b', 'c', 'd'].map((id) => ({ id, label: `Do ${id}` }));
    STATUS_ENTRIES.unshift(() => ({ more }));
    onTestFinished(() => void STATUS_ENTRIES.shift());
    const thread = upTo('spec_done');
    expect(thread.buttons.slice(2)).toEqual([...more.map(({ label }) => label), 'More actions']);
    expect(thread.click('ben', 'More actions').notes('ben').at(-1)?.buttons).toContain('Export');
    expect(thread.say('ben', 'export').told('ben')).toContain('Which format?');
  });

  it('is read from the buttons of a thread that was stored without one', () => {
    const { state } = upTo('spec_done');
    delete state.data.status;
    const [prompt] = state.thread.prompts;
    prompt?.parts.splice(-2, 2, { kind: 'buttons', buttons: [{ id: 'clean_up', label: 'Clean up' }] });
    const thread = playFrom(specFlow, state).say('ben', 'status');
    expect(thread.text).toContain('*Tasks:* planned');
    expect(thread.buttons).toContain('Clean up');
  });
});
