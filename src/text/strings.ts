/** `key` is the name of the field that holds the string, or of the list that it is in. */
export type Rewrite = (text: string, key: string) => string;

/** Rewrites every string inside JSON-like data, in place. True if any changed. */
export function rewriteStrings(data: unknown, rewrite: Rewrite, listKey = ''): boolean {
  if (typeof data !== 'object' || data === null) return false;
  let isChanged = false;
  for (const [field, value] of Object.entries(data)) {
    const key = Array.isArray(data) ? listKey : field;
    if (typeof value === 'string') {
      const now = rewrite(value, key);
      if (now !== value) isChanged = Reflect.set(data, field, now);
    } else if (rewriteStrings(value, rewrite, key)) isChanged = true;
  }
  return isChanged;
}
