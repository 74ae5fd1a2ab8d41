import { type Finder, finderOf, type Learnt, withoutSpans } from './finder.js';
import { withoutKnownShapes } from './shapes.js';
import weights from './weights.json' with { type: 'json' };

/** The weights are kept as one string until their first use, which spares an idle process several megabytes. */
let findSecrets: Finder | undefined;

/** Takes out keys, tokens and passwords: by their shape if it is a known one, and otherwise as `npm run train` learnt. */
export function redactSecrets(text: string): string {
  findSecrets ??= finderOf(JSON.parse(weights.learnt) as Learnt);
  const rest = withoutKnownShapes(text);
  return withoutSpans(rest, findSecrets(rest));
}
