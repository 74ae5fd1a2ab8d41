/** `several` is several replies in a row. */
export type Act = 'reply' | 'several' | 'click';

/** Lets an outage begin just as people are about to act, which chance alone seldom arranges. */
export class Cues {
  private awaited: { act: Act; onCue: () => void } | undefined;
  private isGathering = false;
  private readonly held: (() => void)[] = [];

  /** Resolves when someone is about to do `act`. They hold back until `release`. */
  next(act: Act): Promise<true> {
    return new Promise((resolve) => (this.awaited = { act, onCue: () => resolve(true) }));
  }

  /** From now on everyone holds back. */
  gather(): void {
    this.isGathering = true;
  }

  release(): void {
    this.isGathering = false;
    for (const goOn of this.held.splice(0)) goOn();
  }

  async before(act: Act): Promise<void> {
    if (this.awaited?.act === act) {
      this.awaited.onCue();
      this.awaited = undefined;
    } else if (!this.isGathering) return;
    await new Promise<void>((goOn) => this.held.push(goOn));
  }
}
