import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { JobInput } from '../../../schemas/job.js';
import { DOCUMENT_FILES, documentsSchema, type Documents } from '../../../schemas/spec-documents.js';
import { readFileBytes, readTextFile } from '../../adapters/files/read.js';
import { writeByRename } from '../../adapters/files/write.js';
import { saveDocuments } from '../handoff/documents.js';
import { mergeText } from '../handoff/merge-text.js';
import { amendmentLine } from '../../specification/amendments.js';
import { withMarksFilled } from '../../text/marks.js';

type Input = Pick<JobInput<'amend'>, 'before' | 'documents' | 'amendments' | 'prefer'>;

export interface MergedDocuments {
  documents: Documents;
  /** The files that hold hand edits, and those whose hand edits clash with the amendment. */
  merged: string[];
  clashes: string[];
}

/** The amended documents with people's own edits in them. It writes nothing. */
export async function mergeDocuments(docsDir: string, input: Input): Promise<MergedDocuments> {
  const result: MergedDocuments = { documents: { ...input.documents }, merged: [], clashes: [] };
  const mark = input.amendments.slice(-1).map(amendmentLine).join();
  const changed = input.amendments.at(-1)?.changed;
  for (const key of documentsSchema.keyof().options) {
    const name = DOCUMENT_FILES[key];
    const path = join(docsDir, name);
    if (!existsSync(path)) continue;
    const [stored, edited, amended] = [
      input.before.documents[key],
      await readTextFile(path, name),
      input.documents[key],
    ];
    // A secret, or words that were taken back, left the stored copy and not the file. That is no edit by hand.
    const base = stored === null ? null : withMarksFilled(stored, edited);
    if (edited === base || edited === amended) continue;
    // A file that lists this amendment was merged by an earlier run, and one that was never ours stays.
    const isFinal = edited.includes(mark) || (base === null && amended === null);
    let text = isFinal
      ? edited
      : amended === null
        ? undefined
        : await mergeText(base ?? '', edited, amended, { changed });
    if (text === undefined) {
      result.clashes.push(name);
      if (amended !== null)
        text = await mergeText(base ?? '', edited, amended, { changed, prefer: input.prefer });
      else if (input.prefer === 'hand') text = edited;
    }
    if (text === undefined || text === amended) continue;
    result.documents[key] = text;
    result.merged.push(name);
  }
  return result;
}

export const copyPath = (docsDir: string, name: string, amendment: number): string =>
  join(docsDir, name.replace(/\.\w+$/, `.before-amendment-${amendment}$&`));

/** The first copy stands, because a second run would find the file already amended. */
export async function keepCopy(path: string, content: string | Uint8Array): Promise<void> {
  if (!existsSync(path)) await writeByRename(path, content);
}

export async function writeDocuments(
  docsDir: string,
  { documents, clashes }: MergedDocuments,
  amendment: number,
): Promise<void> {
  for (const name of clashes)
    await keepCopy(copyPath(docsDir, name, amendment), await readFileBytes(join(docsDir, name), name));
  await saveDocuments(docsDir, documents);
}
