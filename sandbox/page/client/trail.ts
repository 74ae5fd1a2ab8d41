import { pathOf, type Place } from './place.js';

/** One entry of the browser's history. */
export interface Stop extends Place {
  /** Set while a dialog covers the place: the id of the file that it shows, or else empty. */
  dialog?: string | undefined;
}

const current = (): Stop | null => history.state;

/**
 * Keeps the browser's history in step with the page. A dialog's entry always lies on its thread's, and that on
 * its channel's, so Back closes them one by one however they were opened.
 */
export class Trail {
  private wanted: Stop | undefined;
  /** Whether the reader chose the wanted channel. If not, it takes the place of one that they can't see. */
  private isChosen = false;
  private isGoingBack = false;

  /** `onMove` hears of the reader's Back and Forward. */
  constructor(onMove: (stop: Stop) => void) {
    addEventListener('popstate', () => {
      const stop = current();
      if (this.isGoingBack) {
        this.isGoingBack = false;
        this.catchUp();
      } else if (stop) onMove(stop);
    });
  }

  /** Where the reader was before a reload. */
  get last(): Stop | null {
    return current();
  }

  show(stop: Stop, isChosen = false): void {
    this.wanted = stop;
    this.isChosen ||= isChosen;
    this.catchUp();
  }

  private catchUp(): void {
    if (this.isGoingBack || !this.wanted) return;
    const { channel, thread, dialog } = this.wanted;
    const at = current();
    const isThere = at?.channel === channel && at.thread === thread;
    const leavesDialog = at?.dialog !== undefined && (dialog === undefined || !isThere);
    const leavesThread = at?.channel === channel && at.thread !== undefined && thread === undefined;
    if (leavesDialog || leavesThread) {
      this.isGoingBack = true;
      return history.back();
    }
    if (at?.channel !== channel) this.write({ channel }, at !== null && this.isChosen);
    if (current()?.thread !== thread) this.write({ channel, thread }, current()?.thread === undefined);
    if (current()?.dialog !== dialog)
      this.write({ channel, thread, dialog }, current()?.dialog === undefined);
    this.isChosen = false;
  }

  private write(stop: Stop, isNew: boolean): void {
    history[isNew ? 'pushState' : 'replaceState'](stop, '', pathOf(stop));
  }
}
