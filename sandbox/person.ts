import type { Person } from './api.js';
import { lengthOf } from './block-kit/elements.js';
import { composed, forwardOf, tableOf } from './composer.js';
import { publish, retract, revise, sendEvent } from './events.js';
import { judge } from './exchange.js';
import { channelNameOf, click, closeModal, responseUrlFor, shortcut, submit } from './interactions.js';
import { respondInAck } from './methods/chat.js';
import type { Message } from './model.js';
import { commandIn, encodeTyped } from './text.js';
import { APP, TEAM } from './workspace.js';
import type { World } from './world.js';

const MAX_TYPED_CHARS = 40_000;
const OTHER_APP = { bot_id: 'BOTHER', app_id: 'AOTHER' };

export function personOf(world: World, id: string): Person {
  const { workspace, messages, views } = world;
  const user = workspace.user(id);

  const mustBeIn = (channel: string): void => {
    if (!workspace.channels.get(channel)?.members.has(id))
      throw new Error(`${user.name} isn't in ${channel}.`);
  };
  const typeIn = (channel: string, typed: string, within: 'message' | 'command'): string => {
    mustBeIn(channel);
    if (workspace.channel(channel).archived) throw new Error(`${channel} is archived.`);
    if (lengthOf(typed) > MAX_TYPED_CHARS)
      throw new Error(`A message holds at most ${MAX_TYPED_CHARS} characters.`);
    return encodeTyped(typed, workspace, within);
  };
  const own = ({ channel, ts }: Message): Message => {
    const message = messages.getShared(channel, ts);
    if (message?.user !== id) throw new Error(`${user.name} has no message ${ts} in ${channel}.`);
    return message;
  };

  return {
    id,

    async command(channel, typed) {
      const named = commandIn(typed);
      const command = named ?? `/${APP.name}`;
      const target = { user: id, channel };
      const payload = {
        command,
        text: typeIn(channel, typed.slice(named?.length).trim(), 'command'),
        team_id: TEAM.id,
        team_domain: TEAM.domain,
        channel_id: channel,
        channel_name: channelNameOf(world, channel),
        user_id: id,
        user_name: user.name.toLowerCase(),
        api_app_id: APP.id,
        is_enterprise_install: 'false',
        response_url: responseUrlFor(world, target),
        trigger_id: world.triggers.issue(id),
      };
      return world.courier.send({ kind: 'command', type: command, payload }, (body) =>
        judge(world, command, () => respondInAck(world, target, body)),
      );
    },

    async post(channel, typed, { thread, files = [], broadcast, forward, table, throughApp } = {}) {
      const text = typeIn(channel, typed, 'message');
      const attachments = [
        ...(forward ? [forwardOf(forward, workspace)] : []),
        ...(table ? [tableOf(table)] : []),
      ];
      if (!text.trim() && files.length + attachments.length === 0)
        throw new Error('A message needs text or a file.');
      const root = thread ? messages.rootOf(channel, thread) : undefined;
      if (thread && !root) throw new Error(`There is no thread ${thread} in ${channel}.`);
      const { message, outcome } = publish(world, {
        channel,
        user: id,
        text,
        ...composed(text),
        ...(attachments.length > 0 && { attachments }),
        ...((throughApp || user.kind === 'bot') && OTHER_APP),
        ...(root && { thread_ts: root.ts }),
        ...(files.length > 0 && {
          subtype: 'file_share',
          files: files.map((file) => world.files.attach(file, id)),
        }),
        ...(root && broadcast && { subtype: 'thread_broadcast' }),
      });
      return { ...message, ...(await outcome) };
    },

    async edit(target, typed) {
      const before = own(target);
      const text = typeIn(before.channel, typed, 'message');
      const edited = { user: id, ts: workspace.nextTs() };
      const { message, outcome } = revise(world, before, { ...before, text, ...composed(text), edited });
      return { ...message, ...(await outcome) };
    },

    delete: async (message) => retract(world, own(message)),

    async click(surface, control) {
      if (surface.type === 'message') mustBeIn(surface.channel);
      return click(world, user, surface, control);
    },

    async shortcut({ channel, ts }, callbackId) {
      mustBeIn(channel);
      const message = messages.getShared(channel, ts);
      if (!message) throw new Error(`There is no message ${ts} in ${channel}.`);
      return shortcut(world, user, message, callbackId);
    },

    modal: () => views.top(id)?.view,
    submit: (values = {}) => submit(world, user, values),
    closeModal: () => closeModal(world, user),

    openHome() {
      const home = views.home(id);
      const place = { channel: workspace.dmWith(id), tab: 'home', ...(home && { view: views.onWire(home) }) };
      return sendEvent(world, { type: 'app_home_opened', user: id, ...place });
    },

    home: () => views.home(id),
    ephemerals: () => messages.ephemerals(id),
  };
}
