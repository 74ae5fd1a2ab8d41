import type { Attachment, Effect } from '../../../schemas/effect.js';
import type { StartEvent } from '../../../schemas/event.js';
import type { JobInput, JobName } from '../../../schemas/job.js';
import type { Message, OfferPart, Part } from '../../../schemas/message.js';
import type { Person } from '../../../schemas/person.js';
import type { Prompt, RunningJob, Thread } from '../../../schemas/thread.js';
import type { ThreadInfo } from '../conversation/flow.js';
import { WORKING_NOTE } from '../../adapters/slack/keys.js';
import { type Inline, note, text } from '../../adapters/slack/markup.js';
import { Audit } from './audit.js';
import { offersIn, withoutOffers } from './offers.js';

const MAIN_SLOT = 'main';
const OUTCOMES_KEPT = 20;

export const NO_LONGER_ASKED = 'This no longer needs your answer.';

/** Collects the effects of one event. It changes only the thread that it was given. */
export class Turn {
  readonly effects: Effect[] = [];
  /** Who did what. It takes the place of the buttons of each prompt that this turn retires. */
  outcome: string | undefined;
  readonly audit: Audit;

  constructor(
    readonly thread: Thread,
    readonly info: ThreadInfo,
    readonly atMs: number,
  ) {
    this.audit = new Audit(thread.audit, atMs);
  }

  post(topic: string, parts: Part[]): string {
    const key = this.nextKey();
    this.effects.push({ type: 'post', key, message: { topic, parts } });
    return key;
  }

  say(words: Inline): void {
    this.post('notice', [text(words)]);
  }

  update(key: string, message: Message): void {
    this.effects.push({ type: 'update', key, message });
  }

  /** Posts a message with offers, which hold until the next prompt in its slot. */
  ask(topic: string, parts: OfferPart[], slot = MAIN_SLOT): string {
    const key = this.post(topic, parts);
    this.retire(slot);
    this.thread.prompts.push({ key, slot, topic, parts });
    this.thread.movedAtMs = this.atMs;
    const labels = offersIn(parts).flatMap(({ label, choice, url }) => (choice || url ? [] : [label]));
    this.thread.labels = [...new Set([...this.thread.labels, ...labels])];
    return key;
  }

  whisper(to: Pick<Person, 'id'>, words: Inline): void {
    this.whisperParts(to, [text(words)]);
  }

  /** A private note with offers. Each person has one in a slot. */
  askPrivately(to: Person, parts: OfferPart[], slot: string): void {
    const own = `${slot}:${to.id}`;
    this.retire(own);
    const key = this.whisperParts(to, parts);
    this.thread.prompts.push({ key, slot: own, topic: 'notice', parts, onlyFor: to.id });
  }

  /** In someone's direct messages. Anything from the channel needs a fresh `check_sight` first. */
  direct(to: Pick<Person, 'id'>, topic: string, parts: Part[]): string {
    const key = this.nextKey();
    this.effects.push({ type: 'direct', key, user: to.id, message: { topic, parts } });
    return key;
  }

  /** A direct message with offers, in a slot of its own. A reply to it takes the first. */
  askDirectly(to: Person, topic: string, parts: OfferPart[]): string {
    const key = this.direct(to, topic, parts);
    this.thread.prompts.unshift({ key, slot: key, topic, parts, directTo: to.id });
    return key;
  }

  prompt(slot = MAIN_SLOT): Prompt | undefined {
    return this.thread.prompts.find((prompt) => prompt.slot === slot);
  }

  retire(slot = MAIN_SLOT): void {
    const prompt = this.prompt(slot);
    if (!prompt) return;
    const { thread, outcome } = this;
    thread.prompts = thread.prompts.filter((other) => other !== prompt);
    if (prompt.onlyFor) return;
    if (prompt.directTo) {
      // Who did what stays in the channel.
      const asked = withoutOffers(prompt.parts).filter(({ kind }) => kind !== 'note');
      return this.update(prompt.key, { topic: prompt.topic, parts: [...asked, note(NO_LONGER_ASKED)] });
    }
    if (outcome)
      thread.outcomes = [...thread.outcomes, { key: prompt.key, text: outcome }].slice(-OUTCOMES_KEPT);
    const parts = [...withoutOffers(prompt.parts), ...(outcome ? [note(outcome)] : [])];
    this.update(prompt.key, { topic: prompt.topic, parts });
  }

  /** Takes one offer off the message that holds it, and leaves the others. */
  withdraw(offerId: string): void {
    for (const prompt of this.thread.prompts) {
      if (!offersIn(prompt.parts).some(({ id }) => id === offerId)) continue;
      prompt.parts = withoutOffers(prompt.parts, ({ id }) => id === offerId);
      // A private note can't be edited.
      if (!prompt.onlyFor) this.update(prompt.key, { topic: prompt.topic, parts: prompt.parts });
    }
  }

  upload(files: Attachment[], staged?: string[]): void {
    this.effects.push({ type: 'upload', key: this.nextKey(), files, ...(staged && { staged }) });
  }

  /** `doing` finishes "I couldn't …". A job without it shows no progress. */
  run<Name extends JobName>(name: Name, input: JobInput<Name>, doing = '', delayMs?: number): string {
    return this.queue(name, input, doing, delayMs);
  }

  /** As `run`, for a job whose input was checked when it was first started. */
  queue(name: string, input: unknown, doing: string, delayMs?: number): string {
    const id = this.nextKey();
    this.thread.jobs.push({ id, name, input, doing });
    this.effects.push({ type: 'job', id, name, input, delayMs });
    return id;
  }

  /** Shows "discover is reading that…" for `words` "reading that", until `doneWorking` or the end of the last job. */
  working(words: string): void {
    if (this.thread.working?.words === words) return;
    this.doneWorking();
    this.thread.working = { key: this.nextKey() + WORKING_NOTE, words };
    this.effects.push({ type: 'working', ...this.thread.working });
  }

  doneWorking(): void {
    const key = this.thread.working?.key;
    if (key) this.effects.push({ type: 'working', key, words: '' }, { type: 'remove', key });
    delete this.thread.working;
  }

  /** Opens another flow in a new thread of this channel, with this conversation's repository. */
  start(flow: string, request: unknown, by: Person): void {
    const { atMs, thread } = this;
    const event: StartEvent = { type: 'start', atMs, by, flow, request, repo: thread.repo, files: [] };
    this.audit.confirmed(by, `Go on to a ${flow}, in a new thread`);
    this.effects.push({ type: 'start', id: this.nextKey(), event });
  }

  isRunning(name: JobName): boolean {
    return this.thread.jobs.some((job) => job.name === name && !job.failed);
  }

  /** Drops the result of each job of this name that is under way. */
  forget(name: JobName): void {
    for (const job of this.thread.jobs) if (job.name === name) this.endProgress(job);
    this.thread.jobs = this.thread.jobs.filter((job) => job.name !== name);
  }

  /** Deletes a job's progress message. What follows is posted anew, so that it notifies and stands last. */
  endProgress(job: RunningJob): void {
    if (job.progressKey) this.effects.push({ type: 'remove', key: job.progressKey });
    delete job.progressKey;
  }

  whisperParts(to: Pick<Person, 'id'>, parts: Part[], topic = 'notice'): string {
    const key = this.nextKey();
    this.effects.push({ type: 'whisper', key, user: to.id, message: { topic, parts } });
    return key;
  }

  private nextKey(): string {
    this.thread.counter += 1;
    return `${this.info.id}.${this.thread.counter}`;
  }
}
