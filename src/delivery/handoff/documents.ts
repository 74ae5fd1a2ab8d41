import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { signalSchema, type Signal } from '../../../schemas/handoff.js';
import { DOCUMENT_FILES, documentsSchema, type Documents } from '../../../schemas/spec-documents.js';
import { readJsonFile, readTextFile } from '../../adapters/files/read.js';
import { toJson, makeFolder, writeByRename } from '../../adapters/files/write.js';

const SIGNAL_FILE = 'signal.json';

/** Each document's path, with its text, or null for one that this feature doesn't have. */
export function documentsIn(docsDir: string, documents: Documents): { path: string; text: string | null }[] {
  return documentsSchema
    .keyof()
    .options.map((key) => ({ path: join(docsDir, DOCUMENT_FILES[key]), text: documents[key] }));
}

/** The operator may link the root to anywhere. The two folders below it are ours, and must be real. */
export async function makeDocsDir(docsDir: string): Promise<void> {
  await makeFolder(dirname(docsDir));
  await makeFolder(docsDir);
}

/** Replaces any earlier draft, including wireframes that the feature no longer has. */
export async function saveDocuments(docsDir: string, documents: Documents): Promise<void> {
  await makeDocsDir(docsDir);
  for (const { path, text } of documentsIn(docsDir, documents)) {
    await (text === null ? rm(path, { force: true }) : writeByRename(path, text));
  }
}

/** Written last: once it is there, the handoff is complete. */
export function saveSignal(signal: Signal): Promise<void> {
  return writeByRename(join(signal.payload.homerun_docs_dir, SIGNAL_FILE), toJson(signal));
}

export function readSignal(docsDir: string): Promise<Signal> {
  return readJsonFile(signalSchema, join(docsDir, SIGNAL_FILE));
}

/** The documents as they are now, with any edits that people have made. */
export async function readDocuments(docsDir: string): Promise<Documents> {
  const read = (name: string): Promise<string> => readTextFile(join(docsDir, name));
  const { prd, adr, technical_design, wireframes } = DOCUMENT_FILES;
  return {
    prd: await read(prd),
    adr: await read(adr),
    technical_design: await read(technical_design),
    wireframes: existsSync(join(docsDir, wireframes)) ? await read(wireframes) : null,
  };
}

export function hasSignal(docsDir: string): boolean {
  return existsSync(join(docsDir, SIGNAL_FILE));
}

/** Whether the handoff of that moment, or an amendment since, got as far as its signal. */
export async function isHandedOff(docsDir: string, finishedAtMs: number): Promise<boolean> {
  const signal = await readSignal(docsDir).catch(() => undefined);
  return signal !== undefined && Date.parse(signal.timestamp) >= finishedAtMs;
}
