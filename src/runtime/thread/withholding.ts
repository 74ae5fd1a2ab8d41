import { effectSchema, type Effect } from '../../../schemas/effect.js';
import type { Event } from '../../../schemas/event.js';
import { JOBS } from '../../../schemas/job.js';
import type { Offer } from '../../../schemas/message.js';
import { md, note, text } from '../../adapters/slack/markup.js';
import { dropQuotations } from '../../text/prints.js';
import { PLAIN_TOPICS } from '../conversation/screen.js';
import { isForBot } from './chatter.js';
import { DELETE_DATA } from './deleting.js';
import { ERASE_FOR_GOOD, ERASE_WORDS } from './erasing.js';
import { type Match, matchClick, matchTyped } from './match.js';
import { buttons } from './offers.js';
import { mayUse, turnAway } from './ownership.js';
import type { Script } from './script.js';
import type { Turn } from './turn.js';

const TOPIC = 'withheld';
const CHECK: Offer = { id: 'check_sharing', label: 'Check again', who: 'anyone', anytime: true };
const LEAVE: Offer = {
  id: 'leave_repo',
  label: 'Go on without the repository',
  words: ['go on without the repo', 'go on without it'],
  who: 'owner',
  anytime: true,
};
/** These show nothing of the repository, and nobody should have to wait for them. */
const STILL_TAKEN = [DELETE_DATA, ERASE_WORDS, { id: 'cancel', label: 'Cancel' }];
const STILL_HEARD = ['purge_words', 'delete_data'];

/** Keeps a conversation waiting, with all that is said in it, while its channel may not see its repository. */
export class Withholding<Data> {
  constructor(
    private readonly script: Script<Data>,
    private readonly turn: Turn,
    private readonly data: Data,
    private readonly dispatch: (event: Event) => void,
  ) {}

  handle(event: Event): void {
    const { turn } = this;
    const { thread, info } = turn;
    const isWithheld = info.withheld ?? thread.withheld !== undefined;
    if (!isWithheld && !thread.withheld && event.type !== 'withheld') return this.dispatch(event);
    // It was made before the thread left its repository.
    if (event.type === 'withheld' && thread.repo === null) return;
    const match = this.match(event);
    const name = match?.action.name;
    if (!isWithheld) {
      this.release();
      if (event.type === 'withheld') turn.effects.push(this.withoutErased(event.effect));
      else if (name !== CHECK.id && name !== LEAVE.id) this.dispatch(event);
      return;
    }
    // Erasing moves the flow on, and what it then says is withheld like anything else.
    if (event.type === 'deleted' || event.type === 'erase' || match?.offer.id === ERASE_FOR_GOOD.id)
      return this.dispatch(event);
    if (STILL_TAKEN.some(({ id }) => id === name) || ('name' in event && STILL_HEARD.includes(event.name)))
      return this.plainly(() => this.dispatch(event));
    if (match && name === LEAVE.id) return this.leave(match);
    if (match && name === CHECK.id)
      return this.plainly(() =>
        turn.whisper(match.action.by, 'This channel is still shared, so I am waiting.'),
      );
    // What would be refused later isn't promised now.
    if (match && !mayUse(thread, match.offer, match.action.by) && match.action.text === '')
      return this.plainly(() => turnAway(turn, match.offer, match.action.by));
    this.keep(event);
  }

  private match(event: Event): Match | undefined {
    const { thread } = this.turn;
    if (event.type === 'click') return matchClick(thread, event);
    return event.type === 'reply'
      ? matchTyped(thread, [...STILL_TAKEN, ...(this.script.standing?.(this.data) ?? [])], event)
      : undefined;
  }

  /** An effect that is handed back may have waited in the inbox behind the erasure of words that it quotes. */
  private withoutErased(handedBack: unknown): Effect {
    const effect = effectSchema.parse(handedBack);
    const purges = this.turn.thread.jobs.filter(({ name }) => name === 'purge_words');
    dropQuotations(
      effect,
      new Set(purges.flatMap(({ input }) => JOBS.purge_words.input.parse(input).prints)),
    );
    return effect;
  }

  private keep(event: Event): void {
    const { turn } = this;
    const isFirst = !turn.thread.withheld;
    const { events, effects } = (turn.thread.withheld ??= { events: [], effects: [] });
    if (event.type === 'withheld') effects.push(this.withoutErased(event.effect));
    else if (event.type !== 'job_progress') events.push(event);
    if (isFirst) this.announce();
    else if (event.type === 'click' || (event.type === 'reply' && isForBot(event)))
      this.plainly(() => turn.whisper(event.by, "Kept. I'll take it up when this thread can go on."));
  }

  private announce(): void {
    const { script, turn, data } = this;
    turn.doneWorking();
    turn.audit.note('WARNING', 'The channel is shared with another organisation, so the thread is on hold.');
    const parts = [
      text(
        md`*This channel is now shared with another organisation.* This thread draws on a repository that they may not see, so I'm holding back my questions, updates and documents. All that you say here is kept.`,
      ),
      text(
        md`To go on, stop sharing the channel, or ask this bot's operator to allow the repository in this channel. Then use *${CHECK.label}*.`,
      ),
      note('What I posted before is still in the thread.'),
      buttons([CHECK, ...(script.leaveRepo?.(turn, data) ? [LEAVE] : [])]),
    ];
    turn.ask(TOPIC, parts, TOPIC);
  }

  private release(): void {
    const { turn } = this;
    const { events = [], effects = [] } = turn.thread.withheld ?? {};
    delete turn.thread.withheld;
    turn.retire(TOPIC);
    turn.effects.push(...effects.map((effect) => effectSchema.parse(effect)));
    for (const event of events) this.dispatch(event);
  }

  /** What waited to be posted is dropped, and the flow asks afresh. What people said meanwhile is read. */
  private leave({ offer, action: { by } }: Match): void {
    const { script, turn, data } = this;
    const { thread } = turn;
    if (!mayUse(thread, offer, by)) return this.plainly(() => turnAway(turn, offer, by));
    const leave = script.leaveRepo?.(turn, data);
    if (!leave) return this.plainly(() => turn.whisper(by, "This can't go on without the repository now."));
    const { events = [] } = thread.withheld ?? {};
    thread.repo = null;
    thread.withheld = { events, effects: [] };
    turn.outcome = `${by.name} chose ${offer.label}`;
    turn.audit.confirmed(by, offer.label);
    turn.retire(TOPIC);
    leave();
    this.release();
  }

  /** Lets the posts and notes of `act` through. */
  private plainly(act: () => void): void {
    const { effects } = this.turn;
    const earlier = effects.length;
    act();
    for (const effect of effects.slice(earlier)) {
      const isNew = effect.type === 'post' || effect.type === 'whisper';
      if (isNew && !PLAIN_TOPICS.includes(effect.message.topic)) effect.message.topic = TOPIC;
    }
  }
}
