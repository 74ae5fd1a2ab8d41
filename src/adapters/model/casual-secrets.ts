/** Finds a secret that has no label of its own, by its shape together with a credential word nearby. */
import { REDACTED } from '../../text/marks.js';
import { KEY, PASSWORD, TERM } from './secret-words.js';

const BEFORE_CHARS = 70;
const AFTER_CHARS = 30;

const CREDENTIAL = new RegExp(
  String.raw`(?<![a-z])(?:${PASSWORD}|${KEY}|pass|secrets?|tokens?|auth|(?:logs?|signs?)[ -]?(?:in|on))(?![a-z])`,
  'i',
);
/** What leads straight up to a password: "passcode", "the password on the till is still", "login is finance /". */
const ANNOUNCED = new RegExp(
  String.raw`(?<![a-z])(?:(?:${PASSWORD})(?:[^.,\n]{0,30}(?::| is| are| was)(?: still| now)?| to)?|(?:${PASSWORD}|login)[^.,\n]{0,30} /) ["'\x60]?$`,
  'i',
);
/** What says that a random-looking value only names something. */
const NAMED =
  /(?<![a-z])(?:commit|sha\d{0,3}|md5|hash|checksum|digest|fingerprint|revision|build|id|trace|request|in|since)(?: is| was)?[\s:=`"']{1,3}$/i;

/** Links and Slack's mentions are matched only to be passed over. */
const VALUE =
  /[a-z]{2,20}:\/\/\S+|<[@#!][^\s>]{1,80}|([^\s"'`“”‘’,;:=()<>[\]{}|]+={0,2}(?![^\s"'`,;).])|[^\s"'`“”‘’,;:=()<>[\]{}|]+)/gi;
const HARMLESS = [
  /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i, // A UUID
  /^[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}$|@[v^~]?\d+\.[\dx]/i, // An address, or a package's version
  /^[#@$~./]|\\|\.[a-z]{1,5}$|^\w+(?:\.[a-z][\w$]+){2}/i, // A channel, a variable, a path, or a name in code
  /^[a-z_./-]+[#!]\d+$/, // An issue
  /^[^a-z]*$/, // A ticket, a part number, a date or a constant
];

/** How often one kind of character follows another. A capital that opens a word doesn't count. */
function restlessness(value: string): number {
  return (value.match(/[A-Z]?[a-z]{2,}|[a-z]|[A-Z]+|\d+/g)?.length ?? 0) / value.length;
}

function isRandom(value: string): boolean {
  if (!/\d/.test(value) || !/[a-z]/i.test(value)) return false;
  if (/^[\da-f]+$/i.test(value)) return value.length >= 20;
  const isOfOneCase = !/[A-Z]/.test(value) || !/[a-z]/.test(value);
  if (isOfOneCase) return /^[a-z\d]{20,}$/i.test(value) && restlessness(value) > 0.25;
  return /^[\w+/=~.-]{10,}$/.test(value) && restlessness(value) >= (value.length < 20 ? 0.55 : 0.38);
}

const isHarmless = (value: string): boolean => HARMLESS.some((shape) => shape.test(value));

function isSecret(value: string, before: string, after: string): boolean {
  if (value.length < 7 || !(CREDENTIAL.test(before) || CREDENTIAL.test(after))) return false;
  if (isRandom(value) && (/^[a-z\d]+$/i.test(value) || !isHarmless(value))) return !NAMED.test(before);
  if (isHarmless(value) || value.includes('/') || !/\d/.test(value) || !/[a-z]{2}/i.test(value)) return false;
  if (/[!#$%&*@^]./.test(value)) return !/^[\d.]+%/.test(value);
  // "Windows11!" may only end a sentence, so a word with a number must stand where a password would.
  if (/^[a-z][a-z_]{3,}\d{2,}!?$/i.test(value))
    return ANNOUNCED.test(before) || (value.endsWith('!') && before.endsWith(' / '));
  return /^(?:[a-z]+\d+[a-z]\w*!|[a-z]{3,12}\d+[a-z]{3,12}\d*)$/i.test(value) && !TERM.test(value);
}

export function withoutCasualSecrets(text: string): string {
  if (!CREDENTIAL.test(text)) return text;
  return text.replace(VALUE, (whole, word: string | undefined, at: number) => {
    if (word === undefined || word.length > 500) return whole;
    const value = word.replace(/^[*_]+|[*_.?]+$/g, '');
    // In "viewer/Graf@na991", the first half is the user.
    const pair = /^[a-z_]+\/(?=[^/]*[!#$%&*@^][^/]*$)/.exec(value)?.[0] ?? '';
    const secret = /#\d+$/.test(value) ? value : value.slice(pair.length);
    const end = at + word.length;
    const [before, after] = [
      text.slice(Math.max(0, at - BEFORE_CHARS), at),
      text.slice(end, end + AFTER_CHARS),
    ];
    return isSecret(secret, before, after) ? word.replace(secret, REDACTED) : word;
  });
}
