import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { configSchema } from '../../schemas/config.js';
import { parseCommand } from '../../src/text/command.js';
import { SUBCOMMANDS } from '../../src/app/commands/registry.js';
import { isGreeting } from '../../src/app/commands/greeting.js';
import { readSpecInput, toSpecRequest } from '../../src/app/commands/spec-input.js';
import { escapeText } from '../../src/adapters/slack/markup.js';
import { asTyped } from '../../src/adapters/slack/incoming-text.js';

function parse(text: string) {
  const { subcommand, argument, flags } = parseCommand(text, SUBCOMMANDS);
  return { name: subcommand?.name, argument, ...flags };
}

describe('a command', () => {
  test.each([
    ['saved carts', { argument: 'saved carts' }],
    ['SPEC saved carts', { name: 'spec', argument: 'saved carts' }],
    ['special offers', { argument: 'special offers' }],
    ['repo:shop --auto saved carts', { argument: 'saved carts', repo: 'shop', auto: true }],
    [
      '--auto spec repo:“shop” saved carts',
      { name: 'spec', argument: 'saved carts', repo: 'shop', auto: true },
    ],
    ['add an --auto flag', { argument: 'add an --auto flag' }],
    ['saved carts repo:shop --auto', { argument: 'saved carts repo:shop --auto' }],
    ['"a b" --auto', { argument: 'a b', auto: true }],
    ['“a b” —auto', { argument: 'a b', auto: true }],
    ['‘a shopper’s cart’ –auto repo:shop', { argument: 'a shopper’s cart', auto: true, repo: 'shop' }],
    ['"a" or "b" --auto', { argument: '"a" or "b" --auto' }],
    ['"status page"', { argument: 'status page' }],
    ['repo: tidy old branches', { argument: 'repo: tidy old branches' }],
    ['Repo shop --auto', { name: 'repo', argument: 'shop', auto: true }],
    ['spec\nline one\nline two', { name: 'spec', argument: 'line one\nline two' }],
  ])('%j', (text, expected) => {
    expect(parse(text)).toEqual({ auto: false, ...expected });
  });
});

describe('the JSON input', () => {
  const { interview } = configSchema.parse({});
  const request = (text: string, limits = interview) => toSpecRequest(readSpecInput(text), false, limits);

  test('plain text gets the defaults, even when it starts with a brace', () => {
    expect(request('{name} in emails')).toEqual({
      prompt: '{name} in emails',
      config: {
        auto_mode: false,
        max_dialogue_turns: 20,
        dialogue_warning_at: 15,
        retries: { same_agent: 2, fresh_agent: 1 },
      },
    });
  });

  test.each([
    '{"prompt": "carts", "config": {"max_dialogue_turns": 8, "retries": {"same_agent": 0}}}',
    '{“prompt”: “carts”, “config”: {“max_dialogue_turns”: “8”, “retries”: {“same_agent”: 0}}}',
    '```\n{"prompt": "carts", "project_root": null, "config": {"max_dialogue_turns": 8, "retries": {"same_agent": 0}}}\n```',
  ])('reads %j', (text) => {
    expect(request(text)).toMatchObject({
      prompt: 'carts',
      config: { max_dialogue_turns: 8, retries: { same_agent: 0, fresh_agent: 1 } },
    });
  });

  test.each([
    ['{"prompt": "carts"', /line 1/],
    ['{}', /prompt is missing/],
    ['{"prompt": " "}', /prompt/],
    ['{"prompt": "carts", "config": {"max_turns": 3}}', /max_turns/],
    ['{"prompt": "carts", "config": {"max_dialogue_turns": 0}}', /config\.max_dialogue_turns/],
    ['{"prompt": "carts", "config": {"max_dialogue_turns": 101}}', /most allowed here is 100/],
    ['{"prompt": "carts", "config": {"retries": {"fresh_agent": 6}}}', /retries\.fresh_agent is 6/],
  ])('refuses %j', (text, reason) => {
    expect(() => request(text)).toThrow(reason);
  });

  test('the operator can forbid auto mode', () => {
    const text = '{"prompt": "carts", "config": {"auto_mode": true}}';
    expect(request(text).config.auto_mode).toBe(true);
    expect(() => request(text, { ...interview, allowAuto: false })).toThrow(/turned off/);
  });
});

describe('incoming text', () => {
  const decode = (raw: string) => asTyped(raw, new Map([['UBEN', 'Ben']]), 'UBOT');

  test.each([
    ['p95 &lt; 200ms &amp; no errors', 'p95 < 200ms & no errors'],
    ['&amp;lt;b&amp;gt; and &lt;@UBEN&gt;', '&lt;b&gt; and <@UBEN>'],
    ['see <https://example.com/?a=1&amp;b=2|the plan>', 'see the plan (https://example.com/?a=1&b=2)'],
    ['<https://example.com/a> and <http://example.com|example.com>', 'https://example.com/a and example.com'],
    ['<mailto:a@example.com|a@example.com>', 'a@example.com'],
    ['<@UBEN> in <#C1|general>, <!here>, <!subteam^S1|@design>', '@Ben in #general, @here, @design'],
    ['<@UBOT>: skip', 'skip'],
    ['skip <@UBOT|discover>.', 'skip.'],
  ])('%j', (raw, typed) => {
    expect(decode(raw)).toBe(typed);
  });

  test('whatever is typed comes back as typed', () => {
    const typed = fc.string({
      unit: fc.constantFrom('&', '<', '>', '|', '@', 'amp;', 'lt;', 'UBOT', ' ', 'é'),
    });
    fc.assert(
      fc.property(typed, (text) => decode(escapeText(text)) === text.trim()),
      { seed: 1 },
    );
  });
});

test('greetings are told from ideas', () => {
  expect(
    ['Hi there!', 'good morning :wave:', '👋', 'What can you do?'].filter((text) => !isGreeting(text)),
  ).toEqual([]);
  expect(['hello world page', 'dark mode', '保存购物车'].filter(isGreeting)).toEqual([]);
});
