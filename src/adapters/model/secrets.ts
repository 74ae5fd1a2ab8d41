import { REDACTED } from '../../text/marks.js';
import { withoutAnnouncedSecrets } from './announced-secrets.js';
import { withoutCasualSecrets } from './casual-secrets.js';
import { EXPRESSION, PLACEHOLDER, TERM } from './secret-words.js';

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{1,50}-----|$)/g;
/** Slack, OpenAI and Anthropic, Stripe, GitHub, GitLab, npm, Hugging Face, Linear, AWS, Google, SendGrid, and any JWT. */
const KNOWN_TOKEN =
  /(?<![\w-])(?:(?:xox[a-z]|xapp)-\d[\w-]{8,}|sk-(?=[a-z-]{0,200}[A-Z\d_])[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|(?:gh[pousr]|github_pat|npm|hf|whsec|lin_api)_(?=[a-z_]*[A-Z\d])\w{20,}|glpat-[\w-]{16,}|A[KS]IA[A-Z\d]{16}|AIza[\w-]{30,}|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/g;
/** What stands before a secret, and then the secret. */
const PREFIXED = [
  /(hooks\.slack\.com\/[a-z]{1,20}\/)[\w/]+/g,
  /(\b(?:Bearer|Basic) )(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16,}/g,
];
/** A user and a password, or a token in the user's place. `ssh://git@` is neither. */
const IN_URL = /(?<=:\/\/)(?:[^\s/"':@]{0,200}:([^\s/"']{1,2000})|[^\s/"':@]{16,2000})(?=@)/g;
/** A label, a sign, and a value in quotes or without. A closing mark belongs to the sentence. */
const LABELLED =
  /(pass(?:word|wd|phrase)|(?<![a-z])pwd|_pass|secret|token|(?:api|access|account|secret|private)[ -]?key|_key)(["'`*]{0,2}(?: ?[:=]| is )[ *]{0,3})(["'`“‘]?)(?:(?<=["'`“‘])([^"'`”’\n]{1,200})(?=["'`”’])|([^\s"'`]{0,2000}[^\s"'`.,;:)?*]))/gi;

const KEYWORD = /^(?:true|false|null|none|nil|undefined|required|optional|string|password|secret|token)$/i;

/** "password=swordfish" gives one away. In a sentence, a value must also look like no word: "Password: required" doesn't. */
function isSecret(label: string, sign: string, value: string, isQuoted: boolean): boolean {
  if ([PLACEHOLDER, EXPRESSION, KEYWORD].some((pattern) => pattern.test(value))) return false;
  const isPassword = /pass|pwd|secret/i.test(label);
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value) && !TERM.test(value);
  const isAssigned = sign.includes('=') && (isQuoted || !sign.includes(' ') || label === label.toUpperCase());
  if (isPassword) return isAssigned || /^["']/.test(sign) ? value.length >= 3 : isMixed && value.length >= 6;
  if (label.toLowerCase() === '_key') return isMixed && value.length >= 12;
  return isMixed ? value.length >= 8 : isAssigned && /^[a-z\d+/=]{12,}$/i.test(value);
}

function withoutLabelled(text: string): string {
  return text.replace(
    LABELLED,
    (_, label: string, sign: string, quote: string, quoted?: string, bare = '') => {
      const value = quoted ?? bare;
      // A harmless value may hold another label, as in a query string.
      return (
        label +
        sign +
        quote +
        (isSecret(label, sign, value, quoted !== undefined) ? REDACTED : withoutLabelled(value))
      );
    },
  );
}

/** Takes out what looks like a key, a token or a password. One with no known shape and no credential word nearby gets through. */
export function redactSecrets(text: string): string {
  const shapeless = text
    .replace(PRIVATE_KEY, REDACTED)
    .replace(IN_URL, (whole, password = '') =>
      PLACEHOLDER.test(password) || KEYWORD.test(password) ? whole : REDACTED,
    )
    .replace(KNOWN_TOKEN, REDACTED);
  const rest = PREFIXED.reduce((left, pattern) => left.replace(pattern, `$1${REDACTED}`), shapeless);
  return withoutCasualSecrets(withoutAnnouncedSecrets(withoutLabelled(rest)));
}
