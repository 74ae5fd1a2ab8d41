import fc from 'fast-check';

/** The longest message that Slack delivers. */
export const MAX_CHARS = 40_000;

const MARKS = [
  ...' .,;:!?-—*_~`\'"“’()[]{}<>|\\/#&@%$=+^'.split(''),
  ...'\n¦\r\n¦\t¦\u00a0¦\u0000¦\u200b¦\u202e¦\ud83d¦\u0301¦😀¦。¦、¦注文'.split('¦'),
  ...'. ¦, ¦; ¦: ¦**¦```¦- ¦> ¦# ¦1. ¦• ¦| ¦\n\n¦\n- ¦\n  - ¦---\n'.split('¦'),
];
const SLACK = [
  '<@U1>',
  '<@',
  '<#C1|a>',
  '<!here>',
  '<http://a|',
  '&amp;',
  '&lt;',
  ':smile:',
  '![a](',
  '<!--',
];
const COMMANDS = [
  '--auto ',
  'repo:',
  'goal ',
  '{"prompt":',
  'add ',
  'remove ',
  'change ',
  'AC-001',
  'US-001: ',
];
const FIGURES = [
  '1',
  '0',
  '1,000',
  '1.',
  '1 ',
  '1e9',
  '5%',
  ' ms',
  '30 days ',
  'p95 < ',
  'two ',
  'from 1 to ',
];
const WORDS = [
  'a|A|aB|a |the |and |or |to |no |not |is |so that |because |but ',
  'given |when |then |As a user |I want to |must |returns |um, |maybe |fast ',
  'users |export orders|out of scope: |we use Redis|should we |constructor|__proto__',
].flatMap((row) => row.split('|'));
const HARDWARE = [
  '200 MHz ',
  'APB ',
  'AES ',
  'area ',
  'TBD ',
  '95% line',
  '**Clock target**: ',
  '## Scope\n',
];
const SECRETS = [
  'xoxb-',
  'sk-',
  'eyJ',
  'password=',
  'Bearer ',
  'https://',
  'a:b@',
  '-----BEGIN PRIVATE KEY-----',
];

/** Stands for a word that differs at each repeat, so that nothing can be dropped as said already. */
const FRESH = '\uE001';
const LISTS = [`${FRESH}, `, `${FRESH}. `, `\n- ${FRESH}`, `Export ${FRESH} within 5 days\n`, `${FRESH} `];

const FRAGMENTS = [...MARKS, ...SLACK, ...COMMANDS, ...FIGURES, ...WORDS, ...HARDWARE, ...SECRETS, ...LISTS];

/** `unit` over and over, between an opening that a pattern may match and an end on which it fails. */
export interface Pump {
  opening: string;
  unit: string;
  end: string;
}

function withFreshWords(text: string): string {
  let count = 0;
  const letter = (digit: string): string => 'bacedifogu'.charAt(Number(digit));
  return text.replaceAll(FRESH, () => `w${String(count++).replace(/\d/g, letter)}`);
}

export function pumped({ opening, unit, end }: Pump, chars: number): string {
  const text = withFreshWords(opening + unit.repeat(Math.ceil(chars / unit.length)));
  return text.slice(0, chars - end.length) + end;
}

const fragment = fc.constantFrom(...FRAGMENTS);
const joined = (minLength: number, maxLength: number) =>
  fc.array(fragment, { minLength, maxLength }).map((parts) => parts.join(''));

export const shortText = joined(0, 30).map(withFreshWords);

const alone = (unit: string): Pump => ({ opening: 'a ', unit, end: '§' });
export const SINGLE_PUMPS = FRAGMENTS.map(alone);
export const LIST_PUMPS = LISTS.map(alone);

export const mixedPump: fc.Arbitrary<Pump> = fc.record({
  opening: joined(0, 2),
  unit: joined(1, 3),
  end: fc.constantFrom('§', 'x', ' 1', '\n!', ''),
});

const MAX_BRIEF_CHARS = 200 * 1024;
const rows = Array.from({ length: 9000 }, (_, id) => ({ id, tags: ['a_b', '[x]'], url: `http://a.b/${id}` }));

/** Briefs of the greatest size, on which the Markdown parser is slowest. */
export const WORST_ATTACHMENTS = {
  'minified JSON': JSON.stringify(rows).slice(0, MAX_BRIEF_CHARS),
  bullets: '- a\n'.repeat(MAX_BRIEF_CHARS / 4),
};
