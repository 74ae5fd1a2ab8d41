import type { StartEvent } from '../../schemas/event.js';
import type { FactDraft } from '../../schemas/fact.js';
import type { Offer, Part } from '../../schemas/message.js';
import { NO_USAGE } from '../../schemas/model.js';
import { type SpecRequest, specRequestSchema } from '../../schemas/spec-request.js';
import { type SpecData, specDataSchema } from '../../schemas/spec.js';
import type { Flow } from '../conversation/flow.js';
import { onConsulted, onConsultFailed } from '../interview/consulted.js';
import { finishOffer, MOVE, UNDO } from '../interview/dialogue.js';
import { onMessageChanged } from '../interview/revising.js';
import { answeredQuestions, newTranscript, questionById, record } from '../interview/transcript.js';
import { excerpt, md, mention, note, text } from '../slack/markup.js';
import { isChatter } from '../thread/chatter.js';
import { defineFlow, type State } from '../thread/define-flow.js';
import type { Script } from '../thread/script.js';
import type { Turn } from '../thread/turn.js';
import { onAction } from './actions.js';
import { dialogueOf, DRAFT_NOW } from './dialogue.js';
import { nameOf } from './draft.js';
import { onDraft } from './drafting/drafter.js';
import { onEdit } from './drafting/editor.js';
import { editForm } from './edit.js';
import { onCleanUp, onHandoff, showParked } from './handoff.js';
import { onPlan, onPlanFailed } from './planning.js';
import { readAnswer, readIdea } from './reading/index.js';
import { onReply } from './replies.js';
import { TOPICS } from './topics.js';

const RENAME: Offer = {
  id: 'rename',
  label: 'Rename to',
  words: ['rename it to', 'rename:'],
  takesText: true,
};

function factsIn({ prompt, problem }: SpecRequest): FactDraft[] {
  const facts = readIdea(prompt);
  if (problem === undefined) return facts;
  const read = (topic: string, words: string): FactDraft[] =>
    readAnswer({ topic, about: [], text: words, known: [] }).facts;
  return [
    ...read('name', excerpt(prompt, 120)),
    ...facts.filter(({ topic }) => topic !== 'name'),
    ...read('purpose.problem', problem),
  ];
}

function begin(turn: Turn, { request: given, by, ts, atMs, repo }: StartEvent): SpecData {
  const request = specRequestSchema.parse(given);
  const data: SpecData = {
    request,
    startedAtMs: atMs,
    repo: null,
    transcript: newTranscript(),
    phase: 'scanning',
    confirmed: [],
    reviewing: null,
    sessionId: null,
    planners: [],
    planAskedBy: null,
  };
  const idea = { kind: 'idea', question: null, topic: 'idea', text: request.prompt, by, ts, atMs } as const;
  record(data.transcript, idea, { facts: factsIn(request) });

  const details = [
    repo ? `Repository: ${repo}` : 'No repository',
    ...(request.config.auto_mode ? ['Auto mode: no review'] : []),
  ];
  turn.post('notice', [
    text(
      md`${mention(by.id)} started a spec: *${nameOf(data)}*${ts ? '' : md`\n> ${excerpt(request.prompt, 600)}`}`,
    ),
    note(
      `${details.join(' · ')} · I ask one question at a time in this thread. Anyone can answer. Start a message with // to talk past me.`,
    ),
  ]);
  if (repo) turn.run('scan', { repo }, 'read the repository');
  else openDialogue(turn, data);
  return data;
}

function openDialogue(turn: Turn, data: SpecData, lead: Part[] = []): void {
  data.phase = 'drafting';
  dialogueOf(turn, data).proceed(lead, { opens: true });
}

function stageOf({ phase, transcript, reviewing }: SpecData): string {
  if (phase !== 'drafting') {
    return {
      scanning: 'reading the repository',
      parked: 'parked',
      handing_off: 'writing the spec',
      done: 'spec ready',
    }[phase];
  }
  const question = questionById(transcript, transcript.current) ?? transcript.consulting?.ask;
  if (question)
    return `question ${answeredQuestions(transcript).length + 1}, on ${TOPICS[question.topic]?.label.toLowerCase()}`;
  return reviewing ? 'review' : 'a decision from the owner';
}

const script: Script<SpecData> = {
  name: 'spec',
  schema: specDataSchema,
  begin,
  reply(turn, data, reply) {
    const isForBot = !reply.toColleague && !isChatter(reply.text);
    if (data.phase === 'handing_off' || data.phase === 'done') return;
    if (isForBot && !data.transcript.screens[0] && !data.transcript.ended) {
      // Sent before the first question, so it is more of the idea.
      const { facts } = dialogueOf(turn, data).interview.read(
        { topic: 'purpose.problem', kind: 'plain', about: [] },
        reply.text,
      );
      const { text: words, by, ts } = reply;
      record(
        data.transcript,
        { kind: 'idea', question: null, topic: 'idea', text: words, by, ts, atMs: turn.atMs },
        { facts },
      );
      return;
    }
    const answers = data.transcript.answers.length;
    const { phase } = data;
    if (phase === 'parked') data.phase = 'drafting';
    onReply(dialogueOf(turn, data), data, reply);
    if (phase === 'parked' && data.transcript.answers.length === answers) data.phase = phase;
  },
  act: (turn, data, action) => onAction(dialogueOf(turn, data), data, action),
  jobDone(turn, data, result) {
    if (result.name === 'scan') {
      data.repo = result.output;
      openDialogue(turn, data);
    } else if (result.name === 'handoff') onHandoff(turn, data, result.input, result.output);
    else if (result.name === 'draft_documents')
      onDraft(dialogueOf(turn, data), data, result.input, result.output);
    else if (result.name === 'apply_edit') onEdit(dialogueOf(turn, data), data, result.input, result.output);
    else if (result.name === 'consult') onConsulted(dialogueOf(turn, data), result.output, result.input);
    else if (result.name === 'clean_up') onCleanUp(turn, result.output);
    else if (result.name === 'plan') onPlan(turn, data, result.input, result.output);
  },
  jobFailed(turn, data, { name, error }) {
    if (name === 'draft_documents' || name === 'apply_edit') {
      const failure = { ok: false, reason: 'its job failed', usage: NO_USAGE } as const;
      (name === 'apply_edit' ? onEdit : onDraft)(dialogueOf(turn, data), data, undefined, failure);
      return true;
    }
    if (name === 'consult') return onConsultFailed(dialogueOf(turn, data));
    if (name === 'scan')
      openDialogue(turn, data, [
        note(md`I couldn't read the repository, so my questions won't draw on it. ${error}`),
      ]);
    if (name === 'plan') onPlanFailed(turn, data, error);
    return name === 'scan' || name === 'plan';
  },
  messageChanged(turn, data, change) {
    if (data.phase === 'drafting') onMessageChanged(dialogueOf(turn, data), change);
  },
  resume(turn, data) {
    if (data.phase === 'parked') showParked(turn);
    else if (data.phase === 'drafting') dialogueOf(turn, data).proceed([note('Resumed where we left off.')]);
  },
  standing: ({ phase, transcript }) =>
    phase === 'drafting'
      ? [UNDO, MOVE, RENAME, ...(transcript.consulting ? [finishOffer(DRAFT_NOW)] : [])]
      : [],
  uncancellable: (turn) =>
    turn.isRunning('handoff') ? "I'm writing the branch right now, so it's too late to cancel." : undefined,
  form: (data, { name }) =>
    name === 'edit' && data.reviewing ? editForm(data, data.reviewing.section) : undefined,
  summarize: (data) => ({
    title: nameOf(data),
    status: (
      {
        scanning: 'working',
        drafting: 'waiting',
        parked: 'parked',
        handing_off: 'working',
        done: 'done',
      } as const
    )[data.phase],
    stage: stageOf(data),
  }),
};

export const specFlow: Flow<State<SpecData>> = defineFlow(script);
