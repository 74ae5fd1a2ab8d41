import { compiled } from '../schemas/compiled.js';
import type { Event, FileRef, ReplyEvent } from '../schemas/event.js';
import { messageEventSchema, type MessageEvent, type SlackMessage } from '../schemas/slack-payload.js';
import { formOffer, refusal, whichThread } from '../src/app/commands/answers.js';
import { SUBCOMMANDS } from '../src/app/commands/registry.js';
import { isGreeting } from '../src/app/commands/greeting.js';
import type { Thread } from '../src/runtime/conversation/conversations.js';
import { conversationIdFor } from '../src/runtime/conversation/ids.js';
import { withoutSecrets } from '../src/runtime/conversation/secrets.js';
import { isAddition } from '../src/interview/typed-words.js';
import { parseCommand } from '../src/text/command.js';
import { shortHashOf } from '../src/text/hash.js';
import { runsIn } from '../src/text/prints.js';
import { Refusal } from '../src/refusal.js';
import { conversationOf } from '../src/adapters/slack/keys.js';
import { contentOf } from '../src/adapters/slack/content.js';
import { mentionedIds } from '../src/adapters/slack/incoming-text.js';
import { LATEST, openAsks, storeDirectReply } from './asked.js';
import { advance, type Services } from './services.js';
import type { Reply } from '../src/app/commands/subcommand.js';
import { answerMessage } from './private-answers.js';
import { triage, type Silence } from './triage.js';
import { readWriting } from '../src/adapters/slack/writing.js';

type Place = Pick<MessageEvent, 'channel' | 'ts'>;
type Fate = 'handled' | Silence;

/** A person's new message. Its `message` and `app_mention` events, and every retry, share one `dedupeKey`. */
interface Written {
  event: MessageEvent;
  user: string;
  dedupeKey: string;
}

/** Handles `message` and `app_mention`. It throws when the event isn't stored, so that Slack sends it again. */
export async function onMessage(services: Services, payload: unknown): Promise<void> {
  const { data: event } = compiled(messageEventSchema).safeParse(payload);
  if (!event) return services.logger.warn('ignored a message event of an unknown shape');
  const fate = await route(services, event);
  // Other people's talk leaves no trace, so of all the silences only this one, which is about our own, is logged.
  if (fate === 'duplicate')
    services.logger.debug({ channel: event.channel, ts: event.ts, reason: fate }, 'stayed silent');
}

export function messageKey({ workspace }: Services, { channel, ts }: Place): string {
  return `message:${workspace.team}:${channel}:${ts}`;
}

/** The same for an edit's event as for the edited message when it is read later. Slack times edits to the second. */
export function editKey({ workspace }: Services, { channel, ts }: Place, message: SlackMessage): string {
  const place = `edit:${workspace.team}:${channel}`;
  if (!message.edited) return `${place}:${ts}`;
  return `${place}:${message.ts}@${message.edited.ts}:${shortHashOf(JSON.stringify(contentOf(message)), 4)}`;
}

export async function route(services: Services, event: MessageEvent): Promise<Fate> {
  const { channel, ts } = event;
  const place = `${services.workspace.team}:${channel}`;
  const sorted = triage(event, services.workspace);
  if (sorted.kind === 'written' || sorted.kind === 'edited' || sorted.kind === 'deleted') {
    const silence = await screenApp(services, event, 'message' in sorted ? sorted.message : event);
    if (silence) return silence;
  }
  switch (sorted.kind) {
    case 'silent':
      return sorted.reason;
    case 'own_post': {
      const post = { channel, ts, key: sorted.key };
      services.background.run('check a post for a twin', () => services.conversations.noticeOwnPost(post));
      return 'handled';
    }
    case 'written':
      return onWritten(services, { event, user: sorted.user, dedupeKey: messageKey(services, event) });
    case 'edited':
      return onChanged(
        services,
        event,
        sorted.message,
        editKey(services, event, sorted.message),
        async () => ({
          type: 'edited',
          ...(await written(services, sorted.message, sorted.user)),
        }),
      );
    case 'deleted':
      return onChanged(services, event, sorted.message, `delete:${place}:${sorted.message.ts}`, async () => ({
        type: 'deleted',
        atMs: services.now(),
        ts: sorted.message.ts,
        prints: runsIn(sorted.message.text),
      }));
  }
}

/** What a person sends through an app carries a `bot_id`, as a bot's own message does. Nothing if it is to be read. */
async function screenApp(
  services: Services,
  event: MessageEvent,
  message: SlackMessage,
): Promise<Silence | undefined> {
  if (!message.bot_id || !message.user) return undefined;
  const where = {
    team: services.workspace.team,
    channel: event.channel,
    thread: message.thread_ts ?? message.ts,
  };
  const isForUs =
    isDirect(event) ||
    mentionsUs(services, message) ||
    message.parent_user_id === services.workspace.botUserId ||
    (await services.conversations.find(where));
  if (!isForUs) return 'not_addressed_to_us';
  const sender = await services.directory.verified(message.user);
  if (!sender) throw new Error("Slack didn't say whether a message's sender is a person or a bot.");
  return sender.bot ? 'other_bot' : undefined;
}

/** A mention inside a forward was meant for another time and place. */
function mentionsUs({ workspace }: Services, message: SlackMessage): boolean {
  return mentionedIds(message.text + contentOf(message).own).includes(workspace.botUserId);
}

async function onWritten(services: Services, message: Written): Promise<Fate> {
  const { conversations, workspace } = services;
  const { event, dedupeKey } = message;
  const thread = threadOf(event);
  const mentioned = mentionsUs(services, event);
  if (thread === undefined) {
    if (isDirect(event)) return onUnthreadedDirect(services, message);
    return mentioned ? onCommand(services, message) : 'not_addressed_to_us';
  }

  const where = { team: workspace.team, channel: event.channel, thread };
  // Most replies are in a thread that was ours a moment ago, and are stored in one trip to Redis.
  if (conversations.wasFound(where) && (await storeInThread(services, message, where))) return 'handled';
  const conversation = await conversations.find(where);
  if (conversation) return store(services, conversation, await reply(services, message), dedupeKey);
  const asked = isDirect(event) ? await conversations.directKey(event.channel, thread) : undefined;
  if (asked) return onAskedReply(services, message, asked);
  if (mentioned) return onCommand(services, message);
  if (event.parent_user_id !== workspace.botUserId)
    return isDirect(event) ? onCommand(services, message) : 'not_our_thread';
  // The root is the bot's, and a reply can arrive before Slack has told the bot that root's `ts`.
  return (await storeInThread(services, message, where)) ? 'handled' : 'not_our_thread';
}

async function storeInThread(services: Services, message: Written, where: Thread): Promise<boolean> {
  const under = { ...where, parentUser: message.event.parent_user_id };
  const bound = await services.conversations.appendToThread(
    under,
    await reply(services, message),
    message.dedupeKey,
  );
  advance(services, bound);
  return bound !== undefined;
}

async function onUnthreadedDirect(services: Services, message: Written): Promise<Fate> {
  const { event, user, dedupeKey } = message;
  const here = await services.conversations.openIn(services.workspace.team, event.channel);
  const { own } = contentOf(event);
  const goesOn = here.length === 0 && isAddition(own);
  const latest = goesOn ? await services.conversations.directKey(event.channel, LATEST) : undefined;
  if (latest) return onAskedReply(services, message, latest);
  // A bare "help" or "status" answers nobody's question.
  const isCommand = SUBCOMMANDS.some(({ name }) => name === own.trim().toLowerCase());
  const asks = isCommand ? [] : await openAsks(services, user);
  // A vote or a table takes no free text, so a command can't be an answer to it.
  const command = parseCommand(own, SUBCOMMANDS).subcommand?.name;
  const takers = here.filter(
    ({ flow }) => !command || (flow !== 'tournament' && (flow !== 'pick' || command === 'pick')),
  );
  const open = [...takers.map((listing) => ({ listing })), ...asks];
  const [first] = open;
  if (!first) return onCommand(services, message);
  if (open.length === 1 && asks[0]) return onAskedReply(services, message, asks[0].key);
  const replied = await reply(services, message);
  if (open.length === 1) return store(services, first.listing.id, replied, dedupeKey);
  await services.ledger.keep(user, conversationIdFor(dedupeKey), {
    kind: 'reply',
    event: withoutSecrets(replied),
    dedupeKey,
  });
  return answerOnce(services, message, whichThread(open));
}

async function onAskedReply(services: Services, message: Written, key: string): Promise<Fate> {
  const to = { key, from: message.event.channel };
  try {
    const isStored = await storeDirectReply(services, to, await reply(services, message), message.dedupeKey);
    return isStored ? 'handled' : 'duplicate';
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return answerOnce(services, message, refusal(error.message));
  }
}

async function onCommand(services: Services, message: Written): Promise<Fate> {
  const { event, user, dedupeKey } = message;
  const id = conversationIdFor(dedupeKey);
  const source = { thread: event.thread_ts ?? event.ts, ts: event.ts, files: filesOf(event) };
  const { text } = await readWriting(services, contentOf(event));
  try {
    const request = { id, dedupeKey, user, channel: event.channel, source };
    const answer = await services.commands.runText(isGreeting(text) ? '' : text, request);
    switch (answer.kind) {
      case 'started':
        advance(services, answer.conversation);
        return answer.conversation ? 'handled' : 'duplicate';
      case 'say':
        return await answerOnce(services, message, answer.message);
      case 'form':
        await services.ledger.keep(user, id, { kind: 'command', text: '', flags: answer.flags, source });
        return await answerOnce(services, message, formOffer(answer.subcommand, answer.label));
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return answerOnce(services, message, refusal(error.message));
  }
}

async function onChanged(
  services: Services,
  event: MessageEvent,
  message: SlackMessage,
  dedupeKey: string,
  read: () => Promise<Event>,
): Promise<Fate> {
  const { team } = services.workspace;
  const { channel } = event;
  const conversation = await services.conversations.find({
    team,
    channel,
    thread: message.thread_ts ?? message.ts,
  });
  if (conversation) return store(services, conversation, await read(), dedupeKey);
  const asked = isDirect(event) ? await services.conversations.directKey(channel, message.ts) : undefined;
  const asking = asked && conversationOf(asked);
  if (asking) return store(services, asking, await read(), dedupeKey);
  if (!isDirect(event) || threadOf(message)) return 'not_our_thread';
  // An unthreaded direct message went to one of the open conversations. The others don't know its `ts`.
  const open = await services.conversations.openIn(team, channel);
  for (const { id } of open) await store(services, id, await read(), `${dedupeKey}:${id}`);
  return open.length > 0 ? 'handled' : 'not_our_thread';
}

async function store(
  services: Services,
  conversation: string,
  event: Event,
  dedupeKey: string,
): Promise<Fate> {
  if (!(await services.conversations.append(conversation, event, dedupeKey))) return 'duplicate';
  advance(services, conversation);
  return 'handled';
}

async function answerOnce(
  services: Services,
  { event, user, dedupeKey }: Written,
  answer: Reply,
): Promise<Fate> {
  const id = conversationIdFor(dedupeKey);
  if (!(await services.ledger.firstSight(id))) return 'duplicate';
  answerMessage(
    services,
    { user, channel: event.channel, thread: threadOf(event), direct: isDirect(event) },
    answer,
    id,
  );
  return 'handled';
}

async function written(
  services: Services,
  message: SlackMessage,
  user: string,
): Promise<Omit<ReplyEvent, 'type' | 'files'>> {
  const atMs = services.now();
  const [by, writing] = await Promise.all([
    services.directory.person(user),
    readWriting(services, contentOf(message)),
  ]);
  return { atMs, by, ts: message.ts, ...writing };
}

async function reply(services: Services, { event, user }: Written): Promise<ReplyEvent> {
  return { type: 'reply', ...(await written(services, event, user)), files: filesOf(event) };
}

/** A file from another organisation arrives as a stub with no name. */
function filesOf({ files = [] }: SlackMessage): FileRef[] {
  return files.map(({ id, name }) => ({ id, name: name ?? 'the file' }));
}

/** Nothing for a root, which carries its own `ts` as `thread_ts` once it has replies. */
function threadOf({ ts, thread_ts }: SlackMessage): string | undefined {
  return thread_ts === ts ? undefined : thread_ts;
}

function isDirect({ channel, channel_type }: MessageEvent): boolean {
  return channel_type ? channel_type === 'im' : channel.startsWith('D');
}
