/** What a model wrote can carry on an idea whose own statements have gone. It is only ever named, for people to judge. */
import type { CodeFile } from '../../../../schemas/code.js';
import type { Remark } from '../../../../schemas/interview.js';
import type { Spec, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { isOlderThan, saidBefore } from '../../../interview/record.js';
import { statementById, wordsOf } from '../../../specification/statements.js';
import { sharedStems, stemsOf } from '../../../text/words.js';

export interface Leftovers {
  statements: Statement[];
  files: CodeFile[];
}

/** Whether a text has a word that `gone` had and `others` lack. */
export function echoOf(gone: string[], others: string[]): (text: string) => boolean {
  const own = new Set(gone.flatMap((text) => [...stemsOf(text)]));
  for (const text of own.size > 0 ? others : []) for (const stem of stemsOf(text)) own.delete(stem);
  return (text) => own.size > 0 && sharedStems(own, stemsOf(text)) > 0;
}

const filesWith = ({ code }: SpecData, echoes: (text: string) => boolean): CodeFile[] =>
  code?.files.filter(({ why }) => why !== undefined && echoes(why)) ?? [];

/** Statements that rested partly on a deleted message, and later ones with words that it brought into the thread. */
export function leftoversOf(data: SpecData, remark: Remark, earlier: Spec): Leftovers {
  const quotesIn = ({ evidence }: Statement) => evidence.filter(({ source }) => source === remark.id);
  const echoes = echoOf(
    earlier.statements.flatMap(quotesIn).map(({ text }) => text),
    [
      ...saidBefore(data, remark),
      ...data.remarks.flatMap(({ id, text }) => (id < remark.id ? text : [])),
      ...data.spec.statements.filter((each) => isOlderThan(each, remark)).map(wordsOf),
    ],
  );
  const statements = data.spec.statements.filter((statement) => {
    const was = statementById(earlier, statement.id);
    if (!was || wordsOf(was) !== wordsOf(statement)) return false;
    return quotesIn(was).length > 0 || echoes(wordsOf(statement));
  });
  return { statements, files: filesWith(data, echoes) };
}

/** The bot's own lines that speak of something which, since the handoff, nobody's statement does. */
export function staleSinceHandoff(data: SpecData): Leftovers {
  const { spec, handedOff } = data;
  const isStated = ({ evidence, section }: Statement): boolean =>
    evidence.length > 0 && section !== 'dissent';
  const echoes = echoOf(
    handedOff?.edition.spec.statements.filter(isStated).map(wordsOf) ?? [],
    spec.statements.filter(isStated).map(wordsOf),
  );
  const statements = spec.statements.filter(
    (each) =>
      each.evidence.length === 0 &&
      handedOff &&
      statementById(handedOff.edition.spec, each.id) &&
      echoes(wordsOf(each)),
  );
  return { statements, files: filesWith(data, echoes) };
}

/** A note on a file is the model's, and no requirement, so it goes without anyone's decision. */
export function dropNotesOn({ code, modelFiles = [] }: SpecData, files: CodeFile[]): void {
  for (const file of [...(code?.files ?? []), ...modelFiles])
    if (files.some(({ path }) => path === file.path)) delete file.why;
}
