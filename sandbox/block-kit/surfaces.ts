import type { AnyBlock } from '@slack/types';
import { z } from 'zod';
import { objectsIn } from '../json.js';
import type { Json, Message, View } from '../model.js';
import { BrokenRule, parseOrRefuse } from '../refused.js';
import { blockSchema } from './blocks.js';
import { chars, lengthOf, plainText } from './elements.js';

type Surface = 'message' | View['type'];

const MESSAGE_TEXT_CHARS = 4000;
/** Tables have their own allowance, and don't count towards the message's. */
const MESSAGE_BLOCK_CHARS = 13_000;
const CHARS_BY_TYPE: Record<string, number> = { table: 10_000, data_table: 20_000, markdown: 12_000 };
const CONTROL_TYPE = /^(button|overflow|checkboxes|radio_buttons|\w+_select|\w+_input)$/;

const blocksSchema = (max: number) => z.array(blockSchema).max(max, `must have at most ${max} blocks`);
const messageBlocksSchema = blocksSchema(50);

const viewFields = {
  blocks: blocksSchema(100),
  callback_id: chars(255, 0).default(''),
  private_metadata: chars(3000, 0).default(''),
  external_id: chars(255).optional(),
};
const viewSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('home'), ...viewFields }),
  z
    .strictObject({
      type: z.literal('modal'),
      ...viewFields,
      title: plainText(24),
      submit: plainText(24).optional(),
      close: plainText(24).optional(),
      clear_on_close: z.boolean().optional(),
      notify_on_close: z.boolean().optional(),
    })
    .refine((view) => view.submit ?? !view.blocks.some((block) => block.type === 'input'), {
      path: ['submit'],
      message: 'is required when there is an input block',
    }),
]);

const metadataSchema = z.strictObject({
  event_type: chars(255).regex(/^[\w-]+$/, 'must be letters, digits and underscores, with no dots'),
  event_payload: z.record(z.string(), z.unknown()),
});

/** Applies the rules that span blocks, and fills in missing ids as Slack does. */
function settle(blocks: Json[], surface: Surface): AnyBlock[] {
  const [root, code] =
    surface === 'message' ? ['blocks', 'invalid_blocks'] : ['view.blocks', 'invalid_arguments'];
  const blockIds = new Set<unknown>();
  const charsByType = new Map<string, number>();
  let messageChars = 0;

  for (const [index, block] of blocks.entries()) {
    const broken = (problem: string) => new BrokenRule(code, `${root}[${index}]${problem}`);
    const type = String(block.type);
    block.block_id ??= randomId();
    if (blockIds.has(block.block_id)) throw broken('.block_id: must be unique');
    blockIds.add(block.block_id);
    if (type === 'markdown' && surface !== 'message') throw broken(': markdown is for messages only');
    if (type === 'table' && charsByType.has(type)) throw broken(': only one table is allowed');

    const actionIds = new Set<unknown>();
    let blockChars = 0;
    for (const node of objectsIn(block)) {
      if (typeof node.text === 'string') blockChars += lengthOf(node.text);
      if (typeof node.type !== 'string' || !CONTROL_TYPE.test(node.type)) continue;
      if (node.type === 'file_input' && surface !== 'modal')
        throw broken('.element: file_input is for modals only');
      node.action_id ??= randomId();
      if (actionIds.has(node.action_id))
        throw broken(`: action_id ${JSON.stringify(node.action_id)} must be unique`);
      actionIds.add(node.action_id);
    }

    const typeChars = (charsByType.get(type) ?? 0) + blockChars;
    charsByType.set(type, typeChars);
    const allowed = CHARS_BY_TYPE[type] ?? Infinity;
    if (typeChars > allowed) throw broken(`: ${type} blocks must hold at most ${allowed} characters in all`);
    if (!type.endsWith('table')) messageChars += blockChars;
  }
  if (surface === 'message' && messageChars > MESSAGE_BLOCK_CHARS)
    throw new BrokenRule(
      'msg_blocks_too_long',
      `blocks: must hold at most ${MESSAGE_BLOCK_CHARS} characters in all`,
    );
  // The schema has checked each block's shape.
  return blocks as unknown as AnyBlock[];
}

function randomId(): string {
  return Math.random().toString(36).slice(2, 9);
}

export function checkBlocks(blocks: unknown): AnyBlock[] {
  return settle(parseOrRefuse(messageBlocksSchema, blocks, 'invalid_blocks', 'blocks'), 'message');
}

export type Content = Pick<Message, 'text' | 'blocks' | 'metadata'>;

/** The content of a message, however it is sent. */
export function checkContent(args: Json): Content {
  const text = parseOrRefuse(z.string().nullish(), args.text, 'invalid_arguments', 'text') ?? '';
  if (lengthOf(text) > MESSAGE_TEXT_CHARS)
    throw new BrokenRule('msg_too_long', `text: must be at most ${MESSAGE_TEXT_CHARS} characters`);
  const blocks = args.blocks === undefined ? [] : checkBlocks(args.blocks);
  if (!text && blocks.length === 0)
    throw new BrokenRule('no_text', 'text: is required when there are no blocks');
  const content: Content = blocks.length > 0 ? { text, blocks } : { text };
  if (args.metadata !== undefined)
    content.metadata = parseOrRefuse(metadataSchema, args.metadata, 'invalid_metadata_format', 'metadata');
  return content;
}

export type ViewContent = Omit<View, 'id' | 'hash' | 'root_view_id' | 'previous_view_id' | 'errors'>;

export function checkView(value: unknown, type?: View['type']): ViewContent {
  const view = parseOrRefuse(viewSchema, value, 'invalid_arguments', 'view');
  if (type && view.type !== type) throw new BrokenRule('invalid_arguments', `view.type: must be ${type}`);
  return { ...view, blocks: settle(view.blocks, view.type) };
}
