/** What labels a secret, and what may follow such a label without being one. */

export const PASSWORD = String.raw`pass(?:words?|wort|wd|phrase|code)|pwd?|p/w|creds?|credentials?|mot de passe|contraseña`;
/** A key of these kinds opens nothing. */
export const KEY = String.raw`(?<!(?:primary|foreign|sort|cache|partition|idempotency|public|unique) )(?:api)?keys?`;

/** Stands for a value: `<password>`, `${TOKEN}`, `$TOKEN`, `***`, `xxx`, `…`, or a mark of ours. */
export const PLACEHOLDER = /^(?:[<{[]|\$[{(]|\$[A-Z_]+$|%[sA-Z]|[*•xX.…_-]+$)/;
/** Code or a link that leads to a value. */
export const EXPRESSION = /^(?:[=>]|https?:\/\/|[a-z_]+(?:\.[a-z_]+)+(?:$|[([,])|[a-z_]+[([])/i;
/** A quantity, or the name of an algorithm or a standard: `15-minute`, `32bytes`, `AES-256-GCM`, `argon2id`. */
export const TERM =
  /^(?:[>≥≤~]?\d{1,3}(?:[-–+]\d{0,3})?(?:bits?|bytes?|chars?|[a-z]{0,3})(?:-[a-z]{2,12}){0,3}|\d{4}-?bits?|(?:aes|sha|md|rsa?|hs|es|ed|x|base|utf|oauth|argon|pbkdf|hmac-sha|uuid|rfc|fido|pkcs|iso|auth)[-#]?v?\d{1,5}[a-z]{0,3}(?:[-/][a-z]{2,12}){0,2})$/i;
