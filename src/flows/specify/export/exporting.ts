import type { ReplyEvent } from '../../../../schemas/event.js';
import { type Blobs, type ExportFormat, exportFormatSchema } from '../../../../schemas/export.js';
import { type JobInput, type JobOutput, JOBS } from '../../../../schemas/job.js';
import type { Offer } from '../../../../schemas/message.js';
import type { Person } from '../../../../schemas/person.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { bullets, join, md, note, text } from '../../../adapters/slack/markup.js';
import { buttons, plainWords } from '../../../runtime/thread/offers.js';
import type { Action } from '../../../runtime/thread/script.js';
import type { Turn } from '../../../runtime/thread/turn.js';
import { type Actions, type Context, titleOf } from '../context.js';
import { EXPORT, formatOffer, FORMATS } from './offers.js';
import { exportRequest } from './request.js';
import { pushFailure } from '../push.js';
import { reopeningOf } from '../writing.js';
import { featureOf } from '../../../delivery/export/place.js';

function specKitHint(folder: string) {
  const { project, feature } = featureOf(folder);
  const where = project ? md`from \`${project}\` in any checkout` : md`in any checkout`;
  return md`To plan it with Spec Kit ${where}, set \`SPECIFY_FEATURE_DIRECTORY=${feature}\`.`;
}

type Done = Extract<JobOutput<'export'>, { status: 'done' }>;

const SLOT = 'export';
const ALL = exportFormatSchema.options;
const UNKNOWN_FORMAT = /^export:? (?:(?:to|as) )?\S+$/;
const REPLACE: Offer = { id: 'export_replace', label: 'Replace', who: 'owner', style: 'danger' };
const KEEP: Offer = { id: 'export_keep', label: 'Keep theirs', who: 'owner' };
const TASKS_NOTE = {
  plan: 'The tasks are those of the plan.',
  no_plan: 'There is no plan yet, so the tasks are my built-in split.',
  unreadable_plan: "I couldn't read the plan, so the tasks are my built-in split.",
};

function offerFormats(turn: Turn, to: Person, lead: string): void {
  const lines = ALL.map((format) => md`\`export ${format}\`: ${FORMATS[format].about}`);
  const offers = ALL.map((format) => formatOffer(format, FORMATS[format].name));
  turn.askPrivately(to, [text(join([lead, bullets(lines)])), buttons(offers)], `${SLOT}:formats`);
}

function startExport(
  context: Context,
  format: ExportFormat,
  by: Person,
  replace: Blobs = {},
  keep: string[] = [],
) {
  const { turn, data } = context;
  const { sessionId, exports, startedAtMs, handedOff } = data;
  if (data.phase.name !== 'done' || !handedOff || sessionId === null) {
    const when = handedOff ? 'the amendment is handed off' : 'the spec is handed off';
    return turn.whisper(
      by,
      md`\`export ${format}\` works once ${when}. If that was an answer, please say it in a few more words.`,
    );
  }
  const isUnderWay = turn.thread.jobs.some(
    (job) => job.name === 'export' && JOBS.export.input.parse(job.input).format === format,
  );
  if (isUnderWay) return turn.whisper(by, "I'm already writing that export.");
  if (data.exportBlocked?.format === format) closeOverwriteQuestion(turn, data);
  turn.retire(`${SLOT}:error`);
  turn.audit.confirmed(
    by,
    `Export ${format}${Object.keys(replace)
      .map((path) => `, replacing ${path}`)
      .join('')}`,
  );
  const request = exportRequest(format, handedOff, {
    repo: turn.thread.repo,
    sessionId,
    exports,
    startedAtMs,
  });
  turn.run('export', { ...request, replace, keep, reopening: reopeningOf(context) }, 'write the export');
}

function closeOverwriteQuestion(turn: Turn, data: SpecData): void {
  turn.retire(SLOT);
  delete data.exportBlocked;
}

function askAboutTheirs(
  turn: Turn,
  data: SpecData,
  { format, before }: JobInput<'export'>,
  theirs: Blobs,
): void {
  data.exportBlocked = { format, theirs };
  const lines = Object.keys(theirs).map(
    (path) =>
      md`\`${path}\` ${before?.written[path] ? 'was edited after my last export' : "isn't a file that I wrote"}`,
  );
  turn.ask(
    'notice',
    [
      text(
        join([
          md`I haven't written the ${FORMATS[format].name} export, because it would overwrite:`,
          bullets(lines),
        ]),
      ),
      note(
        md`${turn.thread.owner.name} decides. Replace leaves the old text in git's history. Keep theirs writes only the other files.`,
      ),
      buttons([REPLACE, KEEP]),
    ],
    SLOT,
  );
}

function onDecision(context: Context, { name, by }: Action): void {
  const { data } = context;
  if (!data.exportBlocked) return;
  const { format, theirs } = data.exportBlocked;
  if (name === REPLACE.id) startExport(context, format, by, theirs);
  else startExport(context, format, by, {}, Object.keys(theirs));
}

/** Slack has no folders, so the format and the path go into the name. */
const attachedName = (format: ExportFormat, path: string): string =>
  `${format}-${path.replace(/^specs\/.*\//, '').replace(/^\.openspec/, 'metadata')}`;

function onExported(turn: Turn, data: SpecData, { format, numbers }: JobInput<'export'>, output: Done): void {
  const { folder, files, written, kept, tasks, git } = output;
  data.exports = { ...data.exports, [format]: { folder, written, numbers } };
  const paths = Object.keys(files);
  turn.upload(
    Object.entries(files).map(([path, content]) => ({ name: attachedName(format, path), content })),
  );
  const where = git
    ? md`${git.changed ? 'Committed' : 'Already up to date'} in \`${folder}/\` on \`${git.branch}\`${git.changed && git.pushed ? ', and pushed' : ''}.`
    : join([
        'There is no repository here, so I only attached it. In yours, save:',
        bullets(paths.map((path) => md`${attachedName(format, path)} as \`${folder}/${path}\``)),
      ]);
  const remarks = [
    ...kept.map((path) => md`I kept \`${path}\` as it was, so it differs from the spec.`),
    ...pushFailure('export', git),
    ...(format === 'speckit' ? [specKitHint(folder)] : []),
    ...(tasks ? [TASKS_NOTE[tasks]] : []),
  ];
  turn.post('export_done', [
    text(join([md`The ${FORMATS[format].name} export of *${titleOf(data)}* is attached above.`, where])),
    ...(remarks.length > 0 ? [note(join(remarks))] : []),
  ]);
}

/** Before the handoff, "Export" alone may well be an answer. */
export const exportOffers = ({ phase }: SpecData): Offer[] => [
  ...ALL.map((format) => formatOffer(format)),
  ...(phase.name === 'done' ? [EXPORT] : []),
];

export function onUnknownFormat({ turn, data }: Context, { text: words, by }: ReplyEvent): boolean {
  if (data.phase.name !== 'done' || !UNKNOWN_FORMAT.test(plainWords(words))) return false;
  offerFormats(turn, by, "I don't know that format. These are the ones I have:");
  return true;
}

export const EXPORT_ACTIONS: Actions = {
  export(context, { argument, by }) {
    const format = exportFormatSchema.safeParse(argument).data;
    if (format) startExport(context, format, by);
    else offerFormats(context.turn, by, 'Which format?');
  },
  export_replace: onDecision,
  export_keep: onDecision,
};

export function onExport(
  { turn, data }: Context,
  input: JobInput<'export'>,
  output: JobOutput<'export'>,
): void {
  if (output.status === 'done') onExported(turn, data, input, output);
  else askAboutTheirs(turn, data, input, output.theirs);
}

/** The shared Retry would send the same files again, even after an amendment. */
export function onExportFailed({ turn }: Context, error: string): void {
  const parts = [text(md`I couldn't write the export. ${error}`), note('The spec is still there.')];
  turn.ask('error', [...parts, buttons([EXPORT])], `${SLOT}:error`);
}

/** An amendment makes these offers stale, and their labels could be answers. */
export function retireExportOffers({ turn, data }: Context): void {
  for (const { slot } of turn.thread.prompts) if (slot.startsWith(SLOT)) turn.retire(slot);
  delete data.exportBlocked;
}
