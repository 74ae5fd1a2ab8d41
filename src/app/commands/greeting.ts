const OPENERS = new Set(
  `hi hello hey heya hiya howdy yo hola bonjour salut hallo ciao good morning afternoon evening there all bot discover
  thanks thank you thx cheers ok okay great cool yes no test ping`.split(/\s+/),
);
const QUESTIONS = new Set([
  'what can you do',
  'what do you do',
  'who are you',
  'how does this work',
  'how are you',
]);
const EMOJI_CODE = /:[\w+-]{1,60}:/g;

/** A greeting, thanks, or only emoji. It gets the help, since nobody wants a spec for "hello". */
export function isGreeting(text: string): boolean {
  const words: string[] =
    text
      .toLowerCase()
      .replace(EMOJI_CODE, ' ')
      .match(/\p{L}+/gu) ?? [];
  return words.every((word) => OPENERS.has(word)) || QUESTIONS.has(words.join(' '));
}
