import { z } from 'zod';

/** Slack counts characters, so an emoji is one and not two. */
export function lengthOf(text: string): number {
  return text.length - (text.match(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g)?.length ?? 0);
}

export function chars(max: number, min = 1): z.ZodString {
  return z
    .string()
    .min(min, 'must not be empty')
    .refine((text) => text.length <= max || lengthOf(text) <= max, `must be at most ${max} characters`);
}

export function list<T>(item: z.ZodType<T>, max: number): z.ZodArray<z.ZodType<T>> {
  return z.array(item).min(1, 'must not be empty').max(max, `must have at most ${max} items`);
}

const flag = z.boolean().optional();

const plainObject = (max: number) =>
  z.strictObject({ type: z.literal('plain_text'), text: chars(max), emoji: flag });
const mrkdwnObject = (max: number) =>
  z.strictObject({ type: z.literal('mrkdwn'), text: chars(max), verbatim: flag });

export const plainText = (max: number): z.ZodType<{ type: 'plain_text'; text: string }> => plainObject(max);
export const anyText = (max: number): z.ZodType =>
  z.discriminatedUnion('type', [plainObject(max), mrkdwnObject(max)]);

const optionOf = (text: z.ZodType) =>
  z.strictObject({ text, value: chars(75), description: text.optional(), url: chars(3000).optional() });
const option = optionOf(plainText(75));
const richOption = optionOf(anyText(75));

const confirm = z.strictObject({
  title: plainText(100),
  text: anyText(300),
  confirm: plainText(30),
  deny: plainText(30),
  style: z.enum(['primary', 'danger']).optional(),
});

const control = { action_id: chars(255).optional(), confirm: confirm.optional() };
const field = { ...control, placeholder: plainText(150).optional(), focus_on_load: flag };
const choices = {
  options: list(option, 100).optional(),
  option_groups: list(z.strictObject({ label: plainText(75), options: list(option, 100) }), 100).optional(),
};
const maxSelected = z.int().min(1).optional();

interface Choices {
  options?: { value: string }[];
  option_groups?: { options: { value: string }[] }[];
  initial_option?: { value: string };
  initial_options?: { value: string }[];
}

function checkChoices(element: Choices, context: z.RefinementCtx): void {
  const refuse = (key: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [key], message });
  const offered = element.options ?? element.option_groups?.flatMap((group) => group.options);
  if (!offered) return refuse('options', 'is required');
  const values = new Set(offered.map(({ value }) => value));
  if (values.size < offered.length) refuse('options', 'values must be unique');
  if (element.initial_option && !values.has(element.initial_option.value))
    refuse('initial_option', 'must be one of the options');
  if (element.initial_options?.some(({ value }) => !values.has(value)))
    refuse('initial_options', 'must be among the options');
}

const button = z.strictObject({
  type: z.literal('button'),
  ...control,
  text: plainText(75),
  value: chars(2000).optional(),
  url: chars(3000)
    .regex(/^[a-z][a-z\d+.-]*:\S+$/i, 'must be a URL')
    .optional(),
  style: z.enum(['primary', 'danger']).optional(),
  accessibility_label: chars(75).optional(),
});
const overflow = z
  .strictObject({ type: z.literal('overflow'), ...control, options: list(option, 5) })
  .superRefine(checkChoices);
const image = z.strictObject({ type: z.literal('image'), image_url: chars(3000), alt_text: chars(2000) });

const pickers = [
  z
    .strictObject({
      type: z.literal('static_select'),
      ...field,
      ...choices,
      initial_option: option.optional(),
    })
    .superRefine(checkChoices),
  z
    .strictObject({
      type: z.literal('multi_static_select'),
      ...field,
      ...choices,
      initial_options: list(option, 100).optional(),
      max_selected_items: maxSelected,
    })
    .superRefine(checkChoices),
  z
    .strictObject({
      type: z.literal('radio_buttons'),
      ...control,
      options: list(richOption, 10),
      initial_option: richOption.optional(),
    })
    .superRefine(checkChoices),
  z
    .strictObject({
      type: z.literal('checkboxes'),
      ...control,
      options: list(richOption, 10),
      initial_options: list(richOption, 10).optional(),
    })
    .superRefine(checkChoices),
  z.strictObject({ type: z.literal('users_select'), ...field, initial_user: chars(255).optional() }),
  z.strictObject({
    type: z.literal('multi_users_select'),
    ...field,
    initial_users: z.array(chars(255)).optional(),
    max_selected_items: maxSelected,
  }),
] as const;

const textInput = z.strictObject({
  type: z.literal('plain_text_input'),
  ...field,
  initial_value: chars(3000, 0).optional(),
  multiline: flag,
  min_length: z.int().min(0).max(3000).optional(),
  max_length: z.int().min(1).max(3000).optional(),
  dispatch_action_config: z.looseObject({}).optional(),
});
const fileInput = z.strictObject({
  type: z.literal('file_input'),
  action_id: control.action_id,
  filetypes: z.array(z.string()).optional(),
  max_files: z.int().min(1).max(10).optional(),
});

export const buttonElement: z.ZodType = button;
export const actionElement: z.ZodType = z.discriminatedUnion('type', [button, overflow, ...pickers]);
export const accessoryElement: z.ZodType = z.discriminatedUnion('type', [
  button,
  overflow,
  image,
  ...pickers,
]);
export const inputElement: z.ZodType = z.discriminatedUnion('type', [textInput, fileInput, ...pickers]);
export const contextElement: z.ZodType = z.discriminatedUnion('type', [
  plainObject(3000),
  mrkdwnObject(3000),
  image,
]);
