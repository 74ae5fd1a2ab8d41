import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentRequest, Asked, Report, Token } from '../../../schemas/builders.js';
import { keys } from '../../adapters/redis/keys.js';
import { SpecStore } from '../../delivery/spec-store.js';
import { needsAmending } from '../../flows/specify/amend/differences.js';
import { openQuestions, questionsOf, tasksOf } from '../../flows/specify/builders/state.js';
import { Refusal } from '../../refusal.js';
import type { Conversations } from '../../runtime/conversation/conversations.js';
import { statementById, statementsIn } from '../../specification/statements.js';
import { shortHashOf } from '../../text/hash.js';
import { capped } from '../../text/phrases.js';
import { Reach, type Reached, type Sources } from './reach.js';
import type { Tokens } from './tokens.js';
import { hitView, questionView, specView, statedIn, versionView, type View } from './views.js';

const MAX_OPEN_QUESTIONS = 10;
const MAX_IDS_NAMED = 30;
const POLL_MS = 500;
const TASK_ID = /^\d{3}[a-z]?$/;

export interface AgentDependencies extends Sources {
  tokens: Tokens;
  conversations: Conversations;
  now: () => number;
}

/** What the holder of one token can do: read, ask and report. */
export class Agent {
  readonly #reach: Reach;

  constructor(
    private readonly deps: AgentDependencies,
    private readonly token: Token,
  ) {
    this.#reach = new Reach(deps, token);
  }

  async search(words: string): Promise<View> {
    const { hits, isPartial } = await this.#reach.search(words);
    return { results: hits.map(hitView), partial: isPartial };
  }

  async spec(id: string, version?: number): Promise<View> {
    const reached = await this.#reach.spec(id);
    if (needsAmending(reached.data))
      throw new Refusal(
        `Words were taken back from this spec, so it is closed until it is amended. Ask ${reached.owner} to use Amend in its thread.`,
      );
    const { redis } = this.deps;
    const newest = reached.handedOff.edition;
    const stored = (await redis.hkeys(keys.spec(reached.team, id))).map(Number);
    const versions = [...new Set([...stored, newest.spec.version])].toSorted((a, b) => a - b);
    const isNewest = version === undefined || version === newest.spec.version;
    const edition = isNewest ? newest : (await new SpecStore(redis).get(reached.team, id, version))?.edition;
    if (!edition) throw new Refusal(`There is no version ${version}. This spec has: ${versions.join(', ')}.`);
    return specView(reached, edition, versions);
  }

  /** The id follows from who asks what, so a retry is the same question. */
  async ask(specId: string, asked: Omit<Asked, 'id'>): Promise<View> {
    const reached = await this.#reach.spec(specId);
    const { conversation, data, handedOff } = reached;
    const { text, about, options } = asked;
    const id = `${conversation}-${shortHashOf(JSON.stringify([this.token.name, text, about, options]))}`;
    const known = await this.#findQuestion(id);
    if (known) return known;
    const isTask = data.builders?.tasks?.some((task) => task.id === about);
    if (about !== undefined && !isTask && !statementById(statedIn(handedOff.edition), about))
      throw new Refusal(
        '`about` names no statement or task of this spec. Take an id from get_spec, or leave it out.',
      );
    if (openQuestions(data).length >= MAX_OPEN_QUESTIONS)
      throw new Refusal(
        `This spec has ${MAX_OPEN_QUESTIONS} unanswered questions. Wait for the team to answer one.`,
      );
    await this.deps.tokens.spend(this.token, 'questions');
    await this.#send(reached, { kind: 'question', id, ...asked });
    return { question_id: id, status: 'pending' };
  }

  async answer(id: string, waitSeconds: number, signal: AbortSignal): Promise<View> {
    const deadline = performance.now() + waitSeconds * 1000;
    for (;;) {
      const found = await this.#findQuestion(id);
      if (!found)
        throw new Refusal(
          'This token reaches no question with that id. Use the one that ask_team gave. If you did, try once more: Slack may not be answering.',
        );
      if (found.status !== 'pending' || signal.aborted || performance.now() >= deadline) return found;
      await sleep(POLL_MS);
      if (!(await this.deps.tokens.isLive(this.token))) throw new Refusal('This token has been revoked.');
    }
  }

  async report(specId: string, report: Report): Promise<View> {
    const reached = await this.#reach.spec(specId);
    const { data, handedOff } = reached;
    const tasks = tasksOf(data);
    const ids = (tasks ?? statementsIn(statedIn(handedOff.edition), 'story', 'criterion')).map(
      ({ id }) => id,
    );
    const isOfOlderPlan = !tasks && data.planAskedBy !== null && TASK_ID.test(report.task);
    if (ids.length === 0 && !isOfOlderPlan)
      throw new Refusal(
        'This spec has no task or story to report on. Use ask_team to find out what to build.',
      );
    if (!ids.includes(report.task) && !isOfOlderPlan)
      throw new Refusal(`This spec has no such task. Use one of: ${capped(ids, MAX_IDS_NAMED).join(', ')}.`);
    await this.#send(reached, { kind: 'report', ...report });
    return { spec_id: specId, task_id: report.task, status: report.status, ...versionView(reached) };
  }

  /** The inbox is read first: a question leaves it in the step that puts it in the state. */
  async #findQuestion(id: string): Promise<View | undefined> {
    const [conversation = ''] = id.split('-');
    const inbox = await this.deps.redis.lrange(`${keys.record(conversation)}:inbox`, 0, -1);
    const reached = await this.#reach.thread(conversation);
    if (!reached) return undefined;
    const question = questionsOf(reached.data).find((each) => each.id === id);
    if (question) return { ...questionView(reached, question), ...versionView(reached) };
    return inbox.some((event) => event.includes(`"${id}"`))
      ? { question_id: id, status: 'pending', ...versionView(reached) }
      : undefined;
  }

  /** Stored before the agent hears back, like any event. */
  async #send(reached: Reached, request: AgentRequest): Promise<void> {
    const { conversations, now } = this.deps;
    await this.#reach.checkMayPost(reached);
    const event = { type: 'agent', atMs: now(), from: this.token.name, request } as const;
    if (!(await conversations.append(reached.conversation, event)))
      throw new Refusal('That spec has just been deleted.');
    void conversations.advance(reached.conversation);
  }
}
