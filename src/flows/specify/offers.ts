import type { Offer } from '../../../schemas/message.js';
import type { SpecData } from '../../../schemas/spec-thread.js';
import { CANCEL } from '../../runtime/thread/define-flow.js';

/** For a notice with buttons beside the open question, such as where a late answer went. */
export const LATE_SLOT = 'filing';
/** The private notes on messages that weren't filed, and those of their offers that outlast the question. */
export const UNFILED_NOTES = {
  slot: 'aside',
  lasting: [
    'amend_section',
    'use',
    'use_here',
    'use_over',
    'keep_open',
    'answer_open',
    'take_back',
    'instead',
    'move_mine',
    'disagree',
    'amend_file',
    'correct_figure',
  ],
};

export const SKIP: Offer = { id: 'skip', label: 'Skip' };
export const UNDO: Offer = { id: 'undo', label: 'Undo', anytime: true };
export const MOVE: Offer = { id: 'move', label: 'Move', anytime: true };
export const MOVE_MINE: Offer = {
  id: 'move_mine',
  label: 'Move my last answer',
  words: ['move mine', 'move my answer'],
  anytime: true,
};
export const DRAFT_NOW: Offer = { id: 'finish', label: 'Draft now', anytime: true };
export const CONTINUE: Offer = {
  id: 'continue',
  label: 'Continue',
  style: 'primary',
  words: ['go on', 'carry on'],
};
export const FILL_IN: Offer = { id: 'fill_in', label: 'Fill in', who: 'anyone' };
export const KEEP: Offer = {
  id: 'keep',
  label: 'Keep it',
  words: ['keep', 'keep wording', 'keep my wording', 'keep as is', 'keep it as it is'],
};
export const RENAME: Offer = {
  id: 'rename',
  label: 'Rename to',
  words: ['rename it to', 'rename:'],
  takesText: true,
};
export const ASK_SOMEONE: Offer = { id: 'ask', label: 'Ask someone' };
export const DISAGREE: Offer = {
  id: 'disagree',
  label: 'Disagree',
  words: ['i disagree'],
  who: 'anyone',
  anytime: true,
};
export const UNUSED: Offer = { id: 'unused', label: 'Unused', anytime: true };

export const CONFIRM: Offer = {
  id: 'confirm',
  label: 'Confirm',
  style: 'primary',
  who: 'owner',
  words: ['yes', 'confirmed', 'looks good', 'lgtm', 'approve'],
};
export const CONFIRM_ALL: Offer = { id: 'confirm_all', label: 'Confirm all', who: 'owner' };
export const EDIT: Offer = { id: 'edit', label: 'Edit', takesText: true };
export const EDIT_FILES: Offer = { id: 'edit_files', label: 'Edit files' };
export const REVISIT: Offer = { id: 'revisit', label: 'Revisit' };
export const BACK: Offer = { id: 'back', label: 'Back', words: ['never mind', 'nevermind'] };

export const ADDRESS: Offer = { id: 'address', label: 'Address', style: 'primary' };
export const PROCEED: Offer = { id: 'proceed', label: 'Proceed', who: 'owner' };
export const PARK: Offer = { id: 'park', label: 'Park', who: 'owner', words: ['park it'] };

export const AMEND: Offer = { id: 'amend', label: 'Amend', anytime: true };
export const DROP: Offer = {
  id: 'amend_drop',
  label: 'Drop amendment',
  words: ['drop', 'drop it', 'drop the amendment'],
  anytime: true,
};

/** The ways to stop short of the handoff. What was handed off can't be parked or cancelled. */
export const pauseOf = ({ handedOff }: SpecData): Offer => (handedOff ? DROP : PARK);
export const stopOf = ({ handedOff }: SpecData): Offer => (handedOff ? DROP : CANCEL);
