/** What the classifier sees of a message. Training and classifying share this, so `npm run train` follows any change. */

/** How a message starts says what it is, and a bound keeps a pasted document as quick as a line. */
const OPENING = 400;

/** A word, a number, or one other sign. Scripts without spaces come out as long words, which the character grams cover. */
const TOKEN = /[\p{L}\p{M}]+|\p{N}+|\S/gu;

function tokensOf(text: string): string[] {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/<@[^>]*>|(?<!\S)@\p{L}+/gu, '@')
    .replace(/['’]/g, '')
    .replace(/\p{Nd}+/gu, (digits) => (digits.length > 1 ? '00' : '0'));
  return plain.match(TOKEN) ?? [];
}

function wordGrams(tokens: string[]): string[] {
  const bounded = ['<s>', ...tokens, '</s>'];
  return [...tokens, ...bounded.slice(1).map((token, at) => `${bounded[at]} ${token}`)];
}

/** Plain loops, as a sentence has hundreds of these and every answer is classified. */
function characterGrams(tokens: string[]): string[] {
  const grams: string[] = [];
  for (const token of tokens) {
    const signs = Array.from(` ${token} `);
    for (let size = 2; size <= 4; size += 1) {
      for (let from = 0; from + size <= signs.length; from += 1) {
        let gram = 'c';
        for (let at = from; at < from + size; at += 1) gram += signs[at];
        grams.push(gram);
      }
    }
  }
  return grams;
}

function shapeOf(text: string, tokens: string[]): string[] {
  return [
    `length ${Math.round(Math.log2(text.length + 1) * 1.5)}`,
    `lines ${Math.min(text.split('\n').length, 3)}`,
    `ascii ${!/(?![a-z])\p{L}/u.test(tokens.join(''))}`,
    `first ${tokens[0]}`,
    `last ${tokens.at(-1)}`,
  ];
}

/** The message's features, in groups that each get a fixed share of the weight, however many members they have. */
export function featuresOf(text: string): { share: number; names: string[] }[] {
  const opening = text.trim().slice(0, OPENING);
  const tokens = tokensOf(opening);
  return [
    { share: 1, names: wordGrams(tokens).map((gram) => `w${gram}`) },
    { share: 1, names: characterGrams(tokens) },
    { share: 0.5, names: shapeOf(opening, tokens).map((shape) => `s${shape}`) },
  ];
}
