import { z } from 'zod';
import {
  accessoryElement,
  actionElement,
  anyText,
  buttonElement,
  chars,
  contextElement,
  inputElement,
  list,
  plainText,
} from './elements.js';

const id = { block_id: chars(255).optional() };
const flag = z.boolean().optional();
const filled = z.string().min(1, 'must not be empty');

const style = z.record(z.string(), z.boolean()).optional();
const spans = z
  .array(
    z.discriminatedUnion('type', [
      z.strictObject({ type: z.literal('text'), text: filled, style }),
      z.strictObject({ type: z.literal('link'), url: filled, text: filled.optional(), style }),
      z.strictObject({ type: z.literal('user'), user_id: filled, style }),
      z.strictObject({ type: z.literal('channel'), channel_id: filled, style }),
      z.looseObject({ type: z.literal('emoji'), name: filled }),
      z.looseObject({ type: z.literal('date'), timestamp: z.number(), format: filled }),
      z.strictObject({ type: z.literal('broadcast'), range: z.enum(['here', 'channel', 'everyone']) }),
    ]),
  )
  .min(1, 'must not be empty');
const paragraph = z.strictObject({ type: z.literal('rich_text_section'), elements: spans });
const richText = z.strictObject({
  type: z.literal('rich_text'),
  ...id,
  elements: z
    .array(
      z.discriminatedUnion('type', [
        paragraph,
        z.looseObject({ type: z.enum(['rich_text_quote', 'rich_text_preformatted']), elements: spans }),
        z.looseObject({
          type: z.literal('rich_text_list'),
          style: z.enum(['bullet', 'ordered']),
          elements: z.array(paragraph).min(1, 'must not be empty'),
        }),
      ]),
    )
    .min(1, 'must not be empty'),
});

const cells = [
  z.strictObject({ type: z.literal('raw_text'), text: filled }),
  z.strictObject({ type: z.literal('raw_number'), value: z.number(), text: filled }),
  richText,
] as const;
const cell = z.discriminatedUnion('type', cells);
const actionCell = z.strictObject({
  type: z.literal('action_cell'),
  element: buttonElement,
  fallback: cell.optional(),
});
const column = z.strictObject({ align: z.enum(['left', 'center', 'right']).optional(), is_wrapped: flag });

/** The rules within one block. Those that span blocks are in `surfaces.ts`. */
export const blockSchema: z.ZodType<{ type: string; block_id?: string }> = z.discriminatedUnion('type', [
  z
    .strictObject({
      type: z.literal('section'),
      ...id,
      text: anyText(3000).optional(),
      fields: list(anyText(2000), 10).optional(),
      accessory: accessoryElement.optional(),
      expand: flag,
    })
    .refine((section) => section.text ?? section.fields, 'must have text or fields'),
  z.strictObject({ type: z.literal('header'), ...id, text: plainText(150) }),
  z.strictObject({ type: z.literal('divider'), ...id }),
  z.strictObject({ type: z.literal('context'), ...id, elements: list(contextElement, 10) }),
  z.strictObject({ type: z.literal('actions'), ...id, elements: list(actionElement, 25) }),
  z.strictObject({
    type: z.literal('input'),
    ...id,
    label: plainText(2000),
    element: inputElement,
    hint: plainText(2000).optional(),
    optional: flag,
    dispatch_action: flag,
  }),
  z.strictObject({
    type: z.literal('image'),
    ...id,
    image_url: chars(3000),
    alt_text: chars(2000),
    title: plainText(2000).optional(),
  }),
  z.strictObject({ type: z.literal('markdown'), ...id, text: chars(12_000) }),
  richText,
  z.strictObject({
    type: z.literal('table'),
    ...id,
    rows: list(list(cell, 20), 100),
    column_settings: z.array(column.nullable()).max(20).optional(),
  }),
  z.strictObject({
    type: z.literal('data_table'),
    ...id,
    caption: filled,
    rows: list(list(z.discriminatedUnion('type', [...cells, actionCell]), 20), 201),
    page_size: z.int().min(1).max(100).optional(),
    row_header_column_index: z.int().min(0).optional(),
  }),
]);
