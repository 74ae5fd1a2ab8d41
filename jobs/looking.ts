import type { JobInput } from '../schemas/job.js';
import { NO_MODEL } from '../schemas/model.js';
import type { Repositories } from '../src/adapters/git/repositories.js';
import type { Model } from '../src/adapters/model/model.js';
import type { Directory } from '../src/adapters/slack/directory.js';
import { answerTask } from '../src/interview/model/answer.js';
import { findFilesTask } from '../src/interview/model/code/find-files.js';
import { checkedFiles, lookUp, mapOf } from '../src/interview/model/code/look-up.js';
import { placeNow } from './place.js';
import type { JobContext, Processors } from './processor.js';

/** Whether a repository's code may go to the model, and from there into this channel. */
export type MayShowCode = (repo: string, place: JobContext) => Promise<boolean>;

/** Asks afresh each time, as the settings and a channel's sharing can change while a thread is open. */
export function codeGuard(
  repositories: Pick<Repositories, 'allowedIn'>,
  directory: Pick<Directory, 'channel'>,
): MayShowCode {
  return async (repo, place) =>
    repositories
      .allowedIn(await placeNow(directory, place))
      .some(({ name, codeExcerpts }) => name === repo && codeExcerpts !== false);
}

export function lookingProcessors(
  repositories: Pick<Repositories, 'code'>,
  mayShow: MayShowCode,
  model: Model | undefined,
): Pick<Processors, 'look_up' | 'look_for_files' | 'find_files' | 'look_to_answer' | 'answer_question'> {
  const look = async ({ repo, commit, about, lookUps, files }: JobInput<'look_up'>, place: JobContext) => {
    const code = (await mayShow(repo, place)) && (await repositories.code(repo, place, commit));
    // Another commit's lines would be false at this one.
    if (!code || code.commit !== commit) return null;
    return {
      map: about === undefined ? [] : await mapOf(code, about),
      sights: await Promise.all(lookUps.map((wish) => lookUp(code, wish))),
      files: await checkedFiles(code, files),
    };
  };
  return {
    look_up: look,
    look_for_files: look,
    look_to_answer: look,
    async answer_question(input, place) {
      if (!model) return NO_MODEL;
      const mayAsk = async () => !input.code || (input.repo !== null && mayShow(input.repo, place));
      if (!(await mayAsk())) return null;
      const result = await model.ask(answerTask(input), {
        conversation: place.conversation,
        retries: input.retries,
      });
      // A small window may still hold the spec without the code. And the channel may have been shared meanwhile.
      return (result.ok ? await mayAsk() : !(input.code && result.tooLong)) ? result : null;
    },
    find_files: async (input, place) =>
      model && (await mayShow(input.repo.name, place))
        ? model.ask(findFilesTask(input), { conversation: place.conversation, retries: input.retries })
        : null,
  };
}
