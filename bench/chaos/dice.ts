import { createHash } from 'node:crypto';

/** Seeded choices. Each name has a stream of its own, so that one part's timing doesn't change another's draws. */
export class Dice {
  private draws = 0;

  constructor(
    private readonly seed: number,
    private readonly name: string,
  ) {}

  /** From 0 up to, but not including, `limit`. */
  below(limit: number): number {
    const digest = createHash('sha256').update(`${this.seed}:${this.name}:${this.draws++}`).digest();
    return (digest.readUInt32BE() / 2 ** 32) * limit;
  }

  chance(share: number): boolean {
    return this.below(1) < share;
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[Math.floor(this.below(items.length))];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, place: this.below(1) }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }
}
