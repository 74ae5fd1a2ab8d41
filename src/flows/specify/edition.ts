import type { Edition } from '../../../schemas/edition.js';
import type { Remark } from '../../../schemas/interview.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { sortMessage } from '../../interview/plain/sorting.js';
import { warningsOf } from '../../specification/gate.js';
import { nameOf } from '../../specification/statements.js';
import { dayOf, excerpt } from '../../text/phrases.js';
import { slugOf } from '../../text/slug.js';
import type { Context } from './context.js';
import { looseEnds, unfiledWarning } from './loose-ends.js';
import { permalinkOf, unfiledIn } from './unused.js';

export const ID_SUFFIX_CHARS = 8;
const MAX_UNFILED_CHARS = 160;

export function sessionIdOf({ turn, data }: Context): string {
  return (data.sessionId ??= `${slugOf(nameOf(data.spec))}-${turn.info.id.slice(0, ID_SUFFIX_CHARS)}`);
}

/** What a colleague had just said, if the message reads as a correction and the spec still quotes those words. */
function retortedTo(
  { spec, remarks }: SpecData,
  { id, by, text }: Remark,
): { after?: { by: string; text: string } } {
  const last = remarks.findLast((each) => each.id < id && each.state !== 'chatter');
  if (!last || last.by.id === by.id || sortMessage(text).kind !== 'correct') return {};
  const quotes = spec.statements.flatMap(({ evidence }) =>
    evidence.filter(({ source }) => source === last.id),
  );
  const words = [...new Set(quotes.map((each) => each.text))].join(' · ');
  return words ? { after: { by: last.by.name, text: excerpt(words, MAX_UNFILED_CHARS) } } : {};
}

/** The spec as it stands, in the name of whoever confirmed it last. A draft has been past no gate, so it lists all that is unfiled. */
export function editionOf({ turn, data }: Context, { isDraft = false } = {}): Edition {
  const { spec, repo, confirmed, passed, signOff, handedOff, coldRead } = data;
  // Only those that were let pass, so that talk under a sign-off adds nothing to what was approved.
  const unfiled = unfiledIn(data)
    .filter((remark) => isDraft || passed.includes(unfiledWarning(remark)))
    .map((remark) => ({
      by: remark.by.name,
      text: excerpt(remark.text, MAX_UNFILED_CHARS),
      link: permalinkOf(data, remark.ts),
      ...retortedTo(data, remark),
    }));
  return {
    spec,
    date: dayOf(turn.atMs),
    confirmedBy: confirmed.at(-1)?.by ?? null,
    approvals: signOff?.approvals ?? [],
    amendments: handedOff?.edition.amendments ?? [],
    // The documents give a disagreement as an open question, and unused messages in a list of their own.
    warnings: [...warningsOf(spec, coldRead), ...looseEnds(data)].flatMap(({ code, message }) =>
      code !== 'not_agreed' && code !== 'unused' && passed.includes(message) ? [message] : [],
    ),
    ...(unfiled.length > 0 && { unfiled }),
    repo,
    code: data.code,
  };
}
