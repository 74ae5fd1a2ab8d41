/** Finds a secret by its place: straight after a credential's label, whatever isn't an ordinary word goes. */
import { REDACTED } from '../../text/marks.js';
import { EXPRESSION, KEY, PASSWORD, PLACEHOLDER, TERM } from './secret-words.js';

const MIN_CHARS = 6;
const MIN_KEY_CHARS = 8;
const REACH_CHARS = 600;

const LABEL = new RegExp(
  String.raw`(?<![a-z])(?:(?<account>creds?|credentials?|(?:log|sign)[ -]?(?:in|on)s?)|(?<password>${PASSWORD})|(?<verb>pass|pin)|${KEY}|secrets?|tokens?)(?![\w-])`,
  'gi',
);
/** What it opens: "for the staging box", "(rotate it later)". */
const PURPOSE = String.raw`(?: (?:for|on|to|of|at|in|from) (?:[^.,;:\n]|\.\w){1,50}?| \([^)\n]{1,40}\))??`;
const SIGN = String.raw`\s{0,3}(?:[-=]>|:(?!//)|[=→]| [-–—] )`;
const VERB = String.raw`(?:['’]s| (?:is|are|was|were|to|(?:will|should|would) be))(?: (?:still|now|just|set to|changed to|reset to))?:? `;
const LINK = new RegExp(
  String.raw`^[*_"'\x60]{0,2}(?:${PURPOSE}(?<sign>${SIGN}|${VERB})| (?:with |as )?)[*\s]{0,4}(?:\x60{3}\s?)?`,
  'i',
);
/** A user, and then a password. */
const PAIR = /^(?<user>[^\s/:|,]{1,80})(?<mark> ?[/|] ?|:|, | (?:and|[+&-]) )(?<value>\S+)/;
const WRAPPING = /^[*_"'`“‘(]+|[*_"'`”’)\]}.,;:?]+$/g;

/** In small letters, in capitals or with one capital, perhaps joined to others: "read-only", "SSO/SAML". */
const WORD = String.raw`(?:\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{Lu}{2,}s?|\p{Lu})`;
const WORDS = new RegExp(String.raw`^[#@]?${WORD}(?:[-–—/'’.,、。，]${WORD}){0,20}[!…。]*$`, 'u');
/** Prose joins short words, as in "end-to-end". */
const JOINED_PHRASE = /^[a-z]{4,}(?:-[a-z]{4,}){2,}$/i;
/** These say where a value is kept, or whose it is. */
const POINTERS = [
  PLACEHOLDER,
  EXPRESSION,
  /^(?:~|\.{0,2})\/[\w.-]+\/|^[A-Z]:\\|^[a-z]+:\/\//, // A path or a link
  /^[a-z\d_.+-]+@(?:[a-z\d-]+\.)+[a-z]{2,}$/, // An address
  /^[A-Z]{2,3}-\d{3}$/, // A statement in a spec
  /^[A-Z]+(?:_[A-Z]+)+$|^[a-z_]*(?:[pP]assword|[sS]ecret|[tT]oken|Key|_key)[a-zA-Z_]*$/, // A variable
];

function isOdd(value: string): boolean {
  if (
    value.includes(REDACTED.slice(0, -1)) ||
    TERM.test(value) ||
    POINTERS.some((shape) => shape.test(value))
  )
    return false;
  return JOINED_PHRASE.test(value) || (/[\p{L}\d]/u.test(value) && !WORDS.test(value));
}

const bare = (word: string): string => word.replace(WRAPPING, '');
const isPassword = (value: string): boolean =>
  /^\d{4,}$/.test(value) || (value.length >= MIN_CHARS && isOdd(value));
/** "Key", "token" and "login" have everyday senses, so their value must hold letters and digits, and be no id. */
const isKey = (value: string): boolean =>
  value.length >= MIN_KEY_CHARS &&
  /\d/.test(value) &&
  /[a-z]{2}/i.test(value) &&
  !/^[\da-f]{8}(?:-[\da-f]{4}){3}-/i.test(value) &&
  isOdd(value);

/** The secret in `rest`, which follows a label, and where it starts. */
function secretIn(rest: string, label: RegExpExecArray): { at: number; value: string } | undefined {
  const link = LINK.exec(rest);
  if (!link) return undefined;
  const { account, password, verb } = label.groups ?? {};
  const isSigned = link.groups?.sign !== undefined;
  const words = rest.slice(link[0].length);
  const found = (value: string, from = 0) => ({ at: link[0].length + words.indexOf(value, from), value });

  // In JSON with no spaces, only its closing quote ends a value.
  const first = bare(/^"[^\s"]*"|^\S*/.exec(words)?.[0] ?? '');
  if (password && (isSigned || link[0] === ' ') && isPassword(first)) return found(first);
  // In "must pass WCAG2.1" and "pin 2024's report", the label is a verb.
  if (verb && isSigned && isPassword(first)) return found(first);
  const { user = '', mark = '', value = '' } = PAIR.exec(words)?.groups ?? {};
  const isPair = mark.includes('/') ? Boolean(account ?? password ?? verb) : Boolean(account) && isSigned;
  if (isPair && !PLACEHOLDER.test(user) && !value.startsWith('/')) {
    if (value.includes(REDACTED)) return undefined;
    if (isPassword(bare(value))) return found(bare(value), user.length);
  }
  return isSigned && isKey(first) ? found(first) : undefined;
}

export function withoutAnnouncedSecrets(text: string): string {
  let [kept, from] = ['', 0];
  for (const label of text.matchAll(LABEL)) {
    const end = label.index + label[0].length;
    const secret = label.index < from ? undefined : secretIn(text.slice(end, end + REACH_CHARS), label);
    if (!secret) continue;
    kept += text.slice(from, end + secret.at) + REDACTED;
    from = end + secret.at + secret.value.length;
  }
  return kept + text.slice(from);
}
