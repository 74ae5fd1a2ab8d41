import type { Message, Part } from '../../../schemas/message.js';
import type { Listing } from '../../runtime/conversation/conversations.js';
import { label } from '../../adapters/slack/fit.js';
import { link, md, note, text, type Rich } from '../../adapters/slack/markup.js';
import { buttonId } from './buttons.js';

const QUOTE_CHARS = 150;

export const notice = (...parts: Part[]): Message => ({ topic: 'notice', parts });

/** Slack empties the box when a command is sent, so a refusal hands back what was `typed`. */
export function refusal(reason: string, typed = ''): Message {
  const handBack: Part[] = typed ? [note('Here is what you typed:'), { kind: 'code', text: typed }] : [];
  return { topic: 'error', parts: [text(reason), ...handBack] };
}

/** People's text on one short line. */
const excerpt = (written: string): string => label(written.replace(/\s+/g, ' '), QUOTE_CHARS, 'Untitled');

export const titleLink = ({ link: url, summary }: Listing): Rich => link(url, excerpt(summary.title));

export const ideaButton = (subcommand: string): Part => ({
  kind: 'buttons',
  buttons: [{ id: buttonId('run', subcommand), label: 'Treat it as an idea', style: 'primary' }],
});

export function ideaOffer(why: string, idea: string, subcommand: string): Message {
  return notice(
    text(md`${why} Is “${excerpt(idea)}” an idea that you want a spec for?`),
    ideaButton(subcommand),
  );
}

export function pickOffer(fileName: string, pick: string, spec: string): Message {
  return notice(text(md`“${excerpt(fileName)}” may be a list of targets. Do you want to pick one?`), {
    kind: 'buttons',
    buttons: [
      { id: buttonId('run', pick), label: 'Pick a target', style: 'primary' },
      { id: buttonId('run', spec), label: 'Treat it as an idea' },
    ],
  });
}

/** A message can't open a form, but a button can. */
export function formOffer(subcommand: string, buttonLabel: string): Message {
  return notice(text('I need a little more to go on.'), {
    kind: 'buttons',
    buttons: [{ id: buttonId('launch', subcommand), label: buttonLabel, style: 'primary' }],
  });
}

/** `key` and `about` are there for a question that was sent from another channel. */
export function whichThread(open: { listing: Listing; key?: string; about?: string }[]): Message {
  return notice(
    text(`We have ${open.length} conversations open. Which thread is that for?`),
    ...open.map(({ listing, key, about }, index) => ({
      ...text(md`${index + 1}. ${titleLink(listing)} · ${about ?? listing.summary.stage}`),
      button: { id: buttonId('deliver', key ?? listing.id), label: `Send to ${index + 1}` },
    })),
    note(md`You can also reply in the thread itself. For something new, type \`/discover\` and the idea.`),
  );
}

export const WHERE_TO_ERASE = md`To have all that you said in one of my threads erased, reply \`erase my words\` there.`;

export const erasureHelp = (subcommand: string): Message =>
  notice(
    text(
      md`${WHERE_TO_ERASE} I'll ask you privately to confirm. For all threads at once, ask this bot's operator.`,
    ),
    note("I haven't started or erased anything."),
    ideaButton(subcommand),
  );
