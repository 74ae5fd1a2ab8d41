import type { JobOutput } from '../../../schemas/job.js';
import type { Offer, Part } from '../../../schemas/message.js';
import type { Spec } from '../../../schemas/spec.js';
import { join, md, note, type Rich, text } from '../../adapters/slack/markup.js';
import { CANCEL } from '../../runtime/thread/define-flow.js';
import { buttons } from '../../runtime/thread/offers.js';
import { buildable, isFix } from '../../specification/fix.js';
import { documentFiles } from '../../specification/documents/files.js';
import { citedBy, nameOf, statementsIn } from '../../specification/statements.js';
import { differences } from '../../specification/taking-back.js';
import { counted, listed } from '../../text/phrases.js';
import { advance } from './advance.js';
import { stillAsked } from './ask/referrals.js';
import { auditSpec } from './audit.js';
import type { Context } from './context.js';
import { PARK } from './offers.js';
import { enter, show } from './phases.js';
import { autoStartPlanner } from './planning.js';
import { publishingOf } from './pull-request/status.js';
import { pushFailure } from './push.js';
import { noteBranches, statusOf } from './status/state.js';
import { unusedNote } from './unused.js';
import { finishWriting } from './writing.js';

type Done = Extract<JobOutput<'handoff'>, { status: 'done' }>;

const REPLACE: Offer = {
  id: 'replace_state',
  label: 'Replace',
  who: 'owner',
  style: 'danger',
  words: ['replace it'],
};

function headline(whole: Spec): Part {
  const spec = buildable(whole);
  const [stories = 0, criteria = 0, nonGoals = 0, open = 0] = (
    ['story', 'criterion', 'non_goal', 'question'] as const
  ).map((section) => statementsIn(spec, section).length);
  const sizes = [
    isFix(spec) ? 'a fix' : counted(stories, 'story', 'stories'),
    counted(criteria, 'criterion', 'criteria'),
    ...(isFix(spec) && nonGoals === 0 ? [] : [counted(nonGoals, 'non-goal')]),
    ...(open > 0 ? [counted(open, 'open question')] : []),
  ];
  const cited = citedBy(spec.statements);
  const names = listed([...new Set(spec.sources.flatMap(({ id, by }) => (cited.has(id) ? [by.name] : [])))]);
  const warning = md`\n*Warning:* with no ${stories > 0 ? 'criterion, nobody can test it' : 'story, there is nothing to build'}. Use *Amend* to add one.`;
  return text(
    md`*${nameOf(spec)}* is ${criteria > 0 ? 'ready' : 'written'}: ${listed(sizes)}, from ${names}. The documents are attached above.${criteria > 0 ? '' : warning}`,
  );
}

function whereItIs(git: Done['git']): Rich[] {
  if (!git)
    return [
      md`This channel has no repository, so there is no branch. \`discover-bot adopt handoff.json\` makes one in any clone.`,
    ];
  return [
    ...(git.specBranch
      ? [md`The spec, to be merged: \`${git.specBranch.branch}\`, in \`${git.specBranch.folder}/\``]
      : []),
    md`Branch: \`${git.branch}\`${git.pushed ? ', pushed' : ''}`,
    ...pushFailure('branch', git),
    md`To carry on in your own clone, save \`handoff.json\` and run \`discover-bot adopt handoff.json\`.`,
  ];
}

export function onHandoff(context: Context, output: JobOutput<'handoff'>): void {
  const { turn, data } = context;
  if (data.phase.name !== 'writing') return;
  const { version } = data.phase;
  if (output.status === 'state_file_exists') {
    // Replace would write an answer that was edited meanwhile, which nobody has reviewed.
    if (differences(version.edition.spec, data.spec).length > 0) {
      enter(data, { name: 'blocked' });
      return advance(context);
    }
    return void show(context, { name: 'blocked' }, 'notice', [
      text(
        'This repository has a `state.json` of its own, and the handoff needs that name. Replace it on the new branch? Other branches keep theirs.',
      ),
      buttons([REPLACE, PARK], [CANCEL]),
    ]);
  }
  const { git, docsDir, agents = [], planners = [] } = output;
  finishWriting(data, version);
  data.planners = planners;
  if (output.mayPublish) publishingOf(data).isAllowed = true;
  noteBranches(data, git);
  statusOf(data).hasWorktree = Boolean(git);
  auditSpec(turn.audit, version.edition.spec);
  if (agents.length > 0) turn.audit.note('DELEGATE', `Agents that suit the spec: ${listed(agents)}.`);
  turn.upload([...documentFiles(version.documents), { name: 'handoff.json', content: output.handoffJson }]);
  turn.outcome = undefined;
  show(context, { name: 'done' }, 'spec_done', [
    headline(version.edition.spec),
    ...(data.request.config.auto_mode ? unusedNote(data, false) : []),
    text(join(whereItIs(git))),
    ...stillAsked(data),
    ...(agents.length > 0 ? [text(md`Agents for this work: ${listed(agents)}.`)] : []),
    note(join([...(git ? [md`Worktree: \`${git.worktree}\``] : []), md`Documents: \`${docsDir}\``])),
  ]);
  autoStartPlanner(context);
}
