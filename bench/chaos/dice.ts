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

  /** Gives a function that draws each of `items` once in every `size` draws, and otherwise nothing. */
  deck<Item>(items: readonly Item[], size: number): () => Item | undefined {
    let left: (Item | undefined)[] = [];
    return () => {
      if (left.length === 0) left = this.shuffled(Array.from({ length: size }, (_, index) => items[index]));
      return left.pop();
    };
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, place: this.below(1) }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }
}
