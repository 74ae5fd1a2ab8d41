/** `several` is several replies in a row. */
export type Act = 'reply' | 'several' | 'click';

/** Lets an outage begin just as people are about to act, which chance alone seldom arranges. */
export class Cues {
  private awaited: { act: Act; onCue: (release: () => void) => void } | undefined;
  private held: Promise<void> | undefined;

  /** Resolves when someone is about to do `act`. From then on everyone holds back, until the result is called. */
  next(act: Act): Promise<() => void> {
    return new Promise((onCue) => (this.awaited = { act, onCue }));
  }

  async before(act: Act): Promise<void> {
    if (this.awaited?.act === act) {
      const { onCue } = this.awaited;
      this.awaited = undefined;
      this.held = new Promise((release) => onCue(release));
    }
    await this.held;
  }
}
