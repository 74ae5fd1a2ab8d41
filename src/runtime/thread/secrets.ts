import type { Event } from '../../../schemas/event.js';
import type { Thread } from '../../../schemas/thread.js';
import { redactSecrets } from '../../text/secrets/redact.js';
import { md, note, text } from '../../adapters/slack/markup.js';
import { REDACTED } from '../../text/marks.js';
import { rewriteStrings } from '../../text/strings.js';
import { VOUCHED } from '../conversation/secrets.js';
import { DIRECT_REPLY } from './match.js';
import type { Turn } from './turn.js';
import { counted } from '../../text/phrases.js';

/** A conversation that an earlier version stored may hold secrets. It loses them before anything is made of it. */
export function redactEarlier(state: { thread: Thread }): void {
  if (state.thread.isRedacted) return;
  rewriteStrings(state, redactSecrets);
  state.thread.isRedacted = true;
}

function adviceFor(event: Event): { where: string; seen: boolean; again: string } {
  if (event.type === 'reply' || event.type === 'edited')
    return { where: 'Your message', seen: true, again: 'edit the message to add' };
  if (event.type === 'job_done')
    return event.name === 'read_brief'
      ? { where: 'The attached file', seen: true, again: 'send that part as a reply with' }
      : { where: 'An earlier message of yours here', seen: true, again: 'edit the message to add' };
  const seen = event.type === 'start' && event.ts !== undefined;
  return { where: 'What you sent', seen, again: 'send it again with' };
}

/** Tells each author, privately, that a secret of theirs was taken out. */
export function tellOfSecrets(turn: Turn, event: Event): void {
  if (!event.secretsOf || event.type === 'agent') return;
  const { where, seen, again } = adviceFor(event);
  // An imported thread's count would take in other people's messages.
  const isOwn = event.type !== 'job_done' || event.name === 'read_brief';
  const hidden = isOwn ? counted(JSON.stringify(event).split(REDACTED).length - 1, 'value') : 'what I found';
  const parts = [
    text(
      md`${where} seems to hold a password, token or key. I put \`${REDACTED}\` in place of ${hidden}, which won't reach a document, a commit or a ticket, and kept the rest.${seen ? ' People here can still read it in Slack: take it out there, and have it changed.' : ''}`,
    ),
    note(
      md`${seen ? 'If it held more than that, delete the message, and I erase my copies. ' : ''}If it is no secret, ${again} \`${VOUCHED}\`.`,
    ),
  ];
  for (const author of event.secretsOf) {
    const to = { id: author || turn.thread.owner.id };
    if (event.type === 'click' && event.button === DIRECT_REPLY) turn.direct(to, 'notice', parts);
    else turn.whisperParts(to, parts, 'secret');
  }
}
