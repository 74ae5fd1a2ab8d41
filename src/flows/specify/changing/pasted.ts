import type { Remark } from '../../../../schemas/interview.js';
import type { Edit } from '../../../../schemas/spec.js';
import { bulkIn, withBulkSampled, withoutBulk } from '../../../text/bulk.js';
import { spoken } from '../../../interview/plain/pieces.js';
import type { Context } from '../context.js';

/** Tells the author of a log or a dump that it was filed as one piece, and asks what it shows. */
export function explainPaste({ turn, data }: Context, remark: Remark, edits: Edit[]): void {
  const quotes = edits
    .flatMap(({ after }) => after?.evidence ?? [])
    .filter(({ source }) => source === remark.id);
  const [pasted] = quotes.flatMap(({ text }) => bulkIn(text));
  if (!pasted) return;
  const isSampled = withBulkSampled(pasted) !== pasted;
  const isBare = withoutBulk(spoken(remark.text, data.questions)) === '';
  const isFenced = remark.text.includes('```');
  // Short code that its author fenced and introduced is filed just as they expect.
  if (isFenced && !isSampled && !isBare) return;
  const lines = [
    'That looks like a log or other pasted output, so I kept it whole as one piece of evidence.',
    isSampled && 'The documents show a few lines of it, and link to your message.',
    isBare
      ? 'What does it show? Please say so in a sentence.'
      : "If you haven't said what it shows, add a sentence that starts with “also”.",
    !isFenced && 'If it is a list of requirements, delete it and send it with a bullet on each line.',
  ];
  turn.whisper(remark.by, lines.filter(Boolean).join(' '));
}
