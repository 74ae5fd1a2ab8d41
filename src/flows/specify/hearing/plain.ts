import type { Question, Remark } from '../../../../schemas/interview.js';
import type { Person } from '../../../../schemas/person.js';
import type { Spec, Statement } from '../../../../schemas/spec.js';
import type { SpecData } from '../../../../schemas/spec-thread.js';
import { asksForName, canAnswer, isClosed } from '../../../interview/plain/fit.js';
import { likeliestSection } from '../../../interview/plain/likeliest.js';
import { piecesOf } from '../../../interview/plain/pieces.js';
import { readAnswer, readIdea, readOver } from '../../../interview/plain/reader.js';
import { ANSWER, sortMessage } from '../../../interview/plain/sorting.js';
import { citable, questionById } from '../../../interview/record.js';
import { topicOf } from '../../../interview/topics.js';
import { askAgain } from '../../../interview/plain/agenda.js';
import { hasModel } from '../../../runtime/thread/model.js';
import { OPEN_SECTIONS } from '../../../specification/sections.js';
import { sourcesOf, statementsIn } from '../../../specification/statements.js';
import { apply } from '../changing/apply.js';
import { addTo, edit, obey, scopeOf } from '../changing/editing.js';
import { namesId, readInstruction } from '../changing/instructions.js';
import { reviseWordForWord } from '../changing/rereading.js';
import { afterRevision } from '../changing/revised.js';
import type { Context } from '../context.js';
import { raiseTyped, sideOf, typedView } from '../disagreements/raising.js';
import { fileAnswer } from '../questions/answers.js';
import { homeOf, sectionOnScreen } from '../review/pages.js';
import { askIfDoubtful } from './doubtful.js';
import { askWhatItWas } from './guessing.js';
import { openQuestionLike } from './open-question.js';
import { askBeforeOverwriting } from './overwriting.js';
import { isEarly, isIdea } from './words.js';

const REMARKS_IN_A_DISPUTE = 3;
const SURELY_A_STORY = 0.9;

/** The section in which the bot has just asked what should change. */
function sectionBeingEdited(data: SpecData): string | undefined {
  return data.phase.name === 'review' && !data.phase.editing ? undefined : sectionOnScreen(data);
}

/** Plain words replace a topic that has one answer, and are added to any other. */
export function editInWords(context: Context, remark: Remark, page: string): void {
  const { data } = context;
  const topic = topicOf(homeOf(page)) ?? 'constraints.quality';
  edit(context, remark, readAnswer(data.spec, citable(data, remark), { ...askAgain(data, topic), id: '' }));
}

const statementsBy = (spec: Spec, { id }: Person): Statement[] =>
  statementsIn(spec, ...OPEN_SECTIONS).filter((statement) =>
    sourcesOf(spec, statement).some(({ by }) => by.id === id),
  );

/** Just after a disagreement comes up, what its two sides say is likely to be about that. */
function isInDispute(data: SpecData, { id, by }: Remark): boolean {
  return (
    sideOf(data, by)?.objection.evidence.some(({ source }) => id - source <= REMARKS_IN_A_DISPUTE) ?? false
  );
}

/** A story needs no question to make sense, so one that the question can't take is filed as what it is. */
const isStoryAside = ({ by }: Remark, question: Question, text: string): boolean =>
  by.access === 'member' &&
  isClosed(question) &&
  !canAnswer(question, text) &&
  !text.includes('\n') &&
  likeliestSection(text, SURELY_A_STORY) === 'story';

/** Without a model: files what surely answers, word for word, and asks about the rest. */
export function readPlainly(context: Context, remark: Remark): void {
  const { turn, data } = context;
  const { was } = remark;
  remark.state = 'unused';
  if (turn.info.model && !hasModel(turn)) remark.missedByModel = true;
  if (was !== undefined) {
    const { spec } = data;
    delete remark.was;
    reviseWordForWord(context, remark, was);
    return void afterRevision(context, remark, spec);
  }
  const message = citable(data, remark);
  const question = questionById(data, remark.question);
  if (isIdea(data, remark))
    return void apply(
      context,
      remark,
      data.spec.kind ? readOver(data.spec, message, 'purpose') : readIdea(data.spec, message),
      { kind: 'idea' },
    );
  if (typedView(message.text)) return raiseTyped(context, remark);
  // Left for a model that then failed to answer.
  if (namesId(message.text) && obey(context, remark, false)) return;
  const pieces = piecesOf(message.text, false, data.spec);
  if (pieces.length === 0) {
    remark.state = 'chatter';
    return turn.whisper(
      remark.by,
      'I found nothing to file in that. I leave out what is struck out, or quoted from me.',
    );
  }

  const isLabelled = pieces.every(({ section }) => section);
  const sorted = isLabelled ? ANSWER : sortMessage(message.text, question, isInDispute(data, remark));
  const page = remark.by.access === 'member' ? sectionBeingEdited(data) : undefined;
  if (sorted.kind !== 'answer') {
    // While a question is open, "change x to y" is an edit only if it reads as no answer and x is in the spec.
    const edits =
      remark.by.access === 'member' &&
      readInstruction({ ...scopeOf(data), own: statementsBy(data.spec, remark.by) }, message);
    if (Array.isArray(edits)) edit(context, remark, edits);
    else askWhatItWas(context, remark, sorted);
  } else if (!isLabelled && openQuestionLike(data, remark)) askWhatItWas(context, remark, sorted);
  else if (question && isLabelled && !canAnswer(question, message.text) && remark.by.access === 'member')
    addTo(context, remark, 'quality');
  else if (question && isStoryAside(remark, question, message.text)) addTo(context, remark, 'story');
  else if (question) {
    // Any other late answer is added, or opens a disagreement.
    const overwrites = asksForName(question) || question.kind === 'challenge';
    if (overwrites && askBeforeOverwriting(context, remark, question)) return;
    if (isLabelled || !askIfDoubtful(context, remark, question))
      fileAnswer(context, remark, question, sorted.strays);
  } else if (isEarly(data, remark))
    apply(context, remark, readOver(data.spec, message, data.spec.kind ? 'purpose' : 'summary'), {
      kind: 'idea',
    });
  else if (page) editInWords(context, remark, page);
  else if (remark.by.access === 'member' && isLabelled) addTo(context, remark, 'quality');
  else askWhatItWas(context, remark, sorted);
}
