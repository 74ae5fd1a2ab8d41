import type { Form } from '../../../../schemas/message.js';
import type { Vote } from '../../../../schemas/tournament-thread.js';
import { Refusal } from '../../../refusal.js';
import { md } from '../../../adapters/slack/markup.js';
import { counted, excerpt } from '../../../text/phrases.js';
import { parseNames } from '../names.js';

export const DEFAULT_CRITERIA = ['Overall'];

/** A view holds 100 blocks, and the introduction takes one. */
const MAX_MARKS = 99;
const MAX_NAME_CHARS = 200;
const MAX_CRITERION_CHARS = 60;
const SCALE = ['1', '2', '3', '4', '5'];

type Paper = Pick<Vote, 'names' | 'criteria'>;

export const ballotCount = ({ ballots }: Vote): number => Object.keys(ballots).length;

export function splitList(typed: string): string[] {
  return typed.trim() === '' ? [] : parseNames(typed).map(({ name }) => name);
}

function requireShort(entries: string[], maxChars: number): void {
  const long = entries.find((entry) => Array.from(entry).length > maxChars);
  if (long) throw new Refusal(`"${excerpt(long, 40)}" is longer than ${maxChars} characters. Shorten it.`);
}

/** Throws a `Refusal` for a ballot that couldn't be shown whole. */
export function checkPaper({ names, criteria }: Paper): void {
  if (names.length < 2) throw new Refusal('A vote needs at least two candidates.');
  if (criteria.length === 0) throw new Refusal('Name at least one criterion, as in: Impact, Ease.');
  const marks = names.length * criteria.length;
  if (marks > MAX_MARKS) {
    throw new Refusal(
      `${counted(names.length, 'candidate')} on ${counted(criteria.length, 'criterion', 'criteria')} make ${counted(marks, 'mark')}, and a Slack form holds ${MAX_MARKS}. Use fewer, or send a file with a score column.`,
    );
  }
  requireShort(names, MAX_NAME_CHARS);
  requireShort(criteria, MAX_CRITERION_CHARS);
}

const fieldId = (seed: number, criterion: number): string => `mark_${seed}_${criterion}`;

export function ballotForm({ names, criteria }: Paper, earlier: number[][] | undefined): Form {
  const fields = names.flatMap((name, seed) =>
    criteria.map((criterion, index) => {
      // A ballot that comes too late is read back to its sender, so each value says what it is.
      const choices = SCALE.map((label, step) => ({
        label,
        value: `${excerpt(name, 36)}, ${excerpt(criterion, 30)}: ${step + 1}`,
      }));
      return {
        id: fieldId(seed, index),
        kind: 'choice' as const,
        label: `${name} · ${criterion}`,
        choices,
        initial: choices[(earlier?.[seed]?.[index] ?? 0) - 1]?.value,
      };
    }),
  );
  const intro = earlier
    ? md`These are your marks so far, from 1 (worst) to 5 (best). Sending them replaces your earlier ballot.`
    : md`Mark each from 1 (worst) to 5 (best). Nobody sees a mark before the vote closes, and the result names no voter.`;
  return { title: 'Your ballot', submit: 'Send ballot', intro: intro.markup, fields };
}

/** As `marks[seed][criterion]`. Nothing unless every mark is there. */
export function readBallot(
  { names, criteria }: Paper,
  values: Record<string, string>,
): number[][] | undefined {
  const marks = names.map((_name, seed) =>
    criteria.map((_criterion, index) => Number(values[fieldId(seed, index)]?.at(-1))),
  );
  return marks.flat().every((mark) => mark >= 1 && mark <= SCALE.length) ? marks : undefined;
}
