import type { Section } from '../../../schemas/spec.js';
import { classify } from './classifier.js';
import { betterSection } from './likeliest.js';

/** A question of up to three words, such as "refunds?", introduces the sentence after it. */
const SENTENCE = /(?<=[.!]|(?:[^\s.!?]+ ){3}\S+\?) +(?=\S)/;
const MAX_CHARS = 1000;
/** One sentence says less than a whole message, so it takes more certainty. */
const SURE = 0.9;
/** Under Non-goals a shorter phrase only names a thing, whatever it sounds like. */
const WORDS_IN_A_CLAIM = 6;

/** A stretch of a line, and where it seems to belong. Null is nowhere: it is talk. */
export interface Stretch {
  text: string;
  to: Section | null;
}

function sectionOf(text: string, filedUnder: Section, sure?: number): Section {
  const isName = filedUnder === 'non_goal' && text.split(' ').length < WORDS_IN_A_CLAIM;
  const better = isName ? undefined : betterSection(text, filedUnder, sure);
  // A criterion needs a story, which only a person can name.
  return better === 'criterion' ? 'story' : (better ?? filedUnder);
}

function placeOf(sentence: string, filedUnder: Section): Section | null {
  const odds = classify(sentence);
  if (odds.question + odds.undecided + odds.hold >= SURE) return 'question';
  return odds.chatter + odds.agree + odds.steer >= SURE ? null : sectionOf(sentence, filedUnder, SURE);
}

/** How a person might want a line divided or moved. Nothing if it seems right as it is. The reader never does this itself. */
export function stretchesOf(line: string, filedUnder: Section): Stretch[] | undefined {
  const stretches: Stretch[] = [];
  const sentences = line.includes('\n') || line.length > MAX_CHARS ? [] : line.split(SENTENCE);
  // One sentence can't be divided.
  for (const text of sentences.length > 1 ? sentences : []) {
    const to = placeOf(text, filedUnder);
    const last = stretches.at(-1);
    if (last?.to === to) last.text += ` ${text}`;
    else stretches.push({ text, to });
  }
  if (stretches.length > 1 && stretches.some(({ to }) => to === filedUnder)) return stretches;
  const to = sectionOf(line, filedUnder);
  return to === filedUnder ? undefined : [{ text: line, to }];
}
