import { z } from 'zod';
import type { ClickEvent, Event, ReplyEvent, StartEvent } from '../../../schemas/event.js';
import type { Offer } from '../../../schemas/message.js';
import { type Prompt, type Thread, threadSchema } from '../../../schemas/thread.js';
import type { Flow } from '../conversation/flow.js';
import { withoutSecrets } from '../conversation/secrets.js';
import { copyOf, parseChanged } from '../conversation/json-data.js';
import { md, text } from '../../adapters/slack/markup.js';
import { AUDIT } from './audit.js';
import { isForBot } from './chatter.js';
import { DELETE_DATA, deleteData } from './deleting.js';
import { ERASE_WORDS, eraseWordsOf, onDeleted, onEdited, onEraseOffer, settleEdits } from './erasing.js';
import { onJobEvent, retryFailedJobs } from './jobs.js';
import { DIRECT_REPLY, lapsedLabel, type Match, matchClick, matchTyped, wasShown } from './match.js';
import { buttons, offersIn, withoutOffers } from './offers.js';
import { HAND_OVER, HAND_OVER_FORM, handOver, mayUse, TAKE_OVER, takeOver, turnAway } from './ownership.js';
import type { Action, Script } from './script.js';
import { isHeavy, refuseLong, refuseShort } from './size.js';
import { redactEarlier, tellOfSecrets } from './secrets.js';
import { isSharedJob, onSharedJobEvent } from './shared-jobs.js';
import { Turn } from './turn.js';
import { onStagingEvent, onUploadStalled } from './uploading.js';
import { Withholding } from './withholding.js';

export const CANCEL: Offer = { id: 'cancel', label: 'Cancel', who: 'owner', anytime: true };
const RESUME: Offer = { id: 'resume', label: 'Resume', who: 'owner', style: 'primary', anytime: true };

export interface State<Data> {
  thread: Thread;
  data: Data;
}

export function defineFlow<Data>(script: Script<Data>): Flow<State<Data>> {
  const shape = z.object({ thread: threadSchema, data: script.schema });
  return {
    name: script.name,
    // Compiling is slow, so it waits for the flow's first use.
    schema: z.lazy(() => {
      const schema = z.compile(shape);
      return script.upgrade ? z.preprocess(script.upgrade, schema) : schema;
    }),
    parseChanged: (state, before) => parseChanged(shape, state, before) as State<Data>,
    begin(given, info) {
      const event = withoutSecrets(given);
      const turn = new Turn(newThread(event), info, event.atMs);
      turn.audit.confirmed(event.by, `Start this ${script.name}${event.repo ? ` in ${event.repo}` : ''}`);
      const data = script.begin(turn, event);
      tellOfSecrets(turn, event);
      return { state: { thread: turn.thread, data }, effects: turn.effects };
    },
    step(before, given, info) {
      const event = withoutSecrets(given);
      const state = copyOf(before);
      const turn = new Turn(state.thread, info, event.atMs);
      redactEarlier(state);
      const dispatch = new Dispatch(script, turn, state.data);
      new Withholding(script, turn, state.data, (each) => dispatch.handle(each)).handle(event);
      settleEdits(script, turn, state.data);
      tellOfSecrets(turn, event);
      // Nobody waits for neighbours, for the next look at a pull request, or for late files.
      const isIdle = state.thread.jobs.every(
        (job) => job.failed || ['neighbours', 'watch_pull', 'stage_files'].includes(job.name),
      );
      if (state.thread.cancelled || isIdle) turn.doneWorking();
      return { state, effects: turn.effects };
    },
    isHeavy: (state, event) => script.size !== undefined && isHeavy(script.size, state?.data, event),
    summarize({ thread, data }) {
      const {
        waitingOn = [thread.owner.id],
        asks = [],
        ...summary
      } = script.summarize(data, thread.owner.id);
      const asked = thread.cancelled ? [] : asks.map(({ user }) => user);
      const others = summary.status === 'done' && asked.length > 0 ? [] : waitingOn;
      const failed = thread.jobs.find((job) => job.failed);
      return {
        ...summary,
        ...(failed &&
          summary.status === 'working' && { status: 'waiting', stage: `couldn't ${failed.doing}` }),
        ...(thread.withheld && { stage: 'on hold, as the channel is shared' }),
        ...(thread.cancelled && { status: 'cancelled', stage: 'cancelled' }),
        owner: thread.owner.id,
        repo: thread.repo,
        waitingOn: [...new Set([...others, ...asked])],
        ...(asked.length > 0 && { asks }),
        sinceMs: thread.movedAtMs,
      };
    },
    form({ thread, data }, click) {
      const match = matchClick(thread, click);
      if (!match || !mayUse(thread, match.offer, click.by)) return undefined;
      return match.action.name === HAND_OVER.id ? HAND_OVER_FORM : script.form?.(data, match.action);
    },
  };
}

function newThread({ by, atMs, repo }: StartEvent): Thread {
  return {
    owner: by,
    ownerSeenAtMs: atMs,
    movedAtMs: atMs,
    repo,
    counter: 0,
    prompts: [],
    outcomes: [],
    labels: [],
    jobs: [],
    audit: [],
    isRedacted: true,
    cancelled: false,
    held: [],
  };
}

/** Routes one event: to what every flow shares, or to the script. */
class Dispatch<Data> {
  constructor(
    private readonly script: Script<Data>,
    private readonly turn: Turn,
    private readonly data: Data,
  ) {}

  handle(event: Event): void {
    const { script, turn, data } = this;
    const { thread } = turn;
    if ('by' in event && event.by.id === thread.owner.id) thread.ownerSeenAtMs = turn.atMs;
    if (script.size && refuseLong(script.size, turn, data, event)) return;
    if (event.type === 'click') this.click(event);
    else if (event.type === 'reply') this.reply(event);
    else if (event.type === 'start')
      turn.whisper(event.by, 'This thread is in use. Start that one in the channel.');
    else if (event.type === 'deleted') onDeleted(script, turn, data, event);
    else if (event.type === 'erase') eraseWordsOf(script, turn, data, event.user);
    else if (event.type === 'withheld') return;
    else if ('name' in event && isSharedJob(event)) onSharedJobEvent(script, turn, data, event);
    else if (event.type === 'upload_stalled') onUploadStalled(turn, event);
    else if ('name' in event && event.name === 'stage_files') onStagingEvent(script, turn, data, event);
    else if (thread.cancelled) {
      if (event.type !== 'job_progress') thread.held.push(event);
    } else if (event.type === 'edited') onEdited(script, turn, data, event);
    else if (event.type === 'agent') script.agent?.(turn, data, event);
    else onJobEvent(script, turn, data, event);
  }

  private click(event: ClickEvent): void {
    const { thread, info } = this.turn;
    const match = matchClick(thread, event, info.postedTs(event.key));
    if (match) return this.take(match);
    if (event.button === DIRECT_REPLY) {
      this.turn.direct(event.by, 'notice', [
        text("That isn't an open question, so I didn't file your reply."),
      ]);
      return;
    }
    const outcome = thread.outcomes.find(({ key }) => key === event.key)?.text ?? 'The thread has moved on';
    const entered = Object.values(event.values ?? {}).join('\n');
    this.turn.whisper(
      event.by,
      md`${outcome}, so that changed nothing.${entered && `\nYou entered:\n${entered}`}`,
    );
  }

  private reply(event: ReplyEvent): void {
    const { script, turn, data } = this;
    const { thread } = turn;
    const standing = [
      TAKE_OVER,
      HAND_OVER,
      CANCEL,
      AUDIT,
      DELETE_DATA,
      ERASE_WORDS,
      ...(thread.cancelled ? [] : (script.standing?.(data) ?? [])),
    ];
    const match = matchTyped(thread, standing, event);
    const lapsed = lapsedLabel(thread, event.text);
    // "Hand over the parcel" is an answer.
    const isSentence =
      match?.offer.id === HAND_OVER.id && match.action.text !== '' && event.mentions.length === 0;
    const isTalk = match && script.isTalk?.(data, match.action, event.text);
    if (match && !isSentence && !isTalk && match.action.name !== 'answer') {
      const { offer, prompt } = match;
      const isEarly =
        prompt && !prompt.onlyFor && !offer.anytime && !wasShown(turn.info, prompt.key, event.ts);
      if (!isEarly) return this.take(match);
      turn.whisper(event.by, md`Your *${offer.label}* crossed with my last message, so it changed nothing.`);
    } else if (lapsed && !thread.cancelled) {
      turn.whisper(event.by, md`*${lapsed}* isn't on offer now, so that changed nothing.`);
    } else if (!thread.cancelled) {
      if (!script.size || !refuseShort(script.size, turn, data, event)) script.reply(turn, data, event);
    } else if (isForBot(event)) {
      turn.whisper(
        event.by,
        md`This was cancelled, so I didn't file that. ${thread.owner.name} can type *Resume*.`,
      );
    }
  }

  private take({ offer, prompt, action }: Match): void {
    const { turn } = this;
    if (!mayUse(turn.thread, offer, action.by)) return turnAway(turn, offer, action.by);
    // A choice that was offered only in private stays private.
    const isPublic = ({ onlyFor, parts }: Prompt): boolean =>
      !onlyFor && offersIn(parts).some(({ id }) => id === offer.id);
    if (!prompt?.onlyFor || turn.thread.prompts.some(isPublic))
      turn.outcome = `${action.by.name} chose ${offer.label}`;
    if (prompt?.onlyFor) {
      prompt.parts = withoutOffers(prompt.parts, ({ repeatable }) => !repeatable);
      if (offersIn(prompt.parts).length === 0) turn.retire(prompt.slot);
    }
    switch (action.name) {
      case TAKE_OVER.id:
        return takeOver(turn, action);
      case HAND_OVER.id:
        return handOver(turn, action);
      case CANCEL.id:
        return this.cancel(action);
      case RESUME.id:
        turn.audit.confirmed(action.by, 'Resume');
        return this.resume();
      case AUDIT.id:
        return turn.upload([{ name: 'audit.txt', content: turn.audit.toString() }]);
      case DELETE_DATA.id:
        return deleteData(turn, action);
      case ERASE_WORDS.id:
        return onEraseOffer(this.script, turn, this.data, action);
      case 'retry':
        return retryFailedJobs(turn);
      default:
        return this.script.act(turn, this.data, action);
    }
  }

  private cancel({ by }: Action): void {
    const { script, turn, data } = this;
    const { thread } = turn;
    const isOver = thread.cancelled || script.summarize(data, thread.owner.id).status === 'done';
    const obstacle = isOver
      ? 'This is already over, so there is nothing to cancel.'
      : script.uncancellable?.(turn, data);
    if (obstacle) return turn.whisper(by, obstacle);
    for (const { slot } of thread.prompts) turn.retire(slot);
    for (const job of thread.jobs) turn.endProgress(job);
    thread.cancelled = true;
    turn.audit.confirmed(by, 'Cancel');
    turn.ask('notice', [
      text(md`${by.name} cancelled this. What was said is kept, in case you want it back.`),
      buttons([RESUME]),
    ]);
  }

  private resume(): void {
    const { script, turn, data } = this;
    turn.thread.cancelled = false;
    turn.retire();
    retryFailedJobs(turn);
    script.resume(turn, data);
    for (const event of turn.thread.held.splice(0)) this.handle(event);
  }
}
