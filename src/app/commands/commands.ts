import type { Flags, Source } from '../../../schemas/command.js';
import type { FileRef } from '../../../schemas/event.js';
import type { Form, Message } from '../../../schemas/message.js';
import type { Conversations } from '../../runtime/conversation/conversations.js';
import { unlessVouched } from '../../runtime/conversation/secrets.js';
import { Refusal } from '../../refusal.js';
import type { Directory } from '../../adapters/slack/directory.js';
import { erasureHelp, ideaButton, ideaOffer, notice, pickOffer } from './answers.js';
import type { Ledger } from './ledger.js';
import { parseCommand } from '../../text/command.js';
import { SUBCOMMANDS } from './registry.js';
import { requireMember, requireVisible } from './rights.js';
import { type Call, messageOf, type Reply, type Resources, type Subcommand } from './subcommand.js';
import { help } from './subcommands/help.js';
import { pick } from './subcommands/pick.js';
import { spec } from './subcommands/spec.js';
import { LIKELY, oddsOfErasure } from '../../interview/plain/erasure.js';

const MAX_TEXT_CHARS = 40_000;
/** Also as a download names it, such as `acme-discovery (1).json`. */
const DISCOVERY_NAME = /discovery.{0,100}\.json$/i;

/** Who asked, and where, whether by slash command, mention, direct message, button or form. */
export interface Request {
  /** 16 hex digits, the same on each delivery. A conversation that it opens gets this id. */
  id: string;
  dedupeKey: string;
  user: string;
  channel: string;
  source?: Source | undefined;
  /** Those attached in a form. */
  files?: FileRef[] | undefined;
  responseUrl?: string | undefined;
  /** What to hand back if the thread can't be started. */
  typed?: string | undefined;
}

export interface Invocation {
  subcommand: Subcommand;
  argument: string;
  flags: Flags;
}

export type Answer =
  | { kind: 'say'; message: Reply }
  | { kind: 'form'; subcommand: string; label: string; form: Form; flags: Flags }
  /** Stored. There is no conversation to advance when the request was a duplicate. */
  | { kind: 'started'; conversation: string | undefined };

export interface CommandsOptions extends Omit<Resources, 'subcommands'> {
  conversations: Conversations;
  directory: Directory;
  ledger: Ledger;
}

export function subcommandNamed(name: string): Subcommand {
  const subcommand = SUBCOMMANDS.find((known) => known.name === name);
  if (!subcommand) throw new Refusal('That button is from another version of me. Type /discover help.');
  return subcommand;
}

/** Runs commands, and applies the rules that hold for all of them. Throws a `Refusal` for the person to read. */
export class Commands {
  constructor(private readonly options: CommandsOptions) {}

  /** `text` is what follows `/discover`. */
  async runText(text: string, request: Request): Promise<Answer> {
    const { subcommand, argument, flags } = parseCommand(text, SUBCOMMANDS);
    const run = (chosen: Subcommand) => this.run({ subcommand: chosen, argument, flags }, request, text);
    const offer = async (message: Message): Promise<Answer> => {
      await this.#keep({ argument, flags }, request);
      return { kind: 'say', message };
    };
    if (subcommand) return run(subcommand);

    const [file] = request.source?.files ?? [];
    if (!file) {
      if (oddsOfErasure(argument) >= LIKELY) return offer(erasureHelp(spec.name));
      return run(text.trim() === '' ? help : spec);
    }
    const isDiscovery = DISCOVERY_NAME.test(file.name);
    if (isDiscovery && argument === '') return run(pick);
    const mayBeTargets = isDiscovery || (argument === '' && /\.json$/i.test(file.name));
    return mayBeTargets ? offer(pickOffer(file.name, pick.name, spec.name)) : run(spec);
  }

  /** `text` is the whole command, which is offered as an idea if the argument doesn't fit. */
  async run({ subcommand, argument, flags }: Invocation, request: Request, text = argument): Promise<Answer> {
    requireLength(argument);
    const files = [...(request.files ?? []), ...(request.source?.files ?? [])];
    const { thread, ts } = request.source ?? {};
    const discussion = thread === ts ? undefined : thread;
    const call = { argument, flags, files, discussion, ...(await this.#lookUp(request)) };
    // Before the subcommand runs, so that its refusals tell an outsider nothing about the repositories.
    if (subcommand.launcher) requireStarter(call);
    const result = await subcommand.run(call, { ...this.options, subcommands: SUBCOMMANDS });
    switch (result.kind) {
      case 'say':
        if (!result.mayBeIdea) return result;
        await this.#keep(parseCommand(text, []), request);
        return {
          kind: 'say',
          message: async () => notice(...(await messageOf(result.message)).parts, ideaButton(spec.name)),
        };
      case 'form': {
        const { name, launcher } = subcommand;
        if (!launcher) throw new Refusal(`Type /discover ${subcommand.usage}.`);
        return { kind: 'form', subcommand: name, label: launcher.label, form: launcher.form, flags };
      }
      case 'misfit': {
        const idea = parseCommand(text, []);
        await this.#keep(idea, request);
        return { kind: 'say', message: ideaOffer(result.why, idea.argument, spec.name) };
      }
      case 'start':
        return { kind: 'started', conversation: await this.#start(result, call, request) };
    }
  }

  /** Keeps a command for the button that offers to run it. */
  #keep(
    { argument: text, flags }: Omit<Invocation, 'subcommand'>,
    { user, id, source }: Request,
  ): Promise<void> {
    return this.options.ledger.keep(user, id, { kind: 'command', text: unlessVouched(text), flags, source });
  }

  async #lookUp(request: Request): Promise<Pick<Call, 'by' | 'channel'>> {
    const { directory } = this.options;
    const [by, channel] = await Promise.all([
      directory.verified(request.user),
      directory.channel(request.channel),
    ]);
    if (!by || !channel) throw new LookUpFailed();
    return { by, channel };
  }

  async #start(
    { flow, request: flowRequest, repo }: { flow: string; request: unknown; repo: string | null },
    call: Call,
    { id, dedupeKey, source, responseUrl, typed }: Request,
  ): Promise<string | undefined> {
    const { conversations, directory, ledger, schedules, interview, now } = this.options;
    const { startsPerMinute } = interview;
    const { by, channel, files } = call;
    requireStarter(call);
    if (!(await ledger.mayStart(by.id, id, startsPerMinute))) {
      throw new Refusal(
        `You can start ${startsPerMinute} conversations a minute. Wait a little, then try again.`,
      );
    }
    await schedules.enrol(channel.id, directory.zoneOf(by.id));
    return conversations.open({
      id,
      place: { team: channel.team, channel: channel.id, shared: channel.shared, thread: source?.thread },
      event: { type: 'start', atMs: now(), by, flow, request: flowRequest, repo, ts: source?.ts, files },
      dedupeKey,
      responseUrl,
      typed: typed && unlessVouched(typed),
    });
  }
}

/** Rights can't be checked just now. That is temporary, so this is no `Refusal`, and Slack may send the event again. */
export class LookUpFailed extends Error {
  override readonly name = 'LookUpFailed';

  constructor() {
    super("Slack didn't tell me who is asking or where, so I did nothing. Try again in a moment.");
  }
}

function requireStarter({ by, channel }: Call): void {
  requireMember(by, 'start this');
  requireVisible(channel);
}

function requireLength(text: string): void {
  const chars = text.length > MAX_TEXT_CHARS ? Array.from(text).length : text.length;
  if (chars <= MAX_TEXT_CHARS) return;
  const [given, limit] = [chars, MAX_TEXT_CHARS].map((count) => count.toLocaleString('en'));
  throw new Refusal(
    `That is ${given} characters, and the limit is ${limit}. Shorten it, and add the rest in the thread.`,
  );
}
