import type { OldState, Version } from '../../../../schemas/format-1/spec-thread.js';
import type { Edition } from '../../../../schemas/edition.js';
import type { HandedOff, Phase } from '../../../../schemas/spec-thread.js';
import type { Spec } from '../../../../schemas/spec.js';
import { offersIn } from '../../../runtime/thread/offers.js';
import { dayOf } from '../../../text/phrases.js';
import type { History } from './history.js';
import { Moment } from './moment.js';
import { digestOnScreen } from './review.js';

/** The offers by which a thread shows that its write was blocked. */
const BLOCKED = ['replace_state', 'amend_write'];

/** Its documents stay as format 1 wrote them. */
function versionOf(
  history: History,
  version: Version,
  more: Pick<Edition, 'approvals' | 'amendments'>,
): HandedOff {
  const { transcript, repo, amend, startedAtMs } = history.old;
  const { documents, traceability, attached, confirmed } = version;
  const answers = transcript.answers.slice(0, version.answers);
  const edition = {
    spec: history.specAt(Moment.ofVersion(transcript, version)),
    date: dayOf(answers.at(-1)?.atMs ?? startedAtMs),
    confirmedBy: confirmed.at(-1)?.by ?? null,
    warnings: [],
    repo,
    ...more,
  };
  const changes = answers.filter(({ id }) => history.last.has(id)).length;
  return { atMs: amend?.handedOffAtMs ?? startedAtMs, edition, documents, traceability, attached, changes };
}

/** Format 1 recorded the first handoff as it began to write it. */
export function handedOffOf(history: History): HandedOff | undefined {
  const { amend, phase, signOff } = history.old;
  if (!amend || (phase === 'handing_off' && !amend.open)) return undefined;
  return versionOf(history, amend.version, { approvals: signOff?.handedOff ?? [], amendments: amend.log });
}

function writing(history: History): Phase {
  const { amend, signOff } = history.old;
  if (!amend) throw new Error('A spec that is being written has no version.');
  const { version = amend.version, amendment } = amend.open?.writing ?? {};
  const amendments = [...amend.log, ...(amendment ? [amendment] : [])];
  const more = { approvals: signOff?.approvals ?? [], amendments };
  return { name: 'writing', version: versionOf(history, version, more) };
}

function reviewOf(state: OldState, spec: Spec): Phase {
  const { reviewing, amend } = state.data;
  if (!reviewing) return { name: 'reading' };
  const { section, editing } = reviewing;
  const numbers = (editing || section === 'assumptions') && ({ renumbered: true } as const);
  if (amend) return { name: 'amending', section, ...numbers };
  return { name: 'review', section, editing, digest: digestOnScreen(state, spec), ...numbers };
}

/** Within `drafting`, only the message on screen tells what the thread waits for. */
export function phaseOf(state: OldState, history: History, spec: Spec): Phase {
  const { phase, transcript, signOff } = state.data;
  if (phase === 'handing_off') return writing(history);
  if (phase !== 'drafting') return { name: phase === 'scanning' ? 'opening' : phase };
  const prompt = state.thread.prompts.find(({ slot }) => slot === 'main');
  if (offersIn(prompt?.parts ?? []).some(({ id }) => BLOCKED.includes(id))) return { name: 'blocked' };
  if (transcript.current) return { name: 'asking', question: transcript.current };
  if (transcript.consulting) return { name: 'reading' };
  if (signOff?.awaits) return { name: 'sign_off', awaits: signOff.awaits };
  switch (prompt?.topic) {
    case 'turn_warning':
      return { name: 'warning' };
    case 'gate_warning':
      return { name: 'gate' };
    case 'amendment':
      return { name: 'amending' };
    case 'review':
      return reviewOf(state, spec);
    default:
      return { name: 'reading' };
  }
}
