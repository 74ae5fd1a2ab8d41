import type { Offer, Part } from '../../../../schemas/message.js';
import type { Spec } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { bullets, md, note, type Rich, text } from '../../../adapters/slack/markup.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { buttons } from '../../../runtime/thread/offers.js';
import { HAND_OVER } from '../../../runtime/thread/ownership.js';
import { labelOf } from '../../../specification/sections.js';
import { statementById, statementsIn } from '../../../specification/statements.js';
import { DELETED } from '../../../text/marks.js';
import { capped, excerpt, listed } from '../../../text/phrases.js';
import { staleSinceHandoff } from '../changing/leftovers.js';
import { amendmentCount, type Context } from '../context.js';
import { DROP, UNDO } from '../offers.js';
import { show } from '../phases.js';
import { foldPage } from '../review/show.js';
import { type Difference, differencesOf, digestOf } from './differences.js';
import { isFix } from '../../../specification/fix.js';

const LINES_PER_BLOCK = 4;
const MAX_LINE_CHARS = 1200;
const MAX_STALE = 6;
const MAX_STALE_CHARS = 200;
const HEADINGS = { added: 'Added', changed: 'Changed', removed: 'Removed' };

const CONFIRM_AMENDMENT: Offer = {
  id: 'amend_confirm',
  label: 'Confirm',
  style: 'primary',
  who: 'owner',
  words: ['yes', 'confirmed', 'confirm all', 'looks good', 'lgtm'],
};
const EDIT_AMENDMENT: Offer = { id: 'amend_edit', label: 'Edit' };

/** Words with parts blanked out would be nothing to confirm, so such a line is known by its place. */
function differenceLine(earlier: Spec, { kind, label, text: words, was }: Difference): Rich {
  if (kind === 'removed' && words.includes(DELETED)) {
    const section = statementById(earlier, label)?.section;
    return md`*${label}*${section ? ` (${labelOf(section)})` : ''}: a line whose words were taken back`;
  }
  const before = was?.includes(DELETED) ? 'a wording that was taken back' : was;
  const old = before === undefined ? '' : md`\n    _was:_ ${excerpt(before, MAX_LINE_CHARS)}`;
  return md`*${label}*: ${excerpt(words, MAX_LINE_CHARS)}${old}`;
}

function staleParts(data: SpecData): Part[] {
  const { statements, files } = staleSinceHandoff(data);
  const lines = statements.map(
    (each) => md`*${labelOf(each.section)}*: ${excerpt(each.text, MAX_STALE_CHARS)}`,
  );
  const paths = listed(files.map(({ path }) => `\`${path}\``));
  return [
    ...(lines.length > 0
      ? [
          text(
            md`*To check.* These lines of mine stay, and may speak of what goes:\n${bullets(capped(lines, MAX_STALE))}`,
          ),
        ]
      : []),
    ...(files.length > 0 ? [note(md`The design loses my notes on ${paths}, which speak of what goes.`)] : []),
  ];
}

/** Every difference is shown, because the owner confirms them all. */
function differenceParts(earlier: Spec, differences: Difference[]): Part[] {
  return Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const lines = differences
      .filter((each) => each.kind === kind)
      .map((each) => differenceLine(earlier, each));
    return Array.from({ length: Math.ceil(lines.length / LINES_PER_BLOCK) }, (_, block) => {
      const list = bullets(lines.slice(block * LINES_PER_BLOCK, (block + 1) * LINES_PER_BLOCK));
      return text(block === 0 ? md`*${heading}*\n${list}` : list);
    });
  });
}

function examples(spec: Spec): Rich {
  if (isFix(spec))
    return md`Reply \`${statementsIn(spec, 'expected')[0]?.id ?? 'AC-001'}: new words\`, \`add must not change: …\` or \`change this to that\`.`;
  const [story = 'US-001', criterion = story, nonGoal = criterion] = (
    ['story', 'criterion', 'non_goal'] as const
  ).map((section) => statementsIn(spec, section)[0]?.id);
  return md`Reply \`${criterion}: new words\`, \`remove ${nonGoal}\`, \`add criterion to ${story}: …\` or \`change this to that\`.`;
}

/** Shows the open amendment. False if there is none, or if the owner has confirmed it as it stands. */
export function showAmendment(context: Context): boolean {
  const { turn, data } = context;
  const differences = differencesOf(data);
  if (!data.handedOff || data.amendment?.confirmed === digestOf(differences)) return false;
  data.amendment = {};
  const header = {
    kind: 'header',
    text: `Amendment ${amendmentCount(data) + 1}`,
  } as const;
  foldPage(turn, header.text);
  const rest =
    differences.length === 0
      ? [
          text(`What should change?${hasModel(turn) ? ' Say it in your own words.' : ''}`),
          note(examples(data.spec)),
          buttons([EDIT_AMENDMENT, DROP]),
        ]
      : [
          ...differenceParts(data.handedOff.edition.spec, differences),
          ...staleParts(data),
          note(
            md`Reply with more changes, or ${turn.thread.owner.name} confirms. Nothing is written until then.`,
          ),
          buttons([CONFIRM_AMENDMENT, EDIT_AMENDMENT], [UNDO, HAND_OVER, DROP]),
        ];
  show(context, { name: 'amending' }, 'amendment', [header, ...rest]);
  return true;
}
