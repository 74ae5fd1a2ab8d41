import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Change, Delivery, Forge } from '../../sandbox/index.js';
import type { World } from '../../test/support/world.js';
import type { Cues } from './cues.js';
import { Dice } from './dice.js';
import { type Outage, outagesOver, redisPid, startProcess, undergo } from './outages.js';
import { VENDOR_FAULTS, type Vendor } from './vendor.js';
import type { Watch } from './watch.js';

const CALL_FAULTS = { rate_limit: '429s', server_error: '500s', lost_response: 'Lost responses' } as const;
const FORGE_FAULTS = {
  rate_limit: "The forge's 429s",
  server_error: "The forge's 500s",
  lost_response: "The forge's lost responses",
} as const;
const CALL_FAULT_KINDS = ['rate_limit', 'server_error', 'lost_response'] as const;
/** Of so many calls of one method, three fail. The forge gets few calls, so chance alone could spare them all. */
const FORGE_ROUND = { creating: 6, other: 30 };
const CALL_FAULT_SHARE = 0.06;
const REDELIVERED_SHARE = 0.15;
const HELD_SHARE = 0.25;
const HOLD_MS = 400;
/** From just past a conversation's lease to past a job's lock. */
const PAUSE_MS = { least: 5500, spread: 7000 };
/** Of so many drops, one cuts every socket, and the rest cut one. */
const DROP_ROUND = 3;
/** People hold back this long before an outage, so that several act in it. Turns under way are still cut short. */
const GATHERING_MS = 400;

const STRIKES = [
  'kill -9 of a process',
  'SIGSTOP of a process',
  'kill -9 of Redis',
  'Dropped sockets',
] as const;
type Strike = (typeof STRIKES)[number];
const CONSTANT_FAULTS = [
  'Redelivered events',
  'Reordered events',
  ...Object.values(CALL_FAULTS),
  ...Object.values(FORGE_FAULTS),
] as const;
type Service = World['services'][number];

export interface StormOptions {
  seed: number;
  transport: 'socket' | 'http';
  /** Strikes are paced by what people get done, so that a slow machine gets no more of them than a fast one. */
  actsPerStrike: number;
  /** How often each kind of outage comes. */
  outageRounds: number;
  /** Between two outages, so many acts pass for each conversation in the run. */
  outageGap: number;
  conversations: number;
}

export interface Stage {
  world: World;
  forge: Forge;
  vendor: Vendor | undefined;
  watch: Watch;
  cues: Cues;
}

/** Injects faults into one world's own processes, Redis, Slack, forge and vendor, and counts those that really happened. */
export class Storm {
  readonly injected: Map<string, number>;
  /** What went wrong with a process other than by a fault, such as a crash. */
  readonly surprises: string[] = [];
  private readonly strikes: Strike[];
  private readonly outages: Outage[];
  private readonly struck = new Set<Service>();
  private readonly underWay = new Set<Promise<unknown>>();
  private restarts: Promise<unknown> = Promise.resolve();
  /** Nothing is struck or woken during an outage. */
  private readonly inTurn = pLimit(1);
  private drops = 0;
  private isOver = false;

  constructor(
    private readonly stage: Stage,
    private readonly options: StormOptions,
  ) {
    this.strikes = STRIKES.filter((name) => name !== 'Dropped sockets' || options.transport === 'socket');
    this.outages = outagesOver(options.transport);
    const names = [
      ...this.outages.map(({ name }) => name),
      ...this.strikes,
      ...CONSTANT_FAULTS,
      ...(stage.vendor ? Object.values(VENDOR_FAULTS) : []),
    ];
    this.injected = new Map(names.map((name) => [name, 0]));
  }

  /** Injects faults until `work` has ended, and then leaves every process running. */
  async during(work: () => Promise<unknown>): Promise<void> {
    const { world, forge, vendor } = this.stage;
    const { slack } = world;
    const calls = this.dice('calls');
    const events = this.dice('events');
    slack.faults.random = () => (calls.chance(CALL_FAULT_SHARE) ? calls.pick(CALL_FAULT_KINDS) : undefined);
    this.troubleForge();
    vendor?.trouble(this.dice('vendor'), (name, about) => this.count(name, about));
    const stopListening = slack.onChange((change) => this.notice(change, events));
    this.launch(this.reorder());
    this.launch(this.strikeOnAndOn());
    const working = work();
    this.launch(this.bringOutages(working));
    try {
      await working;
    } finally {
      this.isOver = true;
      slack.faults.clear();
      forge.faults.clear();
      vendor?.calm();
      while (this.underWay.size > 0) await Promise.all(this.underWay);
      stopListening();
    }
  }

  private dice(name: string): Dice {
    return new Dice(this.options.seed, name);
  }

  private count(name: string, about?: object): void {
    this.injected.set(name, (this.injected.get(name) ?? 0) + 1);
    this.stage.watch.note(name, about);
  }

  private launch(work: Promise<unknown>): void {
    const tracked = work
      .catch((error: unknown) => this.surprises.push(String(error)))
      .finally(() => this.underWay.delete(tracked));
    this.underWay.add(tracked);
  }

  private troubleForge(): void {
    const dice = this.dice('forge');
    const decks = new Map<string, () => keyof typeof FORGE_FAULTS | undefined>();
    this.stage.forge.faults.random = (method, args) => {
      const size = method.startsWith('POST') ? FORGE_ROUND.creating : FORGE_ROUND.other;
      const draw = decks.get(method) ?? dice.deck(CALL_FAULT_KINDS, size);
      decks.set(method, draw);
      const kind = draw();
      if (kind) this.count(FORGE_FAULTS[kind], { method, args });
      return kind;
    };
  }

  private notice(change: Change, dice: Dice): void {
    if (change.type === 'call') {
      const { fault, method, args } = change.call;
      if (typeof fault === 'string' && fault !== 'hang') this.count(CALL_FAULTS[fault], { method, args });
    }
    if (change.type !== 'delivery' || change.delivery.kind !== 'event' || change.retryNum > 0) return;
    if (change.acked && !this.isOver && dice.chance(REDELIVERED_SHARE))
      this.launch(this.redeliver(change.delivery, dice.below(3000)));
  }

  private async redeliver(delivery: Delivery, afterMs: number): Promise<void> {
    await sleep(afterMs);
    const { acked } = await this.stage.world.slack.faults.redeliver(delivery, 1);
    if (acked) this.count('Redelivered events', delivery);
  }

  /** Keeps some events back while later ones pass, and lets them go in another order. */
  private async reorder(): Promise<void> {
    const { faults } = this.stage.world.slack;
    const dice = this.dice('order');
    const places = new WeakMap<Delivery, number>();
    let [made, newestSent] = [0, 0];
    const holds = (delivery: Delivery): boolean => {
      if (delivery.kind !== 'event') return false;
      const place = places.get(delivery) ?? ++made;
      if (!places.has(delivery) && dice.chance(HELD_SHARE)) {
        places.set(delivery, place);
        return true;
      }
      if (place < newestSent) this.count('Reordered events', delivery);
      newestSent = Math.max(newestSent, place);
      return false;
    };
    while (!this.isOver) {
      faults.hold(holds);
      await sleep(HOLD_MS);
      this.launch(faults.release((held) => dice.shuffled(held)));
    }
  }

  private async bringOutages(working: Promise<unknown>): Promise<void> {
    const { world, watch, cues } = this.stage;
    const { outageRounds, outageGap, conversations } = this.options;
    const ended = working.then(() => undefined);
    for (let round = 0; round < outageRounds; round++) {
      for (const outage of this.outages) {
        if (!(await Promise.race([cues.next(outage.cue), ended]))) return;
        await this.inTurn(async () => {
          await this.restarts;
          cues.gather();
          await sleep(GATHERING_MS);
          watch.isOutage = true;
          await undergo(world, outage, () => {
            this.count(outage.name);
            cues.release();
          });
          watch.note('The outage ends');
        }).finally(() => {
          watch.isOutage = false;
          cues.release();
        });
        const dueAtActs = watch.acts + outageGap * conversations;
        while (!this.isOver && watch.acts < dueAtActs) await sleep(20);
      }
    }
  }

  private async strikeOnAndOn(): Promise<void> {
    const { watch } = this.stage;
    const { actsPerStrike } = this.options;
    const dice = this.dice('strikes');
    let dueAtActs = watch.acts;
    for (;;) {
      for (const strike of dice.shuffled(this.strikes)) {
        dueAtActs += actsPerStrike;
        const needsProcess = strike.endsWith('process');
        while (!this.isOver && (watch.acts < dueAtActs || (needsProcess && this.unharmed().length < 2)))
          await sleep(20);
        // Not in step with people's acts, so that a strike can land anywhere in a turn.
        await sleep(dice.below(300));
        if (this.isOver) return;
        await this.inTurn(() => this.strike(strike, dice));
        dueAtActs = Math.max(dueAtActs, watch.acts - actsPerStrike);
      }
    }
  }

  private unharmed(): Service[] {
    return this.stage.world.services.filter((service) => !this.struck.has(service));
  }

  private async strike(strike: Strike, dice: Dice): Promise<void> {
    const { world, watch } = this.stage;
    const [service, pauseMs] = [dice.pick(this.unharmed()), PAUSE_MS.least + dice.below(PAUSE_MS.spread)];
    if (strike === 'kill -9 of Redis') {
      process.kill(await redisPid(world), 'SIGKILL');
      // The world starts it again half a second later, from its append-only file.
      this.restarts = Promise.all([this.restarts, redisPid(world)]);
    } else if (strike === 'Dropped sockets') {
      await watch.until(() => world.slack.connections());
      world.slack.faults.dropSockets(this.drops++ % DROP_ROUND === 0 ? undefined : 1);
    } else if (!service) return;
    else if (strike === 'SIGSTOP of a process') this.launch(this.pause(service, pauseMs));
    else {
      await service.kill().catch(() => this.surprises.push(`Process ${service.pid} had ended by itself.`));
      this.restarts = Promise.all([this.restarts, startProcess(world)]);
    }
    this.launch(this.restarts);
    this.count(strike);
  }

  private async pause(service: Service, forMs: number): Promise<void> {
    this.struck.add(service);
    process.kill(service.pid, 'SIGSTOP');
    await sleep(forMs);
    await this.inTurn(() => {
      // An outage may have killed it.
      if (!this.stage.world.services.includes(service)) return;
      process.kill(service.pid, 'SIGCONT');
      this.stage.watch.note('The paused process goes on');
    });
    this.struck.delete(service);
  }
}
