import type { InputBlock, KnownBlock, ModalView } from '@slack/types';
import { z } from 'zod';
import type { FileRef } from '../../../schemas/event.js';
import type { Field, Form } from '../../../schemas/message.js';
import { shortHashOf } from '../../text/hash.js';
import { Refusal } from '../../refusal.js';
import { plain, sections } from './blocks.js';
import { splitPlain } from './fit.js';

/** The `callback_id` of every form. */
export const FORM_CALLBACK_ID = 'discover:form';

const TITLE_CHARS = 24;
const LABEL_CHARS = 2000;
export const INPUT_CHARS = 3000;
const OPTION_CHARS = 75;
const METADATA_CHARS = 3000;
const MAX_BLOCKS = 100;
const MAX_RADIO_BUTTONS = 5;
const MAX_OPTIONS = 100;

function choiceElement({ id, choices = [], initial }: Field): InputBlock['element'] {
  if (choices.length === 0 || choices.length > MAX_OPTIONS) {
    throw new Refusal(
      `A list in a Slack form holds 1 to ${MAX_OPTIONS} choices. Reply in the thread instead.`,
    );
  }
  const options = choices.map(({ value, label }) => ({ value, text: plain(label, OPTION_CHARS) }));
  const chosen = options.find(({ value }) => value === initial);
  const shared = { action_id: id, options, ...(chosen && { initial_option: chosen }) };
  return options.length <= MAX_RADIO_BUTTONS
    ? { type: 'radio_buttons', ...shared }
    : { type: 'static_select', ...shared };
}

function elementOf(field: Field): InputBlock['element'] {
  const { id, initial, kind } = field;
  switch (kind) {
    case 'line':
    case 'lines':
      return {
        type: 'plain_text_input',
        action_id: id,
        multiline: kind === 'lines',
        ...(initial && { initial_value: initial }),
      };
    case 'choice':
      return choiceElement(field);
    case 'people':
      return {
        type: 'multi_users_select',
        action_id: id,
        ...(initial && { initial_users: initial.split(',') }),
      };
    case 'file':
      return { type: 'file_input', action_id: id };
  }
}

/** Text too long for one input goes on in further ones, which `readFormValues` joins again. */
function inputsOf(field: Field): KnownBlock[] {
  const isLong = field.kind.startsWith('line') && (field.initial?.length ?? 0) > INPUT_CHARS;
  // Each piece leaves room to type in.
  const initials = isLong ? splitPlain(field.initial ?? '', INPUT_CHARS - 500) : [field.initial];
  return initials.map((initial, piece) => ({
    type: 'input',
    // An updated modal keeps the old input unless the id changes with the content.
    block_id: `${field.id}#${piece}#${shortHashOf(initial ?? '', 8)}`,
    label: plain(piece === 0 ? field.label : `${field.label} (continued)`, LABEL_CHARS),
    optional: piece > 0 || (field.optional ?? false),
    element: elementOf({ ...field, initial }),
    ...(piece === 0 && field.hint?.trim() && { hint: plain(field.hint, LABEL_CHARS) }),
  }));
}

/** Throws a `Refusal` for a form that Slack can't show whole. */
export function renderForm(form: Form, privateMetadata: string): ModalView {
  const blocks = [...sections(form.intro ?? ''), ...form.fields.flatMap(inputsOf)];
  if (blocks.length > MAX_BLOCKS || privateMetadata.length > METADATA_CHARS) {
    throw new Refusal('That is too much for a Slack form. Reply in the thread instead.');
  }
  return {
    type: 'modal',
    callback_id: FORM_CALLBACK_ID,
    private_metadata: privateMetadata,
    title: plain(form.title, TITLE_CHARS, 'Discover'),
    submit: plain(form.submit, TITLE_CHARS, 'Send'),
    close: plain('Cancel', TITLE_CHARS),
    blocks: blocks.length > 0 ? blocks : sections('…'),
  };
}

const inputSchema = z.object({
  value: z.string().nullish(),
  selected_option: z.object({ value: z.string() }).nullish(),
  selected_users: z.array(z.string()).nullish(),
  files: z.array(z.object({ id: z.string(), name: z.string().default('the file') })).nullish(),
});
const viewSchema = z.object({
  state: z.object({ values: z.record(z.string(), z.record(z.string(), inputSchema)) }),
});

export interface FormValues {
  /** By field. Empty for a field left blank, and ids joined by commas for people and files. */
  values: Record<string, string>;
  userIds: string[];
  files: FileRef[];
}

export function readFormValues(view: unknown): FormValues {
  const inputs = Object.entries(viewSchema.parse(view).state.values)
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .flatMap(([, block]) => Object.entries(block));
  const values = new Map<string, string>();
  for (const [field, input] of inputs) {
    const ids = input.selected_users ?? input.files?.map(({ id }) => id) ?? [];
    values.set(
      field,
      (values.get(field) ?? '') + (input.value ?? input.selected_option?.value ?? ids.join(',')),
    );
  }
  return {
    values: Object.fromEntries(values),
    userIds: [...new Set(inputs.flatMap(([, input]) => input.selected_users ?? []))],
    files: inputs.flatMap(([, input]) => input.files ?? []),
  };
}
