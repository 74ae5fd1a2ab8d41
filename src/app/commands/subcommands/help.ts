import { bullets, md, note, text } from '../../../adapters/slack/markup.js';
import { notice, WHERE_TO_ERASE } from '../answers.js';
import { buttonId } from '../buttons.js';
import type { Subcommand } from '../subcommand.js';

export const help: Subcommand = {
  name: 'help',
  takes: 'argument',
  usage: 'help',
  summary: 'Show this list',
  async run({ argument }, { subcommands }) {
    const topic = argument.toLowerCase();
    if (!['', 'me', ...subcommands.map(({ name }) => name)].includes(topic)) {
      return { kind: 'misfit', why: 'For help, type /discover help alone.' };
    }
    const buttons = subcommands.flatMap(({ name, launcher }) =>
      launcher ? { id: buttonId('launch', name), label: launcher.label } : [],
    );
    const message = notice(
      text(
        'Give me an idea. I interview the team in a thread, and you leave with a testable spec on a git branch.',
      ),
      text(bullets(subcommands.map(({ usage, summary }) => md`\`/discover ${usage}\`  ${summary}`))),
      { kind: 'buttons', buttons },
      note(
        md`Before an idea, \`${'repo:<name>'}\` picks the repository, \`--fix\` takes the short path for a bug and \`--auto\` skips the review. You can also mention me with the same words, which is how to hand me a file, or message me directly. ${WHERE_TO_ERASE}`,
      ),
    );
    return { kind: 'say', message };
  },
};
