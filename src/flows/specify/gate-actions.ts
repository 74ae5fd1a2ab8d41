import { text } from '../../adapters/slack/markup.js';
import { CANCEL } from '../../runtime/thread/define-flow.js';
import { buttons } from '../../runtime/thread/offers.js';
import { documentFiles } from '../../specification/documents/files.js';
import { renderDocuments } from '../../specification/documents/render.js';
import { advance } from './advance.js';
import type { Actions, Context } from './context.js';
import { showDisagreementAgain } from './disagreements/deciding.js';
import { editionOf, sessionIdOf } from './edition.js';
import { repairOf, warningsFor } from './gate.js';
import { askWhereItGoes, misfiledIn } from './hearing/misfiled.js';
import { show } from './phases.js';
import { explainWhyNot } from './review/actions.js';
import { signOff } from './sign-off/sign-off.js';
import { unusedNote } from './unused.js';

export function showParked(context: Context): void {
  show(context, { name: 'parked' }, 'notice', [
    text('Parked, with no branch. The draft is attached above. Resume when you know more.'),
    buttons([{ id: 'unpark', label: 'Resume', style: 'primary', anytime: true }], [CANCEL]),
  ]);
}

export function park(context: Context): void {
  const { turn, data } = context;
  const documents = renderDocuments({ ...editionOf(context, { isDraft: true }), confirmedBy: null });
  data.queue = [];
  turn.upload(documentFiles(documents));
  turn.run(
    'save_documents',
    { repo: turn.thread.repo, sessionId: sessionIdOf(context), documents },
    'save the draft',
  );
  showParked(context);
}

export const GATE_ACTIONS: Actions = {
  address(context) {
    const { data } = context;
    const fresh = warningsFor(data).filter(({ message }) => !data.passed.includes(message));
    data.queue = fresh.flatMap((warning) => repairOf(data, warning));
    showDisagreementAgain(context);
    for (const doubt of misfiledIn(data)) askWhereItGoes(context, doubt);
    if (fresh.some(({ code }) => code === 'unused')) context.turn.post('notice', unusedNote(data));
    if (data.queue.length > 0) advance(context);
  },
  proceed(context, { by }) {
    const { turn, data } = context;
    if (data.phase.name !== 'gate') return explainWhyNot(context, by);
    const fresh = warningsFor(data).flatMap(({ message }) =>
      data.passed.includes(message) ? [] : [message],
    );
    for (const message of fresh) turn.audit.confirmed(by, `Proceed although: ${message}`);
    data.passed.push(...fresh);
    advance(context);
  },
  replace_state(context, { by }) {
    context.turn.audit.confirmed(by, "Replace the repository's own state.json on the branch");
    signOff(context, true);
  },
  park(context, { by }) {
    if (context.data.handedOff)
      return context.turn.whisper(
        by,
        'An amendment needs no parking. It stays open until you confirm or drop it.',
      );
    context.turn.audit.confirmed(by, 'Park the draft');
    park(context);
  },
  unpark: (context) => advance(context),
};
