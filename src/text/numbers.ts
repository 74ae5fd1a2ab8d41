const SMALL =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const COUNTS = new Map([
  ...SMALL.map((word, value) => [word, value] as const),
  ...TENS.map((word, index) => [word, 20 + 10 * index] as const),
]);
const SCALES = new Map(
  Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 }),
);
/** Words that state a figure alone, and never join their neighbours. */
const LONE = new Map(
  Object.entries({
    half: 0.5,
    halve: 0.5,
    twice: 2,
    thrice: 3,
    tenfold: 10,
    dozens: 12,
    hundreds: 100,
    thousands: 1e3,
    millions: 1e6,
    billions: 1e9,
  }),
);
/** A lone "one" is mostly a pronoun ("no one", "the old one"). It is a figure before these. */
const UNIT =
  /^(?:%|percent|millisecond|ms|second|minute|hour|day|week|month|quarter|year|sprint|[kmgt]b|[a-z]{4}byte|dollar|euro|pound|cent|click|tap|step|attempt|retry|request|business|working)$/;
const TOKEN = /\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:k(?![a-z]))?|(?<![\p{L}\d.])\.\d+|\p{L}+|[^\s-]/gu;
const CURRENCY = /\p{Sc}/u;
const DIGIT = /\p{Nd}/u;

/** Unicode keeps each script's digits together, from zero to nine. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero -= 1;
  return String((code - zero) % 10);
}

function tokensOf(text: string): string[] {
  const ascii = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Cf}/gu, '')
    .replace(/\p{Nd}/gu, asciiDigit);
  return ascii.replaceAll('٫', '.').replaceAll('٬', ',').match(TOKEN) ?? [];
}

function digitsValue(token: string): number | undefined {
  if (!/^\.?\d/.test(token)) return undefined;
  return Number.parseFloat(token.replaceAll(',', '')) * (token.endsWith('k') ? 1000 : 1);
}

/** Reads the longest number that starts at `start`, such as "2.5 million" or "three hundred and twenty-one". */
function readNumber(tokens: string[], start: number): { value: number; end: number } | undefined {
  const digits = digitsValue(tokens[start] ?? '');
  let total = 0;
  let group = digits ?? 0;
  /** A count joins the number only if it is below this. */
  let room = digits === undefined ? Infinity : 0;
  let lastScale = 0;
  let end = digits === undefined ? start : start + 1;
  for (; end < tokens.length; end += 1) {
    const word = tokens[end] ?? '';
    const [count, scale] = [COUNTS.get(word), SCALES.get(word)];
    if (count !== undefined && count < room) {
      group += count;
      room = count >= 20 ? 10 : 0;
    } else if (scale !== undefined && scale !== lastScale) {
      group = (group || 1) * scale;
      if (scale >= 1000) [total, group] = [total + group, 0];
      [room, lastScale] = [scale < 100 ? 0 : 100, scale];
    } else if (!(word === 'and' && room === 100 && COUNTS.has(tokens[end + 1] ?? ''))) break;
  }
  return end > start ? { value: total + group, end } : undefined;
}

/**
 * Every number in digits of any script or in English words, in plain digits. Its `unit` is the currency sign before it,
 * or else whatever follows it. `loose` counts every "one".
 */
export function quantitiesIn(text: string, { loose = false } = {}): { value: string; unit: string }[] {
  const tokens = tokensOf(text);
  const figures = [];
  for (let at = 0; at < tokens.length;) {
    const word = tokens[at] ?? '';
    const { value, end } = readNumber(tokens, at) ?? { value: LONE.get(word), end: at + 1 };
    const [before = '', after = ''] = [tokens[at - 1], tokens[end]];
    const isPronoun = word === 'one' && end === at + 1 && !loose && !UNIT.test(after);
    if (value !== undefined && !isPronoun)
      figures.push({
        value: String(Number(value.toPrecision(15))),
        unit: CURRENCY.test(before) ? before : after,
      });
    at = end;
  }
  return figures;
}

export const numbersIn = (text: string, options?: { loose?: boolean }): string[] =>
  quantitiesIn(text, options).map(({ value }) => value);
