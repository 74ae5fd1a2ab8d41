import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Effect } from '../../schemas/effect.js';
import type { Statement } from '../../schemas/spec.js';
import type { SpecData } from '../../schemas/spec-thread.js';
import { differencesOf, digestOf } from '../../src/flows/specify/amend/differences.js';
import { unconfirmedPages } from '../../src/flows/specify/review/pages.js';
import { readingTask } from '../../src/interview/model/turn.js';
import { remarkById } from '../../src/interview/record.js';
import type { State } from '../../src/runtime/thread/define-flow.js';
import { citedBy, partsOf, wordsOf } from '../../src/specification/statements.js';
import { isQuoted } from '../../src/text/quotation.js';
import { RandomTeam, type Script, scripts, TAG } from './random-team.js';
import { IDEA, startSpec, type Thread } from './thread.js';

const SEED = Number(process.env.SEED ?? 7);
const RUNS = Number(process.env.RUNS ?? 12);
/** The words that forms put around what was entered. */
const FRAME = 'Given when When then who why now target measured Take it out';

/** One step, with what the watcher remembers of the earlier ones. */
interface Moment extends State<SpecData> {
  before: State<SpecData>;
  effects: Effect[];
  player: Thread;
  team: RandomTeam;
  /** Tags that may outlive their message: a colleague put them in other words, or they were handed off. */
  shared: Set<string>;
}

const tagsIn = (value: unknown): string[] => JSON.stringify(value).match(TAG) ?? [];
const tokensOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
/** An edit that the model has yet to read, or that waits for Resume, hasn't reached the spec. */
const isBehind = ({ data, thread }: Moment): boolean =>
  thread.cancelled ||
  thread.held.length > 0 ||
  data.remarks.some(({ state, was }) => state === 'unread' && was !== undefined);
const isHandedOff = ({ handedOff }: SpecData, { id }: Statement): boolean =>
  handedOff?.edition.spec.statements.some((each) => each.id === id) ?? false;

const PROMISES: Record<string, (moment: Moment) => unknown[]> = {
  'it waits on a prompt or a job': ({ data: { phase }, thread }) => {
    const isWorking = ['opening', 'reading', 'checking', 'writing'].includes(phase.name);
    // Neither of these moves the thread on.
    const jobs = thread.jobs.filter(({ name }) => name !== 'timer' && name !== 'neighbours');
    const isShown = thread.prompts.some(({ slot }) => slot === 'main');
    return phase.name === 'done' || thread.cancelled || jobs.length > 0 || (isShown && !isWorking)
      ? []
      : [phase];
  },

  'each quotation is in its message': (moment) => {
    const { data, player } = moment;
    const posts = player.messages();
    return (isBehind(moment) ? [] : data.spec.statements).filter(
      (statement) =>
        !isHandedOff(data, statement) &&
        statement.evidence.some(({ kind, source, text }) => {
          const remark = remarkById(data, source);
          const said = remark?.clicked || !remark?.ts ? remark : posts.find(({ ts }) => ts === remark.ts);
          const words = said?.text ?? '';
          return (
            kind === 'quote' && ![words, words.replace('~old~ ', '')].some((each) => isQuoted(text, each))
          );
        }),
    );
  },

  'words that are gone stay gone': (moment) => {
    const { data, effects, player, team, shared } = moment;
    const prompts = player
      .pending('read')
      .filter(({ id }) => effects.some((effect) => effect.type === 'job' && effect.id === id))
      .map(({ input }) => readingTask(input).data);
    const { statements } = data.spec;
    const cited = data.spec.sources.filter(({ id }) =>
      statements.some(({ evidence }) => evidence.some(({ source }) => source === id)),
    );
    const kept = isBehind(moment)
      ? []
      : tagsIn([statements, cited, data.changes, data.questions, data.queue, prompts]);
    return kept.filter((tag) => team.gone.has(tag) && !shared.has(tag));
  },

  'with no model, the words are as typed': ({ data, thread, team }) => {
    const typed = new Set(tokensOf([IDEA, FRAME, ...team.typed].join(' ')));
    return (thread.model ? [] : data.spec.statements).filter((statement) => {
      const { section, evidence } = statement;
      const own = tokensOf(evidence.map(({ text }) => text).join(' '));
      const words = tokensOf(partsOf(statement).join(' '));
      const isVerbatim =
        evidence.length === 1 &&
        tagsIn(evidence).length > 0 &&
        !statement.fields &&
        !evidence[0]?.text.startsWith('change');
      if (section === 'dissent' || evidence.length === 0) return false;
      return isVerbatim
        ? !statement.text.includes(evidence[0]?.text ?? '')
        : words.some((word) => !typed.has(word) && !own.includes(word));
    });
  },

  'a message is in the spec or on the unused list, until someone takes it out': ({
    data,
    before,
    effects,
    thread,
    team,
  }) => {
    const [then, now] = [citedBy(before.data.spec.statements), citedBy(data.spec.statements)];
    const stands = (id: string | undefined): boolean => data.spec.statements.some((each) => each.id === id);
    // A line that went while what it hung on stayed was itself the one chosen, as is the view that a ruling is on.
    const chosen = citedBy(
      before.data.spec.statements.filter(
        ({ id, parent }) => !parent || stands(parent) || id === before.data.conflict?.id,
      ),
    );
    return (thread.model ? [] : data.remarks).filter(({ id, by, state, text }) => {
      if (state !== 'dealt_with' || now.has(id) || tagsIn(text).length === 0) return false;
      if (then.has(id)) return !chosen.has(id) && by.id !== team.actor;
      // An edit that comes to nothing is a command, and its author is told so.
      if (/I changed nothing|Nothing changed/.test(JSON.stringify(effects))) return false;
      return !remarkById(before.data, id) && !data.changes.some(({ remark }) => remark === id);
    });
  },

  'each id names one statement, for good once it is handed off': ({ data: { spec, handedOff }, before }) => {
    const ids = spec.statements.map(({ id }) => id);
    return [
      ...ids.filter(
        (id, at) => ids.indexOf(id) !== at || Number(id.slice(3)) > (spec.lastNumbers[id.slice(0, 2)] ?? 0),
      ),
      ...spec.statements.filter(({ parent }) => parent && !ids.includes(parent)),
      ...Object.entries(before.data.spec.lastNumbers).filter(
        ([prefix, last]) => handedOff && (spec.lastNumbers[prefix] ?? 0) < last,
      ),
    ];
  },

  'only what the owner confirmed is written': ({ data, before, effects, team }) => {
    const confirmed = data.amendment?.confirmed;
    const isConfirming =
      data.confirmed.length > before.data.confirmed.length ||
      (confirmed && confirmed !== before.data.amendment?.confirmed);
    const writes = (name: string) => effects.some((effect) => effect.type === 'job' && effect.name === name);
    return [
      ...(isConfirming && team.actor !== before.thread.owner.id ? ['someone else confirmed'] : []),
      ...(writes('handoff') ? unconfirmedPages(data).map(({ title }) => title) : []),
      ...(writes('amend') && confirmed !== digestOf(differencesOf(data)) ? ['the amendment'] : []),
    ];
  },
};

function noteShared({ data, shared }: Moment): void {
  const isReworded = ({ evidence }: Statement): boolean =>
    evidence.some(
      ({ kind, text }) => (kind === 'choice' && text.includes('___')) || /^(?:change |\d+ MB)/.test(text),
    );
  const words = data.spec.statements.filter(isReworded).map(wordsOf);
  for (const tag of tagsIn([words, data.handedOff?.edition.spec ?? ''])) shared.add(tag);
}

/** Plays a script, and throws at the first step that breaks a promise. Gives the phases that it went through. */
function watch({ model, headStart, moves }: Script, tamper?: (moment: Moment) => void): Set<string> {
  const phases = new Set<string>();
  const shared = new Set<string>();
  let check: ((state: State<SpecData>, effects: Effect[]) => void) | undefined;
  const player = startSpec(IDEA, { model, onStep: ({ state, effects }) => check?.(state, effects) });
  const team = new RandomTeam(player);
  let before = player.state;
  check = (state, effects) => {
    const moment = { ...state, before, effects, player, team, shared };
    tamper?.(moment);
    noteShared(moment);
    for (const [promise, breaches] of Object.entries(PROMISES)) {
      const [breach] = breaches(moment);
      if (breach) throw new Error(`Broken: ${promise}: ${JSON.stringify(breach)}`);
    }
    phases.add(state.data.phase.name);
    before = state;
  };
  try {
    for (let step = 0; step < headStart && !phases.has('done'); step += 1) team.goOn();
    for (const move of moves) team.play(move);
  } catch (error) {
    throw new Error(`${String(error)}\n\n${player.toString()}`, { cause: error });
  }
  return phases;
}

it('keeps its promises, whatever several people and a model do', { timeout: 30_000 + RUNS * 5000 }, () => {
  const phases = fc.sample(scripts, { seed: SEED, numRuns: RUNS }).flatMap((script) => [...watch(script)]);
  expect(phases).toEqual(expect.arrayContaining(['asking', 'reading', 'review', 'done', 'amending']));
});

const inSpec = (change: (statement: Statement) => void) => (moment: Moment) =>
  moment.data.spec.statements.forEach(change);

it.each<[string, (moment: Moment) => void]>([
  ['it waits on', ({ thread }) => thread.prompts.splice(0)],
  [
    'each quotation',
    inSpec(({ evidence }) => evidence.push({ kind: 'quote', source: 1, text: 'never said' })),
  ],
  ['words that are gone', ({ data, team }) => tagsIn(data.spec).map((tag) => team.gone.add(tag))],
  ['with no model', inSpec((statement) => (statement.text = `I want ${statement.text}`))],
  [
    'a message is in the spec',
    ({ data }) => {
      data.spec.statements = data.spec.statements.filter((each) => tagsIn(each).length === 0);
      data.changes = [];
    },
  ],
  ['each id', inSpec((statement) => (statement.id = 'ST-001'))],
  ['only what the owner', ({ data }) => data.confirmed.splice(0)],
])('finds a planted fault: %s', (promise, tamper) => {
  expect(() => watch({ model: false, headStart: 40, moves: [] }, tamper)).toThrow(`Broken: ${promise}`);
});
