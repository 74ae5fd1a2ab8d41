import { z } from 'zod';
import type { Effect } from '../../schemas/effect.js';
import type { ReplyEvent, StartEvent } from '../../schemas/event.js';
import type { Message } from '../../schemas/message.js';
import type { Flow, Step } from '../../src/runtime/conversation/flow.js';
import { text } from '../../src/adapters/slack/markup.js';

const ANA = { id: 'UANA', name: 'Ana', access: 'member', admin: false } as const;

const schema = z.object({
  said: z.array(z.string()),
  posts: z.number(),
  done: z.boolean(),
  movedAtMs: z.number(),
});
type State = z.infer<typeof schema>;

export const saying = (words: string): Message => ({ topic: 'notice', parts: [text(words)] });

export function start(request = 'Hello'): StartEvent {
  return { type: 'start', flow: 'echo', request, repo: null, files: [], by: ANA, atMs: Date.now() };
}

export function reply(words: string): ReplyEvent {
  const written = { text: words, ts: '1.000001', mentions: [], toColleague: false, files: [] };
  return { type: 'reply', by: ANA, atMs: Date.now(), ...written };
}

/** Makes the flow emit these effects. `$` in them stands for the conversation's id. In hex, no key looks like a secret. */
export const emit = (...effects: Effect[]): ReplyEvent =>
  reply(`emit ${Buffer.from(JSON.stringify(effects)).toString('hex')}`);

function say(state: State, id: string, words: string): Step<State> {
  const posts = state.posts + 1;
  return {
    state: { ...state, posts, said: words === 'forget' ? [] : [...state.said, words] },
    effects: [{ type: 'post', key: `${id}.${posts}`, message: saying(words) }],
  };
}

/** Says back whatever it hears, and keeps it until it hears "forget". */
export const echo: Flow<State> = {
  name: 'echo',
  schema,
  begin: (event, { id }) =>
    say({ said: [], posts: 0, done: false, movedAtMs: event.atMs }, id, String(event.request)),
  step(before, event, info) {
    const state = { ...before, movedAtMs: event.atMs };
    if (event.type === 'job_done') return say(state, info.id, `done: ${JSON.stringify(event.result)}`);
    if (event.type === 'job_failed') return say(state, info.id, `failed: ${event.error}`);
    if (event.type === 'job_progress') return say(state, info.id, `progress: ${event.done}/${event.total}`);
    if (event.type !== 'reply') return say(state, info.id, event.type);
    if (event.text.startsWith('emit ')) {
      const json = Buffer.from(event.text.slice('emit '.length), 'hex').toString();
      return { state, effects: JSON.parse(json.replaceAll('$', info.id)) };
    }
    if (event.text.startsWith('throw')) throw new Error(event.text);
    if (event.text === 'corrupt') return { state: { ...state, posts: NaN }, effects: [] };
    if (event.text === 'last ts')
      return say(state, info.id, String(info.postedTs(`${info.id}.${state.posts}`)));
    return say({ ...state, done: event.text === 'finish' }, info.id, event.text);
  },
  summarize: ({ done, posts, movedAtMs }) => ({
    title: 'Echo',
    status: done ? 'done' : 'waiting',
    stage: `post ${posts}`,
    owner: ANA.id,
    waitingOn: done ? [] : [ANA.id],
    sinceMs: movedAtMs,
  }),
  form: (state, click) =>
    click.button === 'edit' ? { title: `After ${state.posts}`, submit: 'Save', fields: [] } : undefined,
};
