import { md } from '../../../adapters/slack/markup.js';
import { AUDIT } from '../../../runtime/thread/audit.js';
import { counted } from '../../../text/phrases.js';
import { builderStatus } from '../builders/offers.js';
import { EXPORT } from '../export/offers.js';
import { worktreeStatus } from '../clean-up.js';
import { AMEND } from '../offers.js';
import { planStatus } from '../planning.js';
import { pullStatus } from '../pull-request/status.js';
import { pushStatus } from '../push.js';
import { verifyStatus } from '../verify/verifying.js';
import type { StatusEntry } from './state.js';
import { ticketStatus } from '../tickets/tickets.js';
import { ERASE_WORDS } from '../../../runtime/thread/erasing.js';

const specStatus: StatusEntry = ({ data: { handedOff, amendment, status } }) => {
  const count = handedOff?.edition.amendments.length ?? 0;
  const where = status?.specBranch ? md` on \`${status.specBranch}\`` : '';
  const amended = count > 0 ? `, with ${counted(count, 'amendment')}` : '';
  return { line: md`*Spec:* written${where}${amended}${amendment ? '. An amendment is open' : ''}` };
};

/** In the order of the lines, and of the claim to a button. */
export const STATUS_ENTRIES: StatusEntry[] = [
  specStatus,
  pushStatus,
  planStatus,
  pullStatus,
  ticketStatus,
  verifyStatus,
  // What follows from a spec goes above this line.
  () => ({ next: [AMEND], more: [EXPORT] }),
  builderStatus,
  worktreeStatus,
  () => ({ more: [AUDIT, ERASE_WORDS] }),
];
