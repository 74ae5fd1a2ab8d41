/** Secrets whose format gives them away, whatever is said around them. */
import { REDACTED } from '../marks.js';

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{1,50}-----|$)/g;
/** Slack, OpenAI and Anthropic, Stripe, GitHub, GitLab, npm, Hugging Face, Linear, AWS, Google, SendGrid, and any JWT. */
const KNOWN_TOKEN =
  /(?<![\w-])(?:(?:xox[a-z]|xapp)-\d[\w-]{8,}|sk-(?=[a-z-]{0,200}[A-Z\d_])[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|(?:gh[pousr]|github_pat|npm|hf|whsec|lin_api)_(?=[a-z_]*[A-Z\d])\w{20,}|glpat-[\w-]{16,}|A[KS]IA[A-Z\d]{16}|AIza[\w-]{30,}|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/g;
/** What stands before a secret, and then the secret. */
const PREFIXED = [
  /(hooks\.slack\.com\/[a-z]{1,20}\/)[\w/]+/g,
  /(\b(?:Bearer|Basic) )(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16,}/g,
  // A setting in a file, a command or a URL that is given a literal.
  /((?:PASS(?:WORD|WD) ?= ?|SECRET ?= ?|password=)["']?)(?![A-Z_]+\b|[xX]+\b|password\b)\w[\w!#%*+@^-]{2,200}(?=["'&;]|[.,]?(?: |$))/gm,
  /((?:password|secret|token|api[_-]?key)["']?[:=] ?["']?)(?=[\w-]{0,200}\d)(?=[\w-]{0,200}[a-z])[\w-]{16,}/gi,
];
/** A user and a password, or a token in the user's place. `ssh://git@` is neither. */
const IN_URL = /(?<=:\/\/)(?:[^\s/"':@]{0,200}:([^\s/"']{1,2000})|[^\s/"':@]{16,2000})(?=@)/g;
/** Stands for a password in a URL: `password`, `<pw>`, `${PW}`, `$PW`, `***`, or a mark of ours. */
const PLACEHOLDER = /^(?:password$|[<{[]|\$[{(]|\$[A-Z_]+$|%[sA-Z]|[*•xX.…_-]+$)/;

export function withoutKnownShapes(text: string): string {
  const rest = text
    .replace(PRIVATE_KEY, REDACTED)
    .replace(IN_URL, (whole, password = '') => (PLACEHOLDER.test(password) ? whole : REDACTED))
    .replace(KNOWN_TOKEN, REDACTED);
  return PREFIXED.reduce((left, pattern) => left.replace(pattern, `$1${REDACTED}`), rest);
}
