import type { Change, Remark } from '../../../../schemas/interview.js';
import type { Person } from '../../../../schemas/person.js';
import type { Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { netOf } from '../../../specification/taking-back.js';
import { isQuoted } from '../../../text/quotation.js';
import { remarkById } from '../../../interview/record.js';
import { OPEN_SECTIONS } from '../../../specification/sections.js';
import { sourcesOf, statementById } from '../../../specification/statements.js';

const RECENT_CHANGES = 4;

/** The statements that a change wrote and that still stand. */
export function writtenBy({ spec }: SpecData, { edits }: Change): Statement[] {
  const statements = edits.flatMap(({ after }) => statementById(spec, after?.id) ?? []);
  return [...new Set(statements)].filter(
    ({ section }) => OPEN_SECTIONS.includes(section) && section !== 'question',
  );
}

/** The answer that a message may correct: its author's last before it, if that was among the thread's last few. */
function changeBefore(data: SpecData, { id, by }: Remark): Change | undefined {
  return data.changes
    .filter(({ remark }) => remark !== undefined && remark < id)
    .slice(-RECENT_CHANGES)
    .findLast(
      (each) =>
        each.kind !== 'idea' &&
        remarkById(data, each.remark)?.by.id === by.id &&
        writtenBy(data, each).length > 0,
    );
}

/** What that answer wrote. A name is changed with `rename to`. */
export function answerBefore(data: SpecData, remark: Remark): Statement[] {
  const change = changeBefore(data, remark);
  return change ? writtenBy(data, change).filter(({ section }) => section !== 'name') : [];
}

/** The answer that the bot has just quoted to this person as their last, whatever others have filed since. */
export function namedTo(data: SpecData, by: Person): Change | undefined {
  const last = data.remarks.findLast((remark) => remark.by.id === by.id);
  if (!last?.namedAnswer || last.state === 'dealt_with') return undefined;
  const since = data.changes.filter(({ remark = 0 }) => remark > last.id);
  return since.length < RECENT_CHANGES ? changeBefore(data, last) : undefined;
}

/** What an answer put in the spec. A criterion that came with its story moves as a line of its own. */
export function movableIn({ spec }: SpecData, change: Change | undefined): Statement[] {
  return netOf(change?.kind === 'skip' ? [] : (change?.edits ?? []))
    .filter(({ before }) => !before || change?.kind === 'move')
    .flatMap(({ after }) => statementById(spec, after?.id) ?? [])
    .filter(({ section }) => OPEN_SECTIONS.includes(section));
}

/** Whose words those are, unless they are this person's too. */
export function otherAuthorOf(data: SpecData, change: Change | undefined, by: Person): string | undefined {
  const sources = sourcesOf(data.spec, {
    evidence: movableIn(data, change).flatMap(({ evidence }) => evidence),
  });
  return sources.some((source) => source.by.id === by.id) ? undefined : sources[0]?.by.name;
}

/** A person's last answer that can be moved, however long ago. With `words`, the last that holds them. */
export function ownAnswer(data: SpecData, by: Person, words?: string): Change | undefined {
  return data.changes
    .slice(data.handedOff?.changes)
    .findLast(
      (change) =>
        change.kind !== 'idea' &&
        movableIn(data, change).some(
          (statement) =>
            sourcesOf(data.spec, statement).some((source) => source.by.id === by.id) &&
            (!words || isQuoted(words, statement.text)),
        ),
    );
}

/** Once they have moved or undone something, the next Undo is about that. */
export function forgetNamed({ remarks }: SpecData, by: Person): void {
  for (const remark of remarks) if (remark.by.id === by.id) delete remark.namedAnswer;
}
