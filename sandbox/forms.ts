import { extname } from 'node:path';
import { z } from 'zod';
import type { InputValue } from './api.js';
import { lengthOf } from './block-kit/elements.js';
import type { Files } from './files.js';
import type { Json, View } from './model.js';
import { labelOf, optionsOf } from './reading.js';
import type { Workspace } from './workspace.js';

const inputSchema = z.object({
  block_id: z.string(),
  label: z.object({ text: z.string() }),
  optional: z.boolean().optional(),
  element: z.looseObject({
    type: z.enum([
      'plain_text_input',
      'static_select',
      'radio_buttons',
      'multi_static_select',
      'checkboxes',
      'users_select',
      'multi_users_select',
      'file_input',
    ]),
    action_id: z.string(),
    min_length: z.number().default(0),
    max_length: z.number().default(3000),
    max_selected_items: z.number().optional(),
    max_files: z.number().default(10),
    filetypes: z.array(z.string()).optional(),
  }),
});
type Input = z.infer<typeof inputSchema>;
type Element = Input['element'];

/** Where each kind of input holds its value, and where it takes the first one from. */
const SLOTS: Record<Element['type'], { key: string; initial: string; many: boolean }> = {
  plain_text_input: { key: 'value', initial: 'initial_value', many: false },
  static_select: { key: 'selected_option', initial: 'initial_option', many: false },
  radio_buttons: { key: 'selected_option', initial: 'initial_option', many: false },
  multi_static_select: { key: 'selected_options', initial: 'initial_options', many: true },
  checkboxes: { key: 'selected_options', initial: 'initial_options', many: true },
  users_select: { key: 'selected_user', initial: 'initial_user', many: false },
  multi_users_select: { key: 'selected_users', initial: 'initial_users', many: true },
  file_input: { key: 'files', initial: 'files', many: true },
};

export function inputsOf(view: View): Input[] {
  return view.blocks.filter((block) => block.type === 'input').map((block) => inputSchema.parse(block));
}

export function initialValue(element: Element): Json {
  const { key, initial, many } = SLOTS[element.type];
  return { type: element.type, [key]: element[initial] || (many ? [] : null) };
}

/** What an input holds once a person has entered `value`. */
export function enteredValue(
  world: { files: Files; workspace: Workspace },
  user: string,
  { label, element }: Input,
  value: InputValue,
): Json {
  const { key, many } = SLOTS[element.type];
  const entries = (typeof value === 'string' ? [value] : value).filter((entry) => entry !== '');
  if (!many && entries.length > 1) throw new Error(`"${label.text}" takes one value.`);
  const items = entries.map((entry) => {
    if ((typeof entry === 'string') === (element.type === 'file_input'))
      throw new Error(`"${label.text}" is a ${element.type}, and can't take that.`);
    if (typeof entry !== 'string') return world.files.attach(entry, user);
    if (element.type === 'plain_text_input') return entry;
    const { users, usersByName } = world.workspace;
    const options = optionsOf(element);
    const picked = element.type.endsWith('users_select')
      ? (users.get(entry) ?? usersByName.get(entry.toLowerCase()))?.id
      : (options.find((option) => option.value === entry) ??
        options.find((option) => labelOf(option.text) === entry));
    if (!picked) throw new Error(`"${label.text}" doesn't offer "${entry}".`);
    return picked;
  });
  return { type: element.type, [key]: many ? items : (items[0] ?? null) };
}

/** What Slack's client objects to before it sends a form. */
export function objectionTo({ element, optional }: Input, held: Json | undefined): string | undefined {
  const value = held?.[SLOTS[element.type].key];
  if (!value || (Array.isArray(value) && value.length === 0))
    return optional ? undefined : 'This field is required.';
  if (typeof value === 'string' && element.type === 'plain_text_input') {
    if (lengthOf(value) > element.max_length) return `Enter at most ${element.max_length} characters.`;
    if (lengthOf(value) < element.min_length) return `Enter at least ${element.min_length} characters.`;
  }
  const most = element.type === 'file_input' ? element.max_files : (element.max_selected_items ?? Infinity);
  if (Array.isArray(value) && value.length > most) return `Choose at most ${most}.`;
  const { filetypes } = element;
  if (!filetypes?.length) return undefined;
  const files = z.array(z.object({ name: z.string(), filetype: z.string() })).parse(value);
  const fits = files.every(
    ({ name, filetype }) => filetypes.includes(filetype) || filetypes.includes(extname(name).slice(1)),
  );
  return fits ? undefined : `Choose a file of type ${filetypes.join(', ')}.`;
}
