import { z } from 'zod';
import type { ControlId, InputValue, Person } from './api.js';
import { checkView } from './block-kit/surfaces.js';
import { notSent, onWire } from './events.js';
import { judge } from './exchange.js';
import { enteredValue, inputsOf, objectionTo } from './forms.js';
import type { Json, Message, Outcome, User, View } from './model.js';
import { buttonsOf, controlsOf, labelOf, type Control } from './reading.js';
import { BrokenRule, parseOrRefuse } from './refused.js';
import { APP, TEAM, teamOf } from './workspace.js';
import type { ReplyTarget, World } from './world.js';

export function responseUrlFor(world: World, target: ReplyTarget): string {
  return `${world.workspace.url}/hooks/${world.responseUrls.issue(target)}`;
}

export function channelNameOf(world: World, id: string): string {
  const { kind, name } = world.workspace.channel(id);
  return { public: name, private: 'privategroup', dm: 'directmessage' }[kind];
}

function interact(
  world: World,
  user: User,
  type: string,
  rest: Json,
  onAck?: (body: unknown) => void,
): Promise<Outcome> {
  const name = user.name.toLowerCase();
  const payload = {
    type,
    api_app_id: APP.id,
    team: { id: TEAM.id, domain: TEAM.domain },
    user: { id: user.id, username: name, name, team_id: teamOf(user) },
    enterprise: null,
    is_enterprise_install: false,
    ...(type !== 'view_closed' && { trigger_id: world.triggers.issue(user.id) }),
    ...rest,
  };
  return world.courier.send({ kind: 'interaction', type, payload }, onAck);
}

function findControl(surface: Message | View, wanted: string | ControlId): Control {
  const control = controlsOf(surface).find(({ label, block_id, element, option }) =>
    typeof wanted === 'string'
      ? label === wanted
      : block_id === wanted.block_id &&
        element.action_id === wanted.action_id &&
        (!option || option.value === wanted.value),
  );
  if (control) return control;
  throw new Error(
    `There is no ${JSON.stringify(wanted)} to click, only ${JSON.stringify(buttonsOf(surface))}.`,
  );
}

export function click(
  world: World,
  user: User,
  surface: Message | View,
  wanted: string | ControlId,
): Promise<Outcome> {
  const { block_id, element, option } = findControl(surface, wanted);
  const { type, action_id, text, value, style, url } = element;
  const many = type === 'checkboxes' || type === 'multi_static_select';
  const chosen = option
    ? many
      ? { selected_options: [option] }
      : { selected_option: option }
    : { text, value, style, url };
  const actions = [{ type, block_id, action_id, ...chosen, action_ts: world.workspace.nextTs() }];

  if (surface.type !== 'message') {
    const container = { type: 'view', view_id: surface.id };
    return interact(world, user, 'block_actions', { actions, container, view: world.views.onWire(surface) });
  }
  const { channel, ts, thread_ts, visibleTo } = surface;
  if (visibleTo && visibleTo !== user.id) throw new Error(`Only ${visibleTo} can see that message.`);
  return interact(world, user, 'block_actions', {
    actions,
    container: {
      type: 'message',
      message_ts: ts,
      channel_id: channel,
      is_ephemeral: Boolean(visibleTo),
      thread_ts,
    },
    channel: { id: channel, name: channelNameOf(world, channel) },
    // Slack doesn't keep ephemeral messages, so it can't send one back.
    ...(!visibleTo && { message: onWire(surface) }),
    state: { values: {} },
    response_url: responseUrlFor(world, { user: user.id, channel, sourceTs: ts }),
  });
}

export function shortcut(world: World, user: User, message: Message, callbackId: string): Promise<Outcome> {
  const { channel, ts } = message;
  return interact(world, user, 'message_action', {
    callback_id: callbackId,
    action_ts: world.workspace.nextTs(),
    channel: { id: channel, name: channelNameOf(world, channel) },
    message_ts: ts,
    message: onWire(message),
    response_url: responseUrlFor(world, { user: user.id, channel }),
  });
}

type Shown = NonNullable<ReturnType<World['views']['top']>>;

function openModalOf(world: World, user: User): Shown {
  const shown = world.views.top(user.id);
  if (!shown) throw new Error(`${user.name} has no modal open.`);
  return shown;
}

const responseActionSchema = z.discriminatedUnion('response_action', [
  z.object({ response_action: z.literal('errors'), errors: z.record(z.string(), z.string().min(1)) }),
  z.object({ response_action: z.enum(['update', 'push']), view: z.unknown() }),
  z.object({ response_action: z.literal('clear') }),
]);

function applyResponseAction(
  { views }: World,
  shown: Shown,
  body: unknown,
): Record<string, string> | undefined {
  if (body === undefined) {
    views.close(shown);
    return undefined;
  }
  const response = parseOrRefuse(responseActionSchema, body, 'invalid_arguments');
  if (response.response_action === 'errors') {
    const stray = Object.keys(response.errors).find((id) => !Object.hasOwn(shown.values, id));
    if (stray) throw new BrokenRule('invalid_arguments', `errors.${stray}: is not the block_id of an input`);
    views.showErrors(shown, response.errors);
    return response.errors;
  }
  if (response.response_action === 'clear') views.clear(shown.user);
  else if (response.response_action === 'push') views.push(shown.user, checkView(response.view, 'modal'));
  else views.update(shown.view.id, checkView(response.view, 'modal'));
  return undefined;
}

export async function submit(
  world: World,
  user: User,
  values: Record<string, InputValue>,
): ReturnType<Person['submit']> {
  const shown = openModalOf(world, user);
  if (!shown.view.submit) throw new Error('The modal has no submit button.');
  const inputs = inputsOf(shown.view);
  for (const [name, value] of Object.entries(values)) {
    const input =
      inputs.find(({ block_id }) => block_id === name) ?? inputs.find(({ label }) => labelOf(label) === name);
    if (!input)
      throw new Error(
        `There is no field "${name}", only ${JSON.stringify(inputs.map(({ label }) => label.text))}.`,
      );
    const entered = { [input.element.action_id]: enteredValue(world, user.id, input, value) };
    shown.values = { ...shown.values, [input.block_id]: entered };
  }

  const objections = inputs.flatMap((input): [string, string][] => {
    const objection = objectionTo(input, shown.values[input.block_id]?.[input.element.action_id]);
    return objection ? [[input.block_id, objection]] : [];
  });
  if (objections.length > 0) {
    world.views.showErrors(shown, Object.fromEntries(objections));
    return { ...notSent(), errors: shown.view.errors };
  }

  let errors: Record<string, string> | undefined;
  const payload = { view: world.views.onWire(shown.view), response_urls: [] };
  const outcome = await interact(world, user, 'view_submission', payload, (body) =>
    judge(world, 'view_submission', () => {
      errors = applyResponseAction(world, shown, body);
    }),
  );
  return errors ? { ...outcome, errors } : outcome;
}

export async function closeModal(world: World, user: User): Promise<Outcome> {
  const shown = openModalOf(world, user);
  const view = world.views.onWire(shown.view);
  const clears = shown.view.clear_on_close === true;
  if (clears) world.views.clear(user.id);
  else world.views.close(shown);
  return shown.view.notify_on_close
    ? interact(world, user, 'view_closed', { view, is_cleared: clears })
    : notSent();
}
