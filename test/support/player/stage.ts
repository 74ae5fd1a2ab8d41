import type { Effect } from '../../../schemas/effect.js';
import { eventSchema, type ClickEvent, type Event, type StartEvent } from '../../../schemas/event.js';
import { JOBS, type JobInput, type JobName, type JobOutput } from '../../../schemas/job.js';
import type { Form } from '../../../schemas/message.js';
import { Refusal } from '../../../src/refusal.js';
import type { Flow, ThreadInfo, Step } from '../../../src/runtime/conversation/flow.js';
import { linkTo } from '../../../src/runtime/conversation/link.js';
import { checked } from '../../../src/runtime/conversation/step.js';
import type { State } from '../../../src/runtime/thread/define-flow.js';
import { isJobName } from '../../../src/runtime/thread/jobs.js';
import { Transcript } from './transcript.js';

const PLACE = { team: 'T0000000001', channel: 'C0000000001', shared: false };
const WORKSPACE = { url: 'https://example.slack.com' };

export interface Job<Name extends JobName = JobName> {
  id: string;
  name: Name;
  input: JobInput<Name>;
  dueAtMs: number;
}

type Context = typeof PLACE & { id: string; conversation: string; progress(): Promise<void> };

/** A processor from `jobs/` fits too. A `Refusal` fails the job, and any other error is passed on. */
export type Handlers = {
  [Name in JobName]?: (input: JobInput<Name>, context: Context) => JobOutput<Name> | Promise<JobOutput<Name>>;
};

export interface StageOptions<Data> {
  /** These jobs run by themselves, as timers do. Any other waits for `finish` or `fail`. */
  jobs?: Handlers;
  /** A language model is set. */
  model?: boolean;
  /** The conversation's id. */
  id?: string;
  /** Sees every step, those of jobs too. */
  onStep?: (step: Step<State<Data>>) => void;
}

const throughJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

/** The runtime in memory: one conversation's stored state, clock, jobs and messages. */
export class Stage<Data> {
  readonly transcript = new Transcript();
  readonly handlers: Handlers;
  readonly info: ThreadInfo;
  /** Every job that hasn't ended, even one whose result the flow no longer wants. */
  jobs: Job[] = [];
  /** The conversations that this one has opened. */
  readonly started: StartEvent[] = [];
  /** Since the last act began. */
  effects: Effect[] = [];
  #stored = '';
  readonly #acts: (() => void)[] = [];
  #running: Promise<void> | undefined;
  #isActing = false;

  constructor(
    readonly flow: Flow<State<Data>>,
    public atMs: number,
    private readonly options: StageOptions<Data>,
  ) {
    const { transcript } = this;
    this.handlers = {
      timer: () => ({}),
      purge_words: () => ({ files: [] }),
      check_owner: ({ person }) => ({ person, unfit: person.access === 'member' ? null : person.access }),
      ...options.jobs,
    };
    this.info = {
      id: options.id ?? '0123456789abcdef',
      model: options.model,
      postedTs: (key) => transcript.posted.get(key),
      link: (ts) => linkTo(WORKSPACE, { ...PLACE, thread: transcript.root }, ts),
    };
  }

  get state(): State<Data> {
    return this.flow.schema.parse(JSON.parse(this.#stored));
  }

  get isBusy(): boolean {
    return this.#running !== undefined;
  }

  /** Shows the stored state's open questions again, and queues its jobs. */
  restore(stored: unknown): void {
    this.#stored = JSON.stringify(stored);
    const { prompts, jobs } = this.state.thread;
    for (const { key, topic, parts, onlyFor, directTo } of prompts) {
      const [message, user] = [{ topic, parts }, onlyFor ?? directTo];
      const type = onlyFor ? 'whisper' : 'direct';
      this.#deliver(user ? { type, key, user, message } : { type: 'post', key, message });
    }
    for (const job of jobs) if (!job.failed) this.#deliver({ type: 'job', ...job });
  }

  step(sent: Event): void {
    const { flow, info } = this;
    const event = eventSchema.parse(throughJson(sent));
    const before = this.#stored === '' ? undefined : this.state;
    const step =
      !before && event.type === 'start'
        ? flow.begin(event, info)
        : flow.step(before ?? this.state, event, info);
    const { state, effects } = checked(flow, step, before);
    this.#stored = JSON.stringify(state);
    this.effects.push(...effects);
    for (const effect of effects) this.#deliver(effect);
    this.options.onStep?.({ state: step.state, effects });
  }

  form(click: ClickEvent): Form | undefined {
    return this.flow.form(this.state, click);
  }

  end({ id, name }: Pick<Job, 'id' | 'name'>, outcome: { result: unknown } | { error: string }): void {
    this.jobs = this.jobs.filter((job) => job.id !== id);
    const job = { id, name, atMs: this.atMs };
    if ('error' in outcome) this.step({ type: 'job_failed', ...job, ...outcome });
    else this.step({ type: 'job_done', ...job, result: JOBS[name].output.parse(outcome.result) });
  }

  /** Does `act`, and then each job that is due: at once, unless an async handler is running. */
  queue(act: () => void): void {
    // What an act itself queues comes before the acts that already wait.
    if (this.#isActing) return void this.#acts.unshift(act);
    this.#acts.push(act);
    this.#carryOn();
  }

  /** Moves the clock on, stopping at each delayed job to run it. */
  advanceTo(atMs: number): void {
    const due = this.jobs.filter(({ name }) => this.handlers[name]).map(({ dueAtMs }) => dueAtMs);
    this.atMs = Math.max(this.atMs, Math.min(atMs, ...due));
    if (this.atMs < atMs) this.queue(() => this.advanceTo(atMs));
  }

  async settled(): Promise<void> {
    while (this.#running) await this.#running;
  }

  #carryOn(): void {
    while (!this.#running) {
      const job = this.jobs.find(({ name, dueAtMs }) => this.handlers[name] && dueAtMs <= this.atMs);
      const act = job ? () => this.#run(job) : this.#acts.shift();
      if (!act) return;
      this.#isActing = true;
      try {
        act();
      } finally {
        this.#isActing = false;
      }
    }
  }

  #run<Name extends JobName>(job: Job<Name>): void {
    const context = { ...PLACE, id: job.id, conversation: this.info.id, progress: () => Promise.resolve() };
    const refused = (error: unknown) => {
      if (error instanceof Refusal) return { error: error.message };
      throw error;
    };
    let result: unknown;
    try {
      result = this.handlers[job.name]?.(job.input, context);
    } catch (error) {
      return this.end(job, refused(error));
    }
    if (!(result instanceof Promise)) return this.end(job, { result });
    this.#running = result
      .then((output: unknown) => ({ result: output }), refused)
      .then((outcome) => {
        this.#running = undefined;
        this.end(job, outcome);
        this.#carryOn();
      });
  }

  #deliver(effect: Effect): void {
    // A status line is no message. It shows in `effects`.
    if (effect.type === 'working') return;
    if (effect.type === 'start') return void this.started.push(effect.event);
    if (effect.type !== 'job') return this.transcript.show(effect, this.atMs);
    const { id, name, delayMs = 0 } = effect;
    if (!isJobName(name)) throw new Error(`No job is named ${name}.`);
    const input = JOBS[name].input.parse(throughJson(effect.input));
    this.jobs.push({ id, name, input, dueAtMs: this.atMs + delayMs });
  }
}
