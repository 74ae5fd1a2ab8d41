import { Talk } from '../../test/support/talk.js';
import { openWorld, type WorldOptions } from '../../test/support/world.js';
import { type Invention, inventionsIn, missingFacts } from './measure.js';
import { startMeter, type Traffic } from './meter.js';
import type { Line, Team } from './teams.js';

const MAX_STEPS = 60;
const DOCUMENTS = ['PRD.md', 'ADR.md', 'TECHNICAL_DESIGN.md', 'WIREFRAMES.md', 'goal.md'];
const FALLBACK = /WARNING\].*without the model/g;
const TRIMMED = /WARNING\] Left out part of the model's answer/g;
/** What the owner clicks at each message that isn't a question. */
const CLICKS: Record<string, string> = {
  review: 'Confirm all',
  gate_warning: 'Proceed',
  turn_warning: 'Continue',
};
/** What the bot makes of the team's repository, and the people's own names. */
const SURROUNDINGS = 'Ana Ben shop JavaScript Node Fastify Postgres package.json';

export interface Outcome extends Traffic {
  /** Replies to questions, skips and verdicts on proposals. */
  turns: number;
  facts: number;
  missing: string[];
  inventions: Invention[];
  fallbacks: number;
  /** Answers of which the guards refused a part. */
  trimmed: number;
  /** Why the interview didn't end as it should. */
  fault: string | undefined;
  /** By name: the documents, and the thread as text. */
  files: Record<string, string>;
}

const spoken = (line: Line): readonly [string, string] => (typeof line === 'string' ? ['ana', line] : line);

/** Plays to the end. `said` gains each reply. */
async function converse(talk: Talk, team: Team, said: string[]): Promise<void> {
  const left = new Map(Object.entries(team.answers));
  for (let step = 0; !talk.topic.endsWith('_done'); step++) {
    if (step === MAX_STEPS) throw new Error(`No end after ${MAX_STEPS} messages.`);
    const label = CLICKS[talk.topic];
    if (label) {
      await talk.click('ana', label);
      continue;
    }
    const isChallenge = talk.topic === 'criteria' && !left.has('criteria');
    const topic = isChallenge ? 'challenge' : talk.topic;
    const [who, words] = spoken(left.get(topic) ?? (talk.buttons.includes('Keep') ? 'Keep' : 'Skip'));
    left.delete(topic);
    said.push(words);
    await talk.say(who, words);
  }
  if (talk.topic === 'spec_done' && talk.posts('review').length === 0)
    throw new Error('The spec was handed off without a review.');
}

/** One team's whole interview, in a world of its own. */
export async function play(team: Team, options: WorldOptions): Promise<Outcome> {
  const { traffic, fetch } = startMeter();
  const world = await openWorld({ ...options, repo: team.repo, fetch });
  try {
    const talk = await Talk.start(world, team.command);
    const said: string[] = [];
    const fault = await converse(talk, team, said).then(
      () => undefined,
      (error: unknown) => String(error).split('\n')[0],
    );
    await talk.send('ana', 'Audit');
    const audit = await world.slack.until(() => talk.file('audit.txt'), { timeoutMs: world.patienceMs });
    const written = Object.fromEntries(
      DOCUMENTS.flatMap((name) => {
        const text = talk.file(name);
        return text === undefined ? [] : [[name, text] as const];
      }),
    );
    const documents = Object.values(written);
    const sources = [team.command, ...said, ...Object.values(team.repo), SURROUNDINGS];
    return {
      ...traffic,
      turns: said.length,
      facts: team.facts.length,
      missing: missingFacts(team.facts, documents),
      inventions: documents.flatMap((document) => inventionsIn(document, sources)),
      fallbacks: audit.match(FALLBACK)?.length ?? 0,
      trimmed: audit.match(TRIMMED)?.length ?? 0,
      fault: fault ?? (documents.length === 0 ? 'No document was attached.' : undefined),
      files: { ...written, 'audit.txt': audit, 'thread.txt': talk.toString() },
    };
  } finally {
    await world.stop();
  }
}
