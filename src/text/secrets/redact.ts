import { type Finder, finderOf, withoutSpans } from './finder.js';
import { withoutKnownShapes } from './shapes.js';
import learnt from './weights.json' with { type: 'json' };

/** The weights are unpacked on first use. */
let findSecrets: Finder | undefined;

/** Takes out keys, tokens and passwords: by their shape if it is a known one, and otherwise as `npm run train` learnt. */
export function redactSecrets(text: string): string {
  findSecrets ??= finderOf(learnt);
  const rest = withoutKnownShapes(text);
  return withoutSpans(rest, findSecrets(rest));
}
