import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { nameToEmoji } from 'gemoji';

// This module runs from dist/ when installed, and from its source under vitest or tsx.
const PACKAGE_ROOT = new URL(import.meta.url.endsWith('.ts') ? '../../' : '../../../', import.meta.url);
const STATIC = new URL('sandbox/page/static/', PACKAGE_ROOT);
const CLIENT = new URL('dist/sandbox/page/client/', PACKAGE_ROOT);

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** Slack's names where they differ from GitHub's. */
const SLACK_NAMES = {
  large_green_circle: '🟢',
  large_yellow_circle: '🟡',
  large_orange_circle: '🟠',
  large_green_square: '🟩',
  large_yellow_square: '🟨',
  large_red_square: '🟥',
  first_place_medal: '🥇',
  second_place_medal: '🥈',
  third_place_medal: '🥉',
  robot_face: '🤖',
  thinking_face: '🤔',
  ballot_box_with_ballot: '🗳️',
  double_vertical_bar: '⏸️',
  black_right_pointing_double_triangle_with_vertical_bar: '⏭️',
};

export const EMOJI: Record<string, string> = { ...nameToEmoji, ...SLACK_NAMES };

/** A script, style sheet, icon or the page itself, by its bare file name. */
export async function readAsset(name: string): Promise<{ type: string; content: Buffer } | undefined> {
  const type = TYPES[extname(name)];
  if (!type || !/^[a-z-]+\.[a-z]+$/.test(name)) return undefined;
  const content = await readFile(new URL(name, name.endsWith('.js') ? CLIENT : STATIC)).catch(
    () => undefined,
  );
  return content && { type, content };
}
