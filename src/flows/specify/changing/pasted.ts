import type { Question, Remark } from '../../../../schemas/interview.js';
import type { Edit } from '../../../../schemas/spec.js';
import { bulkIn, withBulkSampled, withoutBulk } from '../../../text/bulk.js';
import { spoken } from '../../../interview/plain/pieces.js';
import { classify } from '../../../interview/plain/classifier.js';
import { tracesIn } from '../../../text/stack-trace.js';
import { type Context, pendingQuestion } from '../context.js';

/** Words beside a paste say something of their own from this probability of being an answer. */
const SAYS_MORE = 0.5;

/** A log or a stack trace with at most a line to introduce it, which is evidence and no answer. A bug's trace is one. */
export function isOnlyPasted(text: string, question?: Question): boolean {
  const traces = question && question.topic !== 'fix.actual' ? tracesIn(text) : [];
  const rest = traces.reduce((left, trace) => left.replace(trace, ''), withoutBulk(text)).trim();
  if (rest === text.trim()) return false;
  return rest === '' || (rest.endsWith(':') && !rest.includes('\n') && classify(rest).answer < SAYS_MORE);
}

/** Tells the author of a log or a dump that it was filed as one piece, and asks what it shows. */
export function explainPaste({ turn, data }: Context, remark: Remark, edits: Edit[]): void {
  const quotes = edits
    .flatMap(({ after }) => after?.evidence ?? [])
    .filter(({ source }) => source === remark.id);
  const open = pendingQuestion(data);
  const question = open?.id === remark.question && !open?.byModel ? open : undefined;
  const [pasted] = quotes.flatMap(({ text }) => [...bulkIn(text), ...tracesIn(text)]);
  if (!pasted) return;
  const isBare = isOnlyPasted(spoken(remark.text, data.questions), question);
  if (bulkIn(pasted).length === 0) {
    if (isBare)
      turn.whisper(
        remark.by,
        "I kept that stack trace as evidence. It doesn't answer my question alone, so please add a sentence that does.",
      );
    return;
  }
  const isSampled = withBulkSampled(pasted) !== pasted;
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
